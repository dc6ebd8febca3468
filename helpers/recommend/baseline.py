"""The model to beat: a kind user, a good film, and no notion of taste."""

import numpy as np
from scipy.sparse import csr_array

from helpers.recommend.base import Recommender, rows_of


def shrunk_means(groups: np.ndarray, values: np.ndarray, size: int, penalty: float) -> np.ndarray:
    """Each group's mean, as if it also held `penalty` zeros."""
    counts = np.bincount(groups, minlength=size) + penalty
    return np.bincount(groups, values, minlength=size) / np.where(counts, counts, 1)


class Baseline(Recommender):
    """Predicts mean + the user's bias + the item's bias. An unknown id has a bias of 0.

    Minimises the squared error plus `penalty` times the squared biases.
    """

    def __init__(self, penalty: float = 5.0) -> None:
        self.penalty = penalty

    def _fit(self, ratings: csr_array) -> None:
        users, items, surplus = rows_of(ratings), ratings.indices, ratings.data - self.mean_
        n_users, n_items = ratings.shape
        self.user_bias_ = np.zeros(n_users)
        for _ in range(10):
            left = surplus - self.user_bias_[users]
            self.item_bias_ = shrunk_means(items, left, n_items, self.penalty)
            left = surplus - self.item_bias_[items]
            self.user_bias_ = shrunk_means(users, left, n_users, self.penalty)

    def _score_pairs(self, users: np.ndarray, items: np.ndarray) -> np.ndarray:
        return self.mean_ + self.user_bias_[users] + self.item_bias_[items]

    def _score_newcomer(self, items: np.ndarray, ratings: np.ndarray) -> np.ndarray:
        usual = self.mean_ + self.item_bias_
        return usual + shrunk_means(np.zeros_like(items), ratings - usual[items], 1, self.penalty)
