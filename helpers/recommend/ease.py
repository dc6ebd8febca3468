"""EASE (Steck, 2019): one ridge regression from the items someone chose to each other item."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.linalg import get_blas_funcs
from scipy.sparse import csr_array

from helpers.progress import progress
from helpers.recommend.base import Recommender, row_of

MOST_ITEMS = 22_000  # a 1.9 GB table in single precision
BLOCK = 128


def ease_weights(together: np.ndarray, penalty: float) -> np.ndarray:
    """Turn the counts XᵀX, in place, into B: row j says how much item j speaks for each other."""
    together[np.diag_indices_from(together)] += penalty
    weights = invert_in_place(together)
    weights /= -weights.diagonal().copy()
    np.fill_diagonal(weights, 0)
    return weights


def invert_in_place(matrix: np.ndarray) -> np.ndarray:
    """Gauss-Jordan by blocks. Unlike LAPACK's inverse it can be watched, and interrupted."""
    gemm = get_blas_funcs("gemm", [matrix])
    for start in progress(range(0, len(matrix), BLOCK), "Solving"):
        block = slice(start, start + BLOCK)
        pivot, columns = np.linalg.inv(matrix[block, block]), matrix[:, block].copy()
        matrix[:, block] = 0
        rows = pivot @ matrix[block]
        rows[:, block] = pivot
        matrix = gemm(-1, rows.T, columns.T, 1, matrix.T, overwrite_c=True).T
        matrix[block] = rows
    return matrix


class Ease(Recommender):
    """Scores item i by the sum of B[j, i] over the user's items j. Scores rank; they are no stars.

    B minimises |X - XB|² + penalty |B|² with a zero diagonal, where X marks who rated what.
    A fitted user's low ratings count for less, the lowest for nothing; a newcomer's count against.
    An unknown user gets the most rated items.
    """

    predicts_ratings = False

    def __init__(self, penalty: float = 300.0) -> None:
        self.penalty = penalty

    def _fit(self, ratings: csr_array) -> None:
        size = ratings.shape[1]
        self._require(penalty=1e-6)
        if len(self.items_) > MOST_ITEMS:
            cure = f"Keep the {MOST_ITEMS:,} most rated items, or use MatrixFactorization."
            raise ValueError(f"Ease would need {4e-9 * size**2:.1f} GB of memory. {cure}")
        together = np.empty((size, size), np.float64 if size < 5000 else np.float32)
        chosen = ratings.astype(together.dtype)
        chosen.data[:] = 1
        choosers = chosen.T.tocsr()
        for start in progress(range(0, size, BLOCK), "Counting pairs"):
            together[start : start + BLOCK] = (choosers[start : start + BLOCK] @ chosen).toarray()
        self.tie_break_ = 1e-9 * together.diagonal().astype(float) / len(self.users_)
        self.weights_ = ease_weights(together, self.penalty)
        self.fair_rating_ = min(sum(self.range_) / 2, float(np.median(ratings.data)))

    def _score_user(self, user: int) -> np.ndarray:
        items, ratings = row_of(self.ratings_, user)
        votes = np.interp(ratings, [self.range_[0], self.fair_rating_], [0, 1])
        return votes @ self.weights_[items] + self.tie_break_

    def _score_pairs(self, users: np.ndarray, items: np.ndarray) -> np.ndarray:
        scores = np.empty(len(users))
        for user, rows in pd.Series(users).groupby(users).indices.items():
            scores[rows] = self._score_user(user)[items[rows]]
        return scores

    def _votes(self, ratings: np.ndarray) -> np.ndarray:
        lowest, highest = self.range_
        middle = min((lowest + highest) / 2, self.mean_)
        return np.interp(ratings, [lowest, middle, highest], [-1, 0.25, 1])

    def _score_newcomer(self, items: np.ndarray, ratings: np.ndarray) -> np.ndarray:
        return self._votes(ratings) @ self.weights_[items] + self.tie_break_

    def because(self, ratings: dict[Any, float], item: Any) -> Any:
        """The item that a newcomer liked which speaks most for `item`, or None if none does."""
        rated, values = self._newcomer(ratings)
        support = self._votes(values).clip(0) * self.weights_[rated, self.items_.get_loc(item)]
        return self.items_[rated[support.argmax()]] if (support > 0).any() else None
