"""How nbval treats the notebooks: strictly, unless the fleet has to be simulated."""

import os
from functools import cache

from helpers.datasets import load_fleet

FLEET_NOTEBOOK = "01_kmeans.ipynb"
os.environ["TQDM_DISABLE"] = "1"  # whether a bar appears depends on the machine's speed
os.environ.pop("MPLBACKEND", None)
relaxed = []


@cache
def fleet_is_simulated():
    try:
        load_fleet()
    except OSError:
        if os.environ.get("HELPERS_DATA"):
            raise
        return True
    return False


def pytest_collection_modifyitems(items):
    for cell in items:
        if cell.path.name == FLEET_NOTEBOOK and fleet_is_simulated():
            cell.options["check"] = False
            relaxed.append(cell)


def pytest_terminal_summary(terminalreporter):
    if relaxed:
        terminalreporter.write_line(
            f"The fleet file is out of reach, so {FLEET_NOTEBOOK} ran on a SIMULATED fleet and "
            "its outputs were not compared. See data/README.md.",
            yellow=True,
        )
