"""From a table of frequent itemsets to the rules between them."""

from functools import cache
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from helpers.association.baskets import encode
from helpers.association.itemsets import SLACK
from helpers.progress import progress


def association_rules(
    itemsets: pd.DataFrame, min_confidence: float, max_rules: int = 5_000_000
) -> pd.DataFrame:
    """Every rule of at least `min_confidence`, in the order of the itemsets that they split."""
    if not (isinstance(min_confidence, Real) and 0 <= min_confidence <= 1):
        raise ValueError(f"min_confidence is a fraction from 0 to 1, not {min_confidence!r}.")
    if not {"support", "itemsets"} <= set(getattr(itemsets, "columns", [])):
        raise ValueError("Give a table of `support` and `itemsets`, as frequent_itemsets makes.")
    support = itemsets["support"].to_numpy(float)
    count = itemsets.get("count", itemsets["support"]).to_numpy(float)
    if not ((support > 0) & (support <= 1) & (count > 0)).all():
        raise ValueError("Each itemset's support must be a fraction above 0 and up to 1.")
    matrix, items = encode(itemsets["itemsets"].tolist())
    sets = np.fromiter(map(frozenset, itemsets["itemsets"].tolist()), object)
    # A set's key is the sum of its items' random tags, so taking an item out is a subtraction.
    tags = np.random.default_rng(0).integers(2**64, size=len(items), dtype=np.uint64)
    keys, lengths = matrix @ tags, np.diff(matrix.indptr)
    if not (index := pd.Index(keys)).is_unique:
        raise ValueError("An itemset is listed twice. Use drop_duplicates('itemsets') first.")
    # Start from "whole -> nothing". Only a rule that is still confident gives up another item.
    whole = left = np.arange(len(sets))
    for position in progress(range(lengths.max(initial=0)), "Finding rules"):
        able = (lengths[whole] > position) & (lengths[left] > 1)
        source = whole[able]
        moved = tags[matrix.indices[matrix.indptr[source] + position]]
        rest = index.get_indexer(keys[left[able]] - moved)
        if (rest < 0).any():
            raise ValueError("Some itemsets' subsets are missing. Filter the rules, not the sets.")
        strong = count[source] >= min_confidence * SLACK * count[rest]
        whole, left = np.r_[whole, source[strong]], np.r_[left, rest[strong]]
        if len(whole) - len(sets) > max_rules:
            cure = "Raise min_confidence or min_support, or set a low max_len (or raise max_rules)."
            raise ValueError(f"There are over {max_rules:,} rules. {cure}")
    whole, left = np.divmod(np.sort((whole * len(sets) + left)[len(sets) :]), len(sets))
    right = index.get_indexer(keys[whole] - keys[left])
    confidence, usual = count[whole] / count[left], support[right]
    endless = np.full(len(whole), np.inf)
    table = {"antecedents": sets[left], "consequents": sets[right], "support": support[whole]}
    table |= {"confidence": confidence, "lift": confidence / usual}
    table["leverage"] = support[whole] - support[left] * usual
    table["conviction"] = np.divide(1 - usual, 1 - confidence, out=endless, where=confidence < 1)
    return pd.DataFrame(table, copy=False)


def as_text(table: pd.DataFrame, separator: str = ", ") -> pd.DataFrame:
    """A copy of a table of itemsets or rules, with each set written out in sorted order."""

    def write(itemset: frozenset[Any]) -> str:
        items = sorted(itemset, key=lambda x: (0, x) if isinstance(x, Real) else (1, str(x)))
        return separator.join(map(str, items))

    columns = table.columns.intersection(["itemsets", "antecedents", "consequents"])
    return table.assign(**{name: table[name].map(cache(write)) for name in columns})
