"""The models to beat: they have no notion of taste."""

import numpy as np
from scipy.sparse import csr_array

from helpers.recommend.base import Recommender


def shrunk_mean(total: np.ndarray, count: np.ndarray | int, penalty: float) -> np.ndarray:
    """A mean, as if `penalty` zeros had been counted too. The mean of nothing is 0."""
    return total / np.maximum(count + penalty, 1e-300)


class Baseline(Recommender):
    """Predicts mean + user bias + item bias (0 if unknown), by least squares with a `penalty`."""

    def __init__(self, penalty: float = 5.0) -> None:
        self.penalty = penalty

    def _fit(self, ratings: csr_array) -> None:
        self._require(penalty=0)
        rated = csr_array((np.ones(ratings.nnz), ratings.indices, ratings.indptr), ratings.shape)
        raters, seen = rated.sum(0), rated.sum(1)
        to_item, by_user = ratings.sum(0) - self.mean_ * raters, ratings.sum(1) - self.mean_ * seen
        self.user_bias_ = np.zeros(ratings.shape[0])
        for _ in range(30):  # each side's best biases, given the other side's
            self.item_bias_ = shrunk_mean(to_item - self.user_bias_ @ rated, raters, self.penalty)
            self.user_bias_ = shrunk_mean(by_user - rated @ self.item_bias_, seen, self.penalty)

    def _score_pairs(self, users: np.ndarray, items: np.ndarray) -> np.ndarray:
        return self.mean_ + self.user_bias_[users] + self.item_bias_[items]

    def _score_newcomer(self, items: np.ndarray, ratings: np.ndarray) -> np.ndarray:
        usual = self.mean_ + self.item_bias_
        return usual + shrunk_mean(np.sum(ratings - usual[items]), len(items), self.penalty)


class Popularity(Recommender):
    """Scores an item by its number of ratings, whoever asks. Scores rank; they are no stars."""

    predicts_ratings = False

    def _fit(self, ratings: csr_array) -> None:
        self.counts_ = np.bincount(ratings.indices, minlength=ratings.shape[1])

    def _score_pairs(self, users: np.ndarray, items: np.ndarray) -> np.ndarray:
        return self.counts_[items]

    def _score_newcomer(self, items: np.ndarray, ratings: np.ndarray) -> np.ndarray:
        return self.counts_
