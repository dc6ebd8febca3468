"""Reading ten million clean ratings, against pandas when it is told the format."""

import tempfile
from contextlib import redirect_stdout
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.job import Contender, Job
from helpers.files import read_ratings

USERS, ITEMS, RATINGS_EACH = 100_000, 20_000, 100
TYPES = {"user": "int64", "item": "int64", "rating": "float64", "timestamp": "int64"}


def ratings_file() -> Path:
    """Written once and kept, since each contender runs in a process of its own."""
    path = Path(tempfile.gettempdir(), "five-methods-ten-million-ratings.csv")
    if not path.exists():
        rng, size = np.random.default_rng(0), USERS * RATINGS_EACH
        steps = rng.integers(1, ITEMS // RATINGS_EACH, (USERS, RATINGS_EACH))
        items = (steps.cumsum(axis=1) + rng.integers(ITEMS, size=(USERS, 1))) % ITEMS  # no repeats
        table = pd.DataFrame({"user": np.arange(size) // RATINGS_EACH, "item": items.ravel()})
        table["rating"] = rng.integers(1, 11, size) / 2
        table["timestamp"] = rng.integers(8 * 10**8, 16 * 10**8, size)
        table.sample(frac=1, random_state=0).to_csv(path.with_suffix(".part"), index=False)
        path.with_suffix(".part").replace(path)
    return path


def checksum(table: pd.DataFrame) -> int:
    return int(pd.util.hash_pandas_object(table).to_numpy().sum())


def reading() -> Job:
    path = ratings_file()

    def ours() -> pd.DataFrame:
        with redirect_stdout(None):
            return read_ratings(path)

    def on_one_core() -> pd.DataFrame:
        with path.open("rb") as file:  # given a path, pandas 3.1 parses on every core
            return pd.read_csv(file, dtype=TYPES)

    peers = {"pandas.read_csv": Contender(lambda: pd.read_csv(path, dtype=TYPES), checksum)}
    peers["pandas.read_csv, one core"] = Contender(on_one_core, checksum)
    return Job(Contender(ours, checksum), peers)


JOBS = {"Reading 10 million ratings": reading}
