"""Correcting the baseline by how it erred on similar items, or for similar users."""

import numpy as np
import pandas as pd
from numba import njit
from numpy import ndarray as Array
from scipy.sparse import csr_array

from helpers.progress import progress
from helpers.recommend.base import row_of, rows_of
from helpers.recommend.baseline import Baseline, shrunk_mean


@njit(cache=True)
def overlap(users: Array, residuals: Array, by_user: tuple, dots: Array, shared: Array) -> None:
    """Add up one item's dot product with every item, and count the users that they share."""
    starts, items, their_residuals = by_user
    for n in range(len(users)):
        for at in range(starts[users[n]], starts[users[n] + 1]):
            dots[items[at]] += residuals[n] * their_residuals[at]
            shared[items[at]] += 1


class Neighbors(Baseline):
    """Predicts baseline + sum(similarity * residual) / (sum(similarity) + damping).

    A residual is a rating less its baseline. The sums cover those of the item's `k` nearest that
    the user rated; with none, the baseline stands. Similarity is the cosine of residuals times
    shared / (shared + shrinkage), if positive. `user_based` swaps users and items throughout.
    """

    penalty = Baseline().penalty

    def __init__(
        self, k: int = 200, shrinkage: float = 25, damping: float = 0.1, user_based: bool = False
    ) -> None:
        self.k, self.shrinkage, self.damping, self.user_based = k, shrinkage, damping, user_based

    def _fit(self, ratings: csr_array) -> None:
        self._require(k=1, shrinkage=0, damping=0)
        size = ratings.shape[0 if self.user_based else 1]
        shape = size, min(int(self.k), size)
        if (need := 16 * size * shape[1] / 1e9) > 1:
            raise ValueError(f"The neighbours would need {need:.1f} GB, over our 1 GB. Lower k.")
        super()._fit(ratings)
        residuals = ratings.copy()
        residuals.data -= super()._score_pairs(rows_of(ratings), ratings.indices)
        sides = residuals.T.tocsr(), residuals
        self.compared_, self.across_ = sides[::-1] if self.user_based else sides
        self.lengths_ = np.sqrt(self.compared_.power(2).sum(1))
        self.neighbors_, self.similarities_ = np.zeros(shape, int), np.zeros(shape)
        for row in progress(range(size), "Finding neighbours"):
            near, weights = self._nearest(*row_of(self.compared_, row), itself=row)
            self.neighbors_[row, : len(near)], self.similarities_[row, : len(near)] = near, weights

    def _nearest(self, raters: Array, residuals: Array, itself: int) -> tuple[Array, Array]:
        table, (size, k) = self.across_, self.neighbors_.shape
        dots, shared = np.zeros(size), np.zeros(size, np.int32)
        overlap(raters, residuals, (table.indptr, table.indices, table.data), dots, shared)
        dots[itself] = 0
        alike = np.flatnonzero(dots > 0)
        cosine = dots[alike] / (self.lengths_[alike] * np.sqrt(np.sum(residuals**2)))
        similarity = cosine * shared[alike] / (shared[alike] + self.shrinkage)
        best = np.flatnonzero(similarity >= (np.sort(similarity)[-k] if len(alike) > k else 0))
        best = best[np.argsort(-similarity[best], kind="stable")[:k]]  # ties go to the lower id
        return alike[best], similarity[best]

    def _vote(self, targets: Array | slice, rated: Array, residuals: Array) -> Array:
        known = np.zeros((2, len(self.neighbors_)))
        known[0, rated], known[1, rated] = residuals, 1
        near, similarity = self.neighbors_[targets], self.similarities_[targets]
        total, weight = (np.einsum("tk,tk->t", similarity, values[near]) for values in known)
        return shrunk_mean(total, weight, self.damping)

    def _score_pairs(self, users: Array, items: Array) -> Array:
        scores = super()._score_pairs(users, items)
        targets, rows = (users, items) if self.user_based else (items, users)
        for row, pairs in pd.Series(rows).groupby(rows).indices.items():
            scores[pairs] += self._vote(targets[pairs], *row_of(self.across_, row))
        return scores

    def _score_newcomer(self, items: Array, ratings: Array) -> Array:
        scores = super()._score_newcomer(items, ratings)
        if not self.user_based:
            return scores + self._vote(slice(None), items, ratings - scores[items])
        near, similarity = self._nearest(items.astype(np.int32), ratings - scores[items], itself=-1)
        theirs = self.compared_[near]
        rated = csr_array((np.ones(theirs.nnz), theirs.indices, theirs.indptr), theirs.shape)
        return scores + shrunk_mean(similarity @ theirs, similarity @ rated, self.damping)

    def similar(self, to: object, n: int = 10) -> pd.DataFrame:
        """Up to `n` of an item's neighbours (a user's, if `user_based`), nearest first."""
        kind, ids = ("user", self.users_) if self.user_based else ("item", self.items_)
        if to not in ids:
            raise ValueError(f"The {kind} {to!r} was not in the training data.")
        near, similarity = self.neighbors_[ids.get_loc(to)], self.similarities_[ids.get_loc(to)]
        return pd.DataFrame({kind: ids[near], "similarity": similarity})[similarity > 0].head(n)

    def explain(self, user: object, item: object) -> pd.DataFrame:
        """The neighbours behind one prediction. Their `effect`s add up to its gap from baseline."""
        (row,), (column,) = self._positions(pd.DataFrame([(user, item)]))
        target, ids = (user, self.users_) if self.user_based else (item, self.items_)
        rated, residuals = row_of(self.across_, column if self.user_based else row)
        near = self.similar(target, len(ids)) if target in ids else self.similar(ids[0], 0)
        table = near.merge(pd.DataFrame({near.columns[0]: ids[rated], "residual": residuals}))
        weights = table["similarity"]
        return table.assign(effect=weights * table["residual"] / (weights.sum() + self.damping))
