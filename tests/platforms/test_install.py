"""The package works outside the checkout: from a wheel or from git, on Python 3.13 and the lock."""

import os
import shutil
import zipfile

import pytest

from series import WITHOUT_SPARK, each, run, run_lesson, uv

LOAD_DATA = """
from helpers import datasets, published
print(len(datasets.load_ratings()), len(datasets.load_movies()))
print(datasets.data_file("published.toml").is_file(), "site-packages" in published.__file__)
"""


@pytest.fixture(scope="module")
def wheel(clone, tmp_path_factory):
    """Built by way of a source archive, in a checkout that has downloads lying in it."""
    folder = tmp_path_factory.mktemp("dist")
    (clone / "data" / "downloads").mkdir()
    (clone / "data" / "downloads" / "u.data").write_text("not ours to give away")
    uv("build", "--out-dir", folder, clone)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module", params=["wheel", "git"])
def installed(request, wheel, repository, python_313, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    source = wheel if request.param == "wheel" else f"git+{repository.as_uri()}"
    lock = repository / "requirements.lock"
    uv("venv", "--python", python_313, folder)
    uv("pip", "install", "--python", folder, "--constraint", lock, source, "ipykernel", "pip")
    return folder / "bin" / "python", request.param


def test_the_wheel_holds_the_package_and_our_own_data_only(wheel, repository):
    tracked = run("git", "ls-files", "-z", "helpers", "data", cwd=repository).split("\0")[:-1]
    expected = {name if name.startswith("helpers/") else f"helpers/{name}" for name in tracked}
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == expected


def test_it_downloads_its_data_to_the_users_cache(installed, tmp_path):
    python, _ = installed
    environment = os.environ | {"HELPERS_DATA": "", "XDG_CACHE_HOME": str(tmp_path)}
    printed = run(python, "-c", LOAD_DATA, cwd=tmp_path, env=environment)
    assert printed.split() == ["100000", "1682", "True", "True"]
    assert not list(python.parents[1].glob("lib/*/site-packages/helpers/data/downloads"))


# test_colab.py runs every lesson on an install from git.
@pytest.mark.parametrize("installed", ["wheel"], indirect=True)
@each(WITHOUT_SPARK)
def test_the_lesson_runs(lesson, installed, tmp_path):
    python, source = installed
    shutil.copy(lesson, tmp_path)
    run_lesson(python, tmp_path / lesson.name, source)
