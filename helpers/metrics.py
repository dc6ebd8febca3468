"""Measures of ranked lists, each a mean over the users who have a relevant item."""

from collections.abc import Collection, Mapping, Set
from typing import Any

import numpy as np
import pandas as pd

from helpers.progress import progress

ItemsByUser = Mapping[Any, Collection[Any]]
RANKED = list | tuple | range | np.ndarray | pd.Series | pd.Index | pd.api.extensions.ExtensionArray


def precision_at_k(lists: ItemsByUser, relevant: ItemsByUser, k: int = 10) -> float:
    """The share of the first `k` places that hold a relevant item. An empty place is a miss."""
    hits, _ = _hits(lists, relevant, k)
    return float(np.mean(hits.sum(axis=1) / k))


def recall_at_k(lists: ItemsByUser, relevant: ItemsByUser, k: int = 10) -> float:
    """The share of a user's relevant items that are in the first `k` places."""
    hits, n_relevant = _hits(lists, relevant, k)
    return float(np.mean(hits.sum(axis=1) / n_relevant))


def ndcg_at_k(lists: ItemsByUser, relevant: ItemsByUser, k: int = 10) -> float:
    """The worth of the hits, early places counting more, as a share of a perfect list's."""
    hits, n_relevant = _hits(lists, relevant, k)
    worth = 1 / np.log2(np.arange(1, k + 1) + 1)
    ideal = worth.cumsum()[np.minimum(n_relevant, k) - 1]
    return float(np.mean(hits @ worth / ideal))


def evaluate_lists(model: Any, test: pd.DataFrame, k: int = 10) -> dict[str, float]:
    """Score a fitted recommender's top `k` for each user in `test`, where every row is relevant."""
    relevant = test["item"].astype(object).groupby(test["user"], observed=True).agg(list).to_dict()
    lists = {user: model.recommend(user, k)["item"].tolist() for user in progress(relevant, "Top")}
    measures = {"precision": precision_at_k, "recall": recall_at_k, "ndcg": ndcg_at_k}
    return {name: measure(lists, relevant, k) for name, measure in measures.items()}


def _hits(lists: ItemsByUser, relevant: ItemsByUser, k: int) -> tuple[np.ndarray, np.ndarray]:
    """A users-by-places table of hits, and each user's number of relevant items."""
    if not isinstance(k, int | np.integer) or k < 1:
        raise ValueError(f"k is the length of the list: a whole number from 1 up, not {k!r}.")
    for given, kinds in (lists, RANKED), (relevant, RANKED | Set):
        if not hasattr(given, "items") or not all(isinstance(v, kinds) for _, v in given.items()):
            raise ValueError("Give a list of items for each user, as in {'ann': ['a', 'b']}.")
    wanted = {user: set(items) for user, items in relevant.items() if len(items)}
    if not any(user in lists for user in wanted):
        raise ValueError("No user has both a list and a relevant item. Check that the ids match.")
    hits = np.zeros((len(wanted), k), dtype=bool)
    for row, (user, items) in enumerate(wanted.items()):
        ranked = list(lists.get(user, ()))[:k]
        if ranked and isinstance(ranked[0], str) not in {isinstance(item, str) for item in items}:
            raise ValueError("The item ids mix numbers and text. Give them all one type.")
        hits[row, [ranked.index(item) for item in items.intersection(ranked)]] = True
    return hits, np.array([len(items) for items in wanted.values()])
