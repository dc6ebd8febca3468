"""What the platform tests share: a clean copy of the project, Python 3.13 and a browser."""

import os
import shutil
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

pytest.register_assert_rewrite("series")

from series import ROOT, run  # noqa: E402

PATIENCE = 180_000  # ms: a lesson with a cold Numba cache, on a busy machine


def program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    return found or pytest.fail(f"These tests need {' or '.join(filter(None, names))} on the PATH.")


@pytest.fixture(scope="session")
def repository(tmp_path_factory):
    """A new git repository of the project as it is now, with any uncommitted work."""
    folder = tmp_path_factory.mktemp("repository")
    listing = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in filter(lambda name: (ROOT / name).is_file(), listing.split("\0")):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, folder / name)
    author = ["-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false"]
    for command in ["init", "-b", "main"], ["add", "."], [*author, "commit", "-m", "Copy"]:
        run("git", *command, cwd=folder)
    return folder


@pytest.fixture(scope="module")
def clone(repository, tmp_path_factory):
    folder = tmp_path_factory.mktemp("clone")
    run("git", "clone", repository, folder)
    return folder


@pytest.fixture(scope="module")
def make(clone):
    """The command for make in the clone. It borrows our .venv, and so must install nothing."""
    (clone / ".venv").mkdir()
    for part in (ROOT / ".venv").iterdir():
        (clone / ".venv" / part.name).symlink_to(part)
    stamps = [f"--assume-old=.venv/{extra}.installed" for extra in ("dev", "site")]
    return ["env", "MAKEFLAGS=", "make", "--directory", str(clone), *stamps]


@pytest.fixture(scope="session")
def micromamba(tmp_path_factory):
    """Creates a conda environment, and returns its Python."""

    def create(*arguments, **options):
        prefix = tmp_path_factory.mktemp("conda") / "env"
        run(program("micromamba"), "create", "--yes", "--prefix", prefix, *arguments, **options)
        return prefix / "bin" / "python"

    return create


@pytest.fixture(scope="session")
def python_313(micromamba):
    return micromamba("--override-channels", "--channel", "conda-forge", "python=3.13")


@pytest.fixture(scope="module")
def browser():
    flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
    flags += ["--disable-component-update", "--disable-sync", "--no-first-run"]
    chromium = program(os.environ.get("CHROMIUM") or "chromium")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=flags)


@pytest.fixture
def page(browser):
    """A tab that is cut off from the network. Reaching for it fails the test."""
    context = browser.new_context(viewport={"width": 1100, "height": 1400})
    context.set_default_timeout(PATIENCE)
    refused = []

    def refuse(route):
        refused.append(route.request.url)
        route.abort()

    context.route(lambda url: urlsplit(url).hostname not in (None, "127.0.0.1"), refuse)
    yield context.new_page()
    context.close()
    assert refused == []
