"""Bayesian factorisation: average over many plausible models instead of choosing one."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.sparse import csr_array
from scipy.special import ndtri

from helpers.progress import progress
from helpers.recommend.base import Recommender
from helpers.recommend.gibbs import Side

MOST_STORED_NUMBERS = 150_000_000  # 0.6 GB; past it, evenly spaced draws are kept


class BayesianFactorization(Recommender):
    """Predicts mean + b_u + b_i + p_u·q_i, averaged over the draws of a Gibbs sampler.

    Each prior is centred on a guess from who rated what, and each user and item has its own noise
    level. Penalties are drawn with the rest, not tuned. An unknown id gets the ordinary guess.
    """

    def __init__(
        self, n_factors: int = 32, n_sweeps: int = 200, random_state: int | None = 0
    ) -> None:
        self.n_factors, self.n_sweeps, self.random_state = n_factors, n_sweeps, random_state

    def _fit(self, ratings: csr_array) -> None:
        self._require(n_factors=1, n_sweeps=1)
        rng, self.unit_ = np.random.default_rng(self.random_state), ratings.data.std() or 1.0
        standard = ratings.copy()
        standard.data = (ratings.data - self.mean_) / self.unit_
        users, items = (Side(r, self.n_factors, rng) for r in (standard, standard.T.tocsr()))
        warm = range(min(self.n_sweeps // 5, 20), self.n_sweeps)
        stride = len(warm) * (users.vectors.size + items.vectors.size) // MOST_STORED_NUMBERS + 1
        kept = warm[::stride]
        shapes = [(n, len(kept), self.n_factors + 1) for n in ratings.shape]
        self.user_draws_, self.item_draws_ = (np.empty(shape, np.float32) for shape in shapes)
        self.user_noise_, self.item_noise_ = (np.zeros(n) for n in ratings.shape)
        precision, priors = 1.5, []
        for sweep in progress(range(self.n_sweeps), "Sampling"):
            for own, other in (users, items), (items, users):
                own.draw_prior(settled=sweep > 3)
                precision = own.draw_rows(other, precision)
            if sweep in kept:
                self.user_draws_[:, kept.index(sweep)] = users.vectors
                self.item_draws_[:, kept.index(sweep)] = items.vectors
                priors.append((users.effects, users.firmness / precision))
                self.user_noise_ += 1 / (precision * users.trust * len(kept))
                self.item_noise_ += 1 / (items.trust * len(kept))
        self.effects_, self.penalties_ = (np.array(part) for part in zip(*priors, strict=True))
        self.describe_ = users.describe
        self.item_bias_ = self.item_draws_[:, :, 0].copy()
        self.item_draws_[:, :, 0] = 1  # so that one dot product adds the user's bias too

    def _draws(self, users: np.ndarray, items: np.ndarray) -> Iterator[np.ndarray]:
        """Each draw's prediction for each pair, a few pairs at a time to stay in the cache."""
        for start in range(0, len(users) + 1, 64):
            u, i = users[start : start + 64], items[start : start + 64]
            dots = np.einsum("ndk,ndk->nd", self.user_draws_[u], self.item_draws_[i])
            yield self.mean_ + self.unit_ * (dots.astype(float) + self.item_bias_[i])

    def _score_pairs(self, users: np.ndarray, items: np.ndarray) -> np.ndarray:
        return np.concatenate([draws.mean(axis=1) for draws in self._draws(users, items)])

    def _score_draws(self, draws: np.ndarray) -> np.ndarray:
        total = self.item_draws_.reshape(-1, draws.size) @ draws.astype(np.float32).ravel()
        return self.mean_ + self.unit_ * (total + self.item_bias_.sum(axis=1)) / len(draws)

    def _score_user(self, user: int) -> np.ndarray:
        return self._score_draws(self.user_draws_[user])

    def _score_newcomer(self, items: np.ndarray, ratings: np.ndarray) -> np.ndarray:
        """For each draw of the items, a ridge regression that shrinks towards the habits' guess."""
        row = csr_array((ratings, items, [0, len(items)]), (1, len(self.item_draws_)))
        guess = (self.describe_(row) @ self.effects_)[:, 0]
        slopes = self.item_draws_[items].transpose(1, 2, 0)
        weighted = slopes / self.item_noise_[items].astype(np.float32)
        left = (ratings - self.mean_) / self.unit_ - self.item_bias_[items].T
        pull = weighted @ left.astype(np.float32)[..., None] + (self.penalties_ * guess)[..., None]
        ridge = self.penalties_[..., None] * np.eye(guess.shape[1])
        return self._score_draws(np.linalg.solve(weighted @ slopes.mT + ridge, pull))

    def predict_draws(self, X: ArrayLike) -> np.ndarray:
        """Unclipped predictions: a row for each (user, item) row, a column for each kept draw."""
        return np.vstack(list(self._draws(*self._positions(X))))

    def predict_interval(self, X: ArrayLike, level: float = 0.9) -> pd.DataFrame:
        """Each row's `prediction`, and a `low` and `high` meant to hold `level` of real ratings."""
        if not 0 < level < 1:
            raise ValueError(f"level is a fraction between 0 and 1, not {level!r}.")
        users, items = self._positions(X)
        parts = progress(self._draws(users, items), "Predicting", len(users) // 64 + 1)
        mean, doubt = np.hstack([(draws.mean(axis=1), draws.var(axis=1)) for draws in parts])
        noise = self.unit_**2 * self.user_noise_[users] * self.item_noise_[items]
        reach = ndtri((1 + level) / 2) * np.sqrt(doubt + noise)
        ends = self._clip(np.c_[mean, mean - reach, mean + reach])
        return pd.DataFrame(ends, pd.DataFrame(X).index, ["prediction", "low", "high"])
