"""Recommending from what an item is like, with no help from other users."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from sklearn.linear_model import ridge_regression

from helpers.recommend.base import Recommender, row_of


class ContentBased(Recommender):
    """Predicts mean + the user's bias + the user's weights times the item's features (a ridge fit).

    `item_features` is indexed by item or has an `item` column. Its numeric columns are used, and
    standardised if they leave 0 to 1. A blank or an unknown item adds 0, as does an unknown user.
    """

    def __init__(self, item_features: pd.DataFrame | None = None, penalty: float = 10.0) -> None:
        self.item_features, self.penalty = item_features, penalty

    def _catalogue(self, rated: pd.Index) -> pd.Index:
        table = pd.DataFrame(self.item_features)
        table = table.set_index("item") if "item" in table else table
        table = table.select_dtypes(["number", "bool"]).astype(float)
        if table.empty or np.isinf(table.to_numpy()).any():
            raise ValueError("item_features needs finite numbers. For text, see pd.get_dummies.")
        ids, found = table.index, rated.isin(table.index)
        row_numbers = ids.name is None and ids.equals(pd.RangeIndex(len(ids))) and not found.all()
        if row_numbers or ids.has_duplicates or ids.hasnans or not found.any():
            raise ValueError("item_features needs the rated ids, once each, in a column 'item'.")
        table = table.apply(lambda x: (x - x.mean()) / x.std() if x.max() > 1 or x.min() < 0 else x)
        self.features_ = table.reindex(rated.union(ids).sort_values()).fillna(0.0)
        return self.features_.index

    def _fit(self, ratings: csr_array) -> None:
        self._require(penalty=1e-6)
        self.design_ = np.pad(self.features_.to_numpy(), ((0, 1), (1, 0)))
        self.design_[:, 0] = 1  # a feature that every item has: its weight is the user's bias

    def _taste(self, items: np.ndarray, ratings: np.ndarray) -> np.ndarray:
        features, surplus = self.design_[items], ratings - self.mean_
        return ridge_regression(features, surplus, self.penalty, check_input=False)

    def _score_pairs(self, users: np.ndarray, items: np.ndarray) -> np.ndarray:
        scores = np.full(len(users), self.mean_)
        for user, pairs in pd.Series(users).groupby(users).indices.items():
            taste = self._taste(*row_of(self.ratings_, user))
            scores[pairs] += np.sum(self.design_[items[pairs]] * taste, 1)  # @ would blur ties
        return scores

    def _score_newcomer(self, items: np.ndarray, ratings: np.ndarray) -> np.ndarray:
        return self.mean_ + np.sum(self.design_ * self._taste(items, ratings), 1)

    def explain(self, user: object, item: object) -> pd.DataFrame:
        """Each `reason` and its `effect`. They add up to the prediction, before clipping."""
        (row,), (column,) = self._positions(pd.DataFrame([(user, item)]))
        effects = [self.mean_, *self.design_[column] * self._taste(*row_of(self.ratings_, row))]
        reasons = ["mean rating", "user's bias", *self.features_]
        return pd.DataFrame({"reason": reasons, "effect": effects}).query("effect != 0")
