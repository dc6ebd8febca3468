"""Where data comes from: the project's own files, a local folder, the web, a wheel."""

import os
import subprocess
import sys
import tempfile
import tomllib
from itertools import product
from pathlib import Path
from typing import Any

import pooch

PACKAGE = Path(__file__).resolve().parents[1]
INSTALLED = (PACKAGE / "data").is_dir()  # the wheel carries data/ inside the package
WEB_TIMEOUT = 5.0  # seconds of silence after which a host counts as dead


def data_file(name: str) -> Path:
    """The path of a file committed under `data/`, in a checkout or an installed copy."""
    return (PACKAGE if INSTALLED else PACKAGE.parent) / "data" / name


def settings(name: str) -> dict[str, Any]:
    """The contents of one of the TOML files under `data/`."""
    return tomllib.loads(data_file(name).read_text("utf-8"))


def download_folder() -> Path:
    """Where downloads are kept: `data/downloads` in a checkout, else the user's cache."""
    return Path(pooch.os_cache("five-methods-notebooks")) if INSTALLED else data_file("downloads")


def fetch(*names: str) -> Path:
    """The first of these files of `data/sources.toml` that can be had intact. Local ones win."""
    known, problems = settings("sources.toml"), []
    for folder, name in product([os.environ.get("HELPERS_DATA"), download_folder()], names):
        if folder and (path := Path(folder, name).expanduser()).is_file():
            if pooch.file_hash(str(path)) == known[name]["sha256"]:
                return path
            problems.append(f"\n- {path} has the wrong checksum")
    use_web = os.environ.get("HELPERS_NO_WEB", "") in ("", "0")
    for name in names:
        for origin in known[name].get("urls", []) * use_web + known[name].get("pip", []):
            try:
                return _download(origin, download_folder() / name, known[name]["sha256"])
            except (OSError, subprocess.SubprocessError) as error:
                problems.append(f"\n- {origin}: {error}")
    wanted = next((name for name in names if "urls" in known[name]), names[0])
    places = " or ".join(known[wanted].get("urls", ["its source"]))
    cure = f"Download it from {places} and put it at {download_folder() / wanted}, or in"
    raise OSError(f"Could not get {wanted}. {cure} the folder HELPERS_DATA.{''.join(problems)}")


def _download(origin: str, target: Path, sha256: str) -> Path:
    """Download into a scratch folder, so that only a whole, checked file gets its real name."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        file = Path(scratch, target.name)
        if "://" in origin:
            pooch.HTTPDownloader(timeout=WEB_TIMEOUT)(origin, str(file), None)
        else:
            pip = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:"]
            pip += ["--retries=0", f"--timeout={3 * WEB_TIMEOUT}", f"--dest={scratch}", origin]
            if subprocess.run(pip, capture_output=True, timeout=120).returncode:
                raise OSError("pip could not download it")
        if pooch.file_hash(str(file)) != sha256:
            raise OSError("the download has the wrong checksum")
        return file.replace(target)
