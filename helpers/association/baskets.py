"""Check collections of items, and hold them as a sparse matrix."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from itertools import chain, count
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

CURE = "Give lists of items, like [['tea', 'jam'], ['egg']]; files.read_baskets reads a file so."


def encode(baskets: Iterable[Collection[Any]]) -> tuple[csr_array, list[Any]]:
    """A matrix with a row for each basket and a column for each item, and those items."""
    if isinstance(baskets, pd.DataFrame | Mapping | str) or not isinstance(baskets, Iterable):
        raise ValueError(f"A {type(baskets).__name__} is not a list of baskets. {CURE}")
    rows = list(baskets)
    for kind in set(map(type, rows)):
        if issubclass(kind, str | bytes | Mapping) or not issubclass(kind, Collection):
            raise ValueError(f"Found one {kind.__name__} in place of a list of items. {CURE}")
    starts = np.r_[0, np.fromiter(map(len, rows), np.int64, len(rows)).cumsum()]
    column_of: dict[Any, int] = defaultdict(count().__next__)
    columns = np.empty(starts[-1], np.int32)
    try:
        for first in range(0, len(rows), 50_000):  # in blocks, so that the stop button works
            block = rows[first : first + 50_000]
            found = map(column_of.__getitem__, chain.from_iterable(block))
            columns[starts[first] : starts[first + len(block)]] = np.fromiter(found, np.int32)
    except TypeError as error:
        raise ValueError(f"Items must be names or numbers ({error}). {CURE}") from error
    items = list(column_of)
    if pd.isna(np.fromiter(items, object)).any():
        raise ValueError("A basket holds a blank (None or NaN). Leave the blanks out.")
    if column_of.keys() == {0, 1} and np.diff(starts).min() > 2 and np.ptp(np.diff(starts)) == 0:
        raise ValueError(f"These rows hold only yes/no flags, as a one-hot table does. {CURE}")
    entries = np.ones(len(columns), bool), columns, starts.astype(np.int32)
    return csr_array(entries, shape=(len(rows), len(items))), items
