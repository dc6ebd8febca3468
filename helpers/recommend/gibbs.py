"""The draws that make up one sweep of the Gibbs sampler. Users and items take turns in them."""

import numpy as np
from numba import njit
from scipy.sparse import csr_array
from sklearn.utils.extmath import randomized_svd

OVERSHOOT = 0.7  # Adler's over-relaxation: the same distribution, explored in fewer sweeps
CALM = 20.0  # everyone's noise level starts from this many imagined, ordinary ratings
Array = np.ndarray


@njit(cache=True, fastmath=True)
def draw_vectors(
    rated: tuple, own: Array, other: Array, prior: tuple, trust: tuple, dice: Array
) -> Array:
    """Redraw each row (bias, factors...) of `own`. Gives each row's weighted squared error."""
    (starts, partners, ratings), (guess, firmness), (own_trust, other_trust) = rated, prior, trust
    misfit = np.zeros(len(own))
    for u in range(len(own)):
        first, n = starts[u], starts[u + 1] - starts[u]
        slope, error, weight = np.empty((own.shape[1], n)), np.empty(n), np.empty(n)
        for j in range(n):
            i = partners[first + j]
            left = ratings[first + j] - own[u, 0] - other[i, 0]
            for k in range(1, own.shape[1]):
                slope[k, j] = other[i, k]
                left -= own[u, k] * other[i, k]
            slope[0, j], error[j], weight[j] = 1.0, left, own_trust[u] * other_trust[i]
        for k in range(own.shape[1]):
            certainty, pull = firmness[k], firmness[k] * (guess[u, k] - own[u, k])
            for j in range(n):
                certainty += weight[j] * slope[k, j] ** 2
                pull += weight[j] * slope[k, j] * error[j]
            step = (1 + OVERSHOOT) * pull / certainty  # to the best value, and past it
            step += dice[u, k] * np.sqrt((1 - OVERSHOOT**2) / certainty)  # plus our doubt
            own[u, k] += step
            for j in range(n):
                error[j] -= step * slope[k, j]
        for j in range(n):
            misfit[u] += weight[j] * error[j] ** 2 / own_trust[u]
    return misfit


class Habits:
    """Describes a row by which columns it rated, not how: singular vectors and the log count."""

    def __init__(self, ratings: csr_array, size: int, seed: int) -> None:
        self.damping = np.bincount(ratings.indices, minlength=ratings.shape[1]).clip(1) ** -0.25
        _, strength, axes = randomized_svd(self._marks(ratings), size, n_iter=4, random_state=seed)
        self.axes = axes.T * np.sqrt(strength)
        raw = self._raw(ratings)[np.diff(ratings.indptr) > 0]
        self.centre, spread, self.least = raw.mean(axis=0), raw.std(axis=0) + 1e-3, raw[:, -1].min()
        self.scale = np.r_[np.full(len(axes), np.linalg.norm(spread[:-1])), 2 * spread[-1]]

    def _marks(self, ratings: csr_array) -> csr_array:
        counts = np.diff(ratings.indptr)
        marks = self.damping[ratings.indices] / np.repeat(np.sqrt(counts), counts)
        return csr_array((marks, ratings.indices, ratings.indptr), ratings.shape)

    def _raw(self, ratings: csr_array) -> Array:
        return np.c_[self._marks(ratings) @ self.axes, np.log1p(np.diff(ratings.indptr))]

    def __call__(self, ratings: csr_array) -> Array:
        raw = self._raw(ratings)
        raw[np.diff(ratings.indptr) == 0, :-1] = self.centre[:-1]  # a stranger: ordinary, and rare
        raw[:, -1] = raw[:, -1].clip(self.least)
        return np.c_[(raw - self.centre) / self.scale, np.ones(len(raw))]


class Side:
    """The sampler's current state for all the users, or for all the items."""

    def __init__(self, ratings: csr_array, n_factors: int, rng: np.random.Generator) -> None:
        self.ratings, self.rng = ratings, rng
        self.describe = Habits(ratings, 64, int(rng.integers(2**31)))
        self.habits = self.describe(ratings)
        self.overlap = np.linalg.eigh(self.habits.T @ self.habits)
        # The kth strongest taste explains at most 1/k of the variance: 1/√k from each side.
        self.loosest = np.sqrt(np.arange(n_factors + 1).clip(1))
        self.firmness, self.shrinkage = 3 * self.loosest, self.loosest
        self.vectors = rng.normal(0, 0.1 / np.sqrt(self.loosest), (len(self.habits), n_factors + 1))
        self.trust = np.ones(len(self.habits))

    def draw_prior(self, settled: bool) -> None:
        """A Bayesian regression of the vectors on the habits; then how firmly it holds."""
        sizes, axes = self.overlap
        precision = sizes.clip(0)[:, None] * self.firmness + self.shrinkage
        pull = axes.T @ (self.habits.T @ self.vectors) * self.firmness
        dice = axes.T @ self.rng.standard_normal(pull.shape)
        self.effects = axes @ (pull / precision + dice / np.sqrt(precision))
        self.guess = self.habits @ self.effects
        if settled:  # from the random start, this would shut factors off before they form
            floor = 0.003 + 3 / len(self.vectors) ** 2  # or a handful of rows would freeze
            self.firmness, self.shrinkage = (
                self.draw_precision(1 + len(part), floor + (part**2).sum(axis=0)).clip(self.loosest)
                for part in (self.vectors - self.guess, self.effects)
            )

    def draw_rows(self, other: "Side", precision: float) -> float:
        """Redraw the vectors and each row's noise level. Gives the precision of all ratings."""
        rated = self.ratings.indptr, self.ratings.indices, self.ratings.data
        prior, trust = (self.guess, self.firmness), (precision * self.trust, other.trust)
        dice = self.rng.standard_normal(self.vectors.shape)
        misfit = draw_vectors(rated, self.vectors, other.vectors, prior, trust, dice)
        self.trust = self.draw_precision(CALM + np.diff(rated[0]), CALM + precision * misfit)
        return float(self.draw_precision(1 + self.ratings.nnz, 1 + misfit @ self.trust))

    def draw_precision(self, count: Array | float, squares: Array) -> Array:
        """A plausible 1 / variance, given `count` errors and their sum of squares."""
        return self.rng.gamma(count / 2, 2 / squares)
