"""From baskets to the table of their frequent itemsets."""

import gc
import math
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csc_array

from helpers.association.baskets import Baskets, encode
from helpers.association.bitsets import mine
from helpers.progress import progress

SLACK = 1 - 1e-12  # 0.14 * 50 is 7.000000000000001 in floating point, yet 7 of 50 must pass
ROUND_SUPPORTS = [0.95, 0.9, 0.8, 0.7, 0.6, 0.5, 0.4]
ROUND_SUPPORTS += [step / 10**power for power in range(2, 8) for step in (30, 20, 15, 10, 7, 5)]


def frequent_itemsets(
    baskets: Baskets, min_support: float, max_len: int | None = None, max_itemsets: int = 2_000_000
) -> pd.DataFrame:
    """Every set of items in at least the fraction `min_support` of baskets, commonest first."""
    if not (isinstance(min_support, Real) and 0 < min_support <= 1):
        raise ValueError(f"min_support is a fraction above 0 and up to 1, not {min_support!r}.")
    matrix, items = by_item(baskets)
    found, singles = search(matrix, items, min_support, max_len, max_itemsets)
    if len(found) > max_itemsets:
        cure = "Raise min_support, or set a low max_len (or, with memory to spare, max_itemsets)."
        raise ValueError(f"There are over {max_itemsets:,} frequent itemsets. {cure}")
    sets = np.empty(len(found), object)
    sets[: len(singles)] = [frozenset([item]) for item in singles]
    collecting = gc.isenabled()
    gc.disable()  # the collector would scan the new sets again and again, to no purpose
    try:
        for length in range(2, found["length"].max(initial=0) + 1):
            rows = np.flatnonzero(found["length"] == length)
            sets[rows] = sets[found["parent"][rows]] | sets[found["last"][rows]]
    finally:
        if collecting:
            gc.enable()
    counts = found["count"].astype(np.int64)
    order = np.argsort(np.arange(len(counts)) - counts * len(counts))
    table = {"support": counts / matrix.shape[0], "count": counts, "itemsets": sets}
    return pd.DataFrame({name: column[order] for name, column in table.items()}, copy=False)


def suggest_support(baskets: Baskets, max_len: int | None = None) -> float:
    """A round support to start from: the highest that gives 200 itemsets of two or more items.

    It stops short of a support that gives over 10,000 itemsets or rests on very few baskets.
    """
    matrix, items = by_item(baskets)
    suggestion, too_few_baskets = 1.0, np.clip(matrix.shape[0] // 25, 1, 4)
    for support in progress(ROUND_SUPPORTS, "Trying supports"):
        found, singles = search(matrix, items, support, max_len, 10_000)
        if len(found) > 10_000 or support * matrix.shape[0] * SLACK <= too_few_baskets:
            break
        suggestion = support
        if len(found) - len(singles) >= 200:
            break
    return suggestion


def by_item(baskets: Baskets) -> tuple[csc_array, list[Any]]:
    """For each item, the baskets that hold it, once each."""
    rows, items = encode(baskets)
    if not rows.shape[0]:
        raise ValueError("There are no baskets. Give at least one list of items.")
    matrix = rows.tocsc()
    matrix.sum_duplicates()
    return matrix, items


def search(matrix: csc_array, items: list, support: float, max_len: int | None, most: int) -> tuple:
    """What the miner finds, and the frequent items in the order that it numbers them."""
    limits = 64 if max_len is None else max_len, most
    if not all(isinstance(limit, Integral) and limit > 0 for limit in limits):
        raise ValueError(f"max_len and max_itemsets count from 1. Got {max_len!r} and {most!r}.")
    min_count, counts = math.ceil(support * matrix.shape[0] * SLACK), np.diff(matrix.indptr)
    # Ties go by name: the order in which a set yields its items changes from run to run.
    kept = sorted(np.flatnonzero(counts >= min_count).tolist(), key=lambda j: repr(items[j]))
    kept.sort(key=counts.tolist().__getitem__, reverse=True)
    matrix, singles = matrix[:, kept], [items[j] for j in kept]
    if matrix.shape[0] > 100_000:
        # An explosion shows much sooner in a sample, held to a bar too high to pass by chance.
        sample = matrix[np.random.default_rng(0).random(matrix.shape[0]) < 1 / 32]
        bar = math.ceil(min_count / 32 + 5 * math.sqrt(min_count / 32) + 2)
        if len(found := mine(sample, bar, *map(int, limits))[0]) > most:
            return found, singles
    return mine(matrix, min_count, *map(int, limits))[0], singles
