"""Tastes as short vectors, learnt by stochastic gradient descent."""

import numpy as np
from numba import njit
from scipy.sparse import csr_array

from helpers.progress import progress
from helpers.recommend.base import Recommender, rows_of

RATINGS_AT_ONCE = 200_000  # the stop button works only between calls to compiled code
MOST_FACTORS = 150_000_000  # over all users and items: about 2 GB while fitting
STARS_SD = 1.125  # the standard deviation of MovieLens ratings


@njit(cache=True, fastmath={"reassoc", "contract"})
def sgd_epoch(ratings: tuple, model: tuple, learning_rate: float, penalty: float) -> float:
    """Take a step for each rating (less the mean), in place. Return the squared errors' sum."""
    (users, items, surplus), (user_bias, item_bias, P, Q) = ratings, model
    total = 0.0
    for n in range(len(surplus)):
        u, i = users[n], items[n]
        error = surplus[n] - user_bias[u] - item_bias[i]
        for k in range(P.shape[1]):
            error -= P[u, k] * Q[i, k]
        user_bias[u] += learning_rate * (error - penalty * user_bias[u])
        item_bias[i] += learning_rate * (error - penalty * item_bias[i])
        for k in range(P.shape[1]):
            p, q = P[u, k], Q[i, k]
            P[u, k] = p + learning_rate * (error * q - penalty * p)
            Q[i, k] = q + learning_rate * (error * p - penalty * q)
        total += error * error
    return total


class MatrixFactorization(Recommender):
    """Predicts mean + the user's bias + the item's bias + the dot product of their factors.

    Minimises, summed over ratings, the squared error plus `penalty` times the squares of the
    biases and factors involved. Ratings are first rescaled to spread as stars do, so the usual
    settings suit any scale. An unknown id has a bias and factors of 0.
    """

    def __init__(
        self,
        n_factors: int = 100,
        n_epochs: int = 50,
        learning_rate: float = 0.01,
        penalty: float = 0.09,
        initial_sd: float = 0.02,
        random_state: int | None = 0,
    ) -> None:
        self.n_factors, self.n_epochs = n_factors, n_epochs
        self.learning_rate, self.penalty = learning_rate, penalty
        self.initial_sd, self.random_state = initial_sd, random_state

    def _fit(self, ratings: csr_array) -> None:
        self._require(n_factors=0, n_epochs=1, learning_rate=1e-12, penalty=0, initial_sd=0)
        if self.n_factors > (most := MOST_FACTORS // sum(ratings.shape)):
            raise ValueError(f"The factors would need over 2 GB. Lower n_factors to {most}.")
        rng = np.random.default_rng(self.random_state)
        spread = float(ratings.data.std()) or 1.0
        self.scale_ = spread / STARS_SD
        # Unsigned positions and single precision each make the loop faster.
        users, items = rows_of(ratings).astype(np.uint32), ratings.indices.astype(np.uint32)
        surplus = ((ratings.data - self.mean_) / self.scale_).astype(np.float32)
        parts = []  # shuffled once, each holding few enough users to stay in the processor's cache
        for start in range(0, ratings.nnz, RATINGS_AT_ONCE):
            order = start + rng.permutation(min(RATINGS_AT_ONCE, ratings.nnz - start))
            parts.append((users[order], items[order], surplus[order]))
        biases = [np.zeros(n, np.float32) for n in ratings.shape]
        P, Q = (rng.standard_normal((n, self.n_factors), np.float32) for n in ratings.shape)
        for factors in P, Q:
            factors *= self.initial_sd
            factors[-1] = 0
        state: tuple = (*biases, P, Q), np.float32(self.learning_rate), np.float32(self.penalty)
        self.history_ = []
        for _ in progress(range(self.n_epochs), "Epochs"):
            total = sum(sgd_epoch(part, *state) for part in parts)
            self.history_.append(self.scale_ * (total / ratings.nnz) ** 0.5)
            if not self.history_[-1] < 1.2 * spread:  # NaN, or far worse than guessing the mean
                cure = "Lower learning_rate or, if the ratings are counts, take their logarithms."
                raise ValueError(f"The descent diverged. {cure}")
        self.user_bias_, self.item_bias_ = (self.scale_ * b.astype(float) for b in biases)
        self.user_factors_ = P * np.sqrt(self.scale_)
        self.item_factors_ = Q * np.sqrt(self.scale_)

    def _score_pairs(self, users: np.ndarray, items: np.ndarray) -> np.ndarray:
        taste = np.vecdot(self.user_factors_[users], self.item_factors_[items])
        return self.mean_ + self.user_bias_[users] + self.item_bias_[items] + taste

    def _score_user(self, user: int) -> np.ndarray:
        taste = self.item_factors_ @ self.user_factors_[user]
        return self.mean_ + self.user_bias_[user] + self.item_bias_ + taste

    def _score_newcomer(self, items: np.ndarray, ratings: np.ndarray) -> np.ndarray:
        """With the items held still, a user's bias and factors are a ridge regression."""
        usual = self.mean_ + self.item_bias_
        features = np.c_[np.ones(len(usual)), self.item_factors_ / self.scale_**0.5]
        rated = features[items]
        ridge = (self.penalty * len(items) + 3) * np.eye(rated.shape[1])  # 3: doubt a short history
        taste = np.linalg.solve(rated.T @ rated + ridge, rated.T @ (ratings - usual[items]))
        return usual + features @ taste
