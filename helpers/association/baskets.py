"""Check collections of items, and hold them as a sparse matrix."""

from array import array
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from itertools import chain, count
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

Baskets = Iterable[Collection[Any]]
CURE = "Give lists of items, as in [['tea', 'jam'], ['egg']]. For a file, use read_baskets."


def encode(baskets: Baskets) -> tuple[csr_array, list[Any]]:
    """A matrix with a row for each basket and a column for each item, and those items."""
    if isinstance(baskets, pd.DataFrame | Mapping | str) or not isinstance(baskets, Iterable):
        raise ValueError(f"A {type(baskets).__name__} is not a list of baskets. {CURE}")
    rows = list(baskets)
    for kind in set(map(type, rows)):
        if issubclass(kind, str | bytes | Mapping) or not issubclass(kind, Collection):
            raise ValueError(f"Found one {kind.__name__} in place of a list of items. {CURE}")
    column_of: dict[Any, int] = defaultdict(count().__next__)
    columns, lengths = array("i"), np.fromiter(map(len, rows), np.int32, len(rows))
    try:
        for first in range(0, len(rows), 2000):  # in blocks, so that the stop button works
            block = chain.from_iterable(rows[first : first + 2000])
            columns.fromlist(list(map(column_of.__getitem__, block)))
    except TypeError as error:
        raise ValueError(f"Items must be names or numbers ({error}). {CURE}") from error
    if pd.isna(np.fromiter(column_of, object)).any():
        raise ValueError("A basket holds a blank (None or NaN). Leave the blanks out.")
    if column_of.keys() == {0, 1} and len(rows) > 2 and lengths.min() == lengths.max() > 2:
        raise ValueError(f"These rows hold only yes/no flags, as a one-hot table does. {CURE}")
    entries = np.ones(len(columns), bool), columns, np.r_[0, lengths].cumsum(dtype=np.int32)
    return csr_array(entries, shape=(len(rows), len(column_of))), list(column_of)
