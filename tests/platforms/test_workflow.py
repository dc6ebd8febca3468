"""The GitHub workflow is well formed, and its data step refuses the simulated fleet."""

import os
import subprocess
import sys

from series import ROOT, run

WORKFLOWS = sorted(ROOT.glob(".github/workflows/*.yml"))


def test_actionlint_finds_nothing(micromamba):
    folder = micromamba("--override-channels", "--channel", "conda-forge", "actionlint").parent
    assert run(folder / "actionlint", *WORKFLOWS, cwd=ROOT) == ""


def test_the_data_step_fails_without_the_real_fleet(clone):
    offline = {"HELPERS_DATA": "", "HELPERS_NO_WEB": "1", "PYTHONPATH": str(clone)}
    command = [sys.executable, ".tools/fetch_data.py"]
    options = {"cwd": clone, "env": os.environ | offline}
    assert "SIMULATED" in run(*command, **options)
    strict = subprocess.run([*command, "--real"], capture_output=True, text=True, **options)
    assert strict.returncode == 1
    assert "The real fleet file is required" in strict.stderr
