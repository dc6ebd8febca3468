"""Where data comes from: the project's own files, a local folder, the web, a wheel."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pooch

PACKAGE = Path(__file__).resolve().parents[1]
INSTALLED = (PACKAGE / "data").is_dir()  # the wheel carries data/ inside the package
WEB_TIMEOUT = 5.0  # seconds of silence after which a host counts as dead
PIP_TIMEOUT = 120.0


def data_file(name: str) -> Path:
    """The path of a file committed under `data/`, in a checkout or an installed copy."""
    return (PACKAGE if INSTALLED else PACKAGE.parent) / "data" / name


def download_folder() -> Path:
    """Where downloads are kept: `data/downloads` in a checkout, else the user's cache."""
    return Path(pooch.os_cache("five-methods-notebooks")) if INSTALLED else data_file("downloads")


@dataclass(frozen=True)
class Source:
    """A file known by its checksum, and the places that serve it."""

    name: str
    sha256: str
    urls: tuple[str, ...] = ()
    requirement: str = ""  # for a wheel, what to ask `pip download` for


def fetch(*sources: Source) -> Path:
    """The first of these interchangeable files that can be had intact; local copies win."""
    problems: list[str] = []
    chosen = os.environ.get("HELPERS_DATA")
    folders = [Path(chosen).expanduser()] if chosen else []
    for folder in [*folders, download_folder()]:
        for source in sources:
            path = folder / source.name
            if path.is_file():
                if pooch.file_hash(str(path)) == source.sha256:
                    return path
                problems.append(f"{path} has the wrong checksum")
    for source in sources:
        for origin in _origins(source):
            try:
                return _download(source, origin)
            except (OSError, ValueError, subprocess.SubprocessError) as error:
                problems.append(f"{origin}: {error}")
    wanted = next((source for source in sources if source.urls), sources[0])
    where = f" from {' or '.join(wanted.urls)}" if wanted.urls else ""
    raise OSError(
        f"Could not get {wanted.name}. Download it{where} and put it at "
        f"{download_folder() / wanted.name}, or in the folder named by HELPERS_DATA."
        + "".join(f"\n- {problem}" for problem in problems)
    )


def _origins(source: Source) -> Iterator[str]:
    if os.environ.get("HELPERS_NO_WEB", "") in ("", "0"):
        yield from source.urls
    if source.requirement:
        yield source.requirement


def _download(source: Source, origin: str) -> Path:
    """Download into a scratch folder, so that only a whole, checked file gets its real name."""
    target = download_folder() / source.name
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        file = Path(scratch, target.name)
        if origin == source.requirement:
            pip = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:"]
            pip += ["--retries=0", f"--timeout={3 * WEB_TIMEOUT}", f"--dest={scratch}", origin]
            if subprocess.run(pip, capture_output=True, timeout=PIP_TIMEOUT).returncode:
                raise OSError("pip could not download it")
        else:
            pooch.HTTPDownloader(timeout=WEB_TIMEOUT)(origin, str(file), None)
        if pooch.file_hash(str(file)) != source.sha256:
            raise ValueError("the download has the wrong checksum")
        return file.replace(target)
