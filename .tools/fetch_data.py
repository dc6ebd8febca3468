"""Get the data before any notebook needs it. With --real, or HELPERS_DATA, no stand-in will do."""

import os
import sys

from helpers.datasets import load_fleet, load_movies, load_ratings

try:
    load_ratings()
    load_movies()
except OSError as error:
    sys.exit(str(error))
try:
    load_fleet()
except OSError as error:
    if "--real" in sys.argv or os.environ.get("HELPERS_DATA"):
        sys.exit(f"The real fleet file is required here. {error}")
    print(f"{error}\nUntil then, notebook 01 runs on a SIMULATED fleet.")
