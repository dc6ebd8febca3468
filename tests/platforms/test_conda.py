"""environment.yml alone gives a working series, and Binder's builder would use it."""

import re
import sys

import pytest

from series import WITHOUT_SPARK, each, run, run_lesson, run_unit_tests


@pytest.fixture(scope="module")
def conda(micromamba, clone):
    return micromamba("--file", "environment.yml", cwd=clone)


@each(WITHOUT_SPARK)
def test_the_lesson_runs(lesson, conda, clone):
    run_lesson(conda, clone / "notebooks" / lesson.name, "conda")


def test_the_unit_tests_pass(conda, clone):
    run_unit_tests(conda, clone)


def test_jupyterlab_is_there_with_its_widgets(conda):
    assert run(conda, "-m", "jupyterlab", "--version").startswith("4.")
    assert (conda.parents[1] / "share/jupyter/labextensions/@jupyter-widgets").is_dir()


def test_binder_would_build_from_environment_yml(repository):
    user = "--user-name", "jovyan", "--user-id", "1000"
    plan = run(sys.executable, "-m", "repo2docker", "--no-build", *user, repository)
    # The base's lock file names its Python. The plan writes "-" and "." in paths as hex codes.
    assert "environment.py-3.12-" in re.sub(r"-(2[de])", lambda code: chr(int(code[1], 16)), plan)
    # The project must have been copied in before pip is asked for "-e .".
    assert plan.index("src/ ${REPO_DIR}") < plan.index('--file "environment.yml"')
