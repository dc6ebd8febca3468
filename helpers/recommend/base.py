"""What every recommender shares: ids, repeated ratings, strangers and top-n lists."""

import warnings
from collections.abc import Callable, Hashable, Mapping
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted

from helpers.metrics import evaluate_lists
from helpers.progress import progress

PAIRS_AT_ONCE = 100_000


class Recommender(RegressorMixin, BaseEstimator):
    """A model supplies `_fit`, `_score_pairs` and `_score_newcomer`, and sees only positions.

    `ratings_` has a row for each of `users_` and a column for each of `items_`, then one more
    of each with no ratings. Every unknown id is sent there, so it needs no code of its own.
    """

    predicts_ratings = True
    _fit: Callable  # (ratings): learn from a csr_array, where a stored zero is a rating
    _score_pairs: Callable  # (users, items): the score of each (row, column) pair
    _score_newcomer: Callable  # (items, ratings): every column's score, for someone new

    def _score_user(self, user: int) -> np.ndarray:
        items = np.arange(self.ratings_.shape[1])
        return self._score_pairs(np.full_like(items, user), items)

    def _catalogue(self, rated: pd.Index) -> pd.Index:
        """The items that can be recommended, sorted."""
        return rated

    def _require(self, **least: float) -> None:
        """Check settings against their least values. Those named `n_...` are whole numbers."""
        for name, value in ((name, getattr(self, name)) for name in least):
            kind, word = (Integral, "whole number") if name.startswith("n_") else (Real, "number")
            if not (isinstance(value, kind) and least[name] <= float(value) < np.inf):
                raise ValueError(f"{name} must be a {word} from {least[name]} up, not {value!r}.")

    def _clip(self, scores: np.ndarray) -> np.ndarray:
        if not np.isfinite(scores).all():
            raise ValueError("The model diverged: its scores are not finite. Rescale the ratings.")
        return (np.clip(scores, *self.range_) if self.predicts_ratings else scores).astype(float)

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn from two columns (user, item) and their ratings. A pair's last rating counts."""
        users, items = _id_columns(X)
        values = _as_ratings(y, len(users))
        if not len(values):
            raise ValueError("There are no ratings to learn from.")
        rows, self.users_ = _number(users, "user")
        columns, rated = _number(items, "item")
        self.items_ = self._catalogue(rated)
        columns = self.items_.get_indexer(rated).astype(np.int32)[columns]
        shape = len(self.users_) + 1, len(self.items_) + 1
        self.ratings_ = csr_array((values, (rows, columns)), shape)
        if self.ratings_.nnz < len(values):  # SciPy has added up the repeats
            last = ~pd.Index(np.ravel_multi_index((rows, columns), shape)).duplicated("last")
            self.ratings_ = csr_array((values[last], (rows[last], columns[last])), shape)
        self.mean_ = float(self.ratings_.data.mean())
        self.range_ = float(self.ratings_.data.min()), float(self.ratings_.data.max())
        self._fit(self.ratings_)
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The rating expected for each (user, item) row, within the range seen in training."""
        users, items = self._positions(X)
        scores = np.empty(len(users))
        for start in progress(range(0, len(users), PAIRS_AT_ONCE), "Predicting"):
            part = slice(start, start + PAIRS_AT_ONCE)
            scores[part] = self._score_pairs(users[part], items[part])
        return self._clip(scores)

    def recommend(self, user: Hashable, n: int = 10) -> pd.DataFrame:
        """The best `n` items that `user` has not rated. An unknown user gets everyone's list."""
        check_is_fitted(self)
        row = _find(self.users_, pd.Index([user]), "user")[0]
        return self._best(self._score_user(row), row_of(self.ratings_, row)[0], n)

    def recommend_new(self, ratings: Mapping[Any, float], n: int = 10) -> pd.DataFrame:
        """The best `n` items for someone new, from their `{item: rating}`, without refitting."""
        items, values = self._newcomer(ratings)
        return self._best(self._score_newcomer(items, values), items, n)

    def score(self, X: ArrayLike, y: ArrayLike | None = None, **weights: Any) -> float:
        """What `GridSearchCV` maximises: R², or NDCG@10 for a model that only ranks."""
        if self.predicts_ratings:
            return super().score(X, y, **weights)
        return evaluate_lists(self, pd.DataFrame(X).set_axis(["user", "item"], axis=1))["ndcg"]

    def _positions(self, X: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
        check_is_fitted(self)
        users, items = _id_columns(X)
        return _find(self.users_, users, "user"), _find(self.items_, items, "item")

    def _newcomer(self, ratings: Mapping[Any, float]) -> tuple[np.ndarray, np.ndarray]:
        check_is_fitted(self)
        if not isinstance(ratings, Mapping | pd.Series):
            raise ValueError("Give the new user's ratings as a dict: {item: rating}.")
        ids = pd.Index(list(ratings.keys()))
        values = _as_ratings([ratings[item] for item in ids], len(ids))
        items = _find(self.items_, ids, "item")
        known = items < len(self.items_)
        unknown = f"These items were not in the training data: {ids[~known].tolist()[:5]}."
        if len(ids) and not known.any():
            raise ValueError(f"{unknown} Rate at least one that was.")
        if not known.all():
            warnings.warn(f"{unknown} They are left out.", stacklevel=3)
        return items[known], values[known]

    def _best(self, scores: np.ndarray, rated: np.ndarray, n: int) -> pd.DataFrame:
        if not isinstance(n, int | np.integer) or n < 0:
            raise ValueError(f"n is the length of the list: a whole number, not {n!r}.")
        shown = self._clip(scores)
        unseen = np.delete(np.arange(len(self.items_)), rated)
        if 0 < n < len(unseen):
            unseen = unseen[scores[unseen] >= np.partition(scores[unseen], -n)[-n]]
        best = unseen[np.argsort(-scores[unseen], kind="stable")[:n]]  # ties go to the lower id
        return pd.DataFrame({"item": self.items_[best], "score": shown[best]})


def row_of(table: csr_array, row: int) -> tuple[np.ndarray, np.ndarray]:
    own = slice(table.indptr[row], table.indptr[row + 1])
    return table.indices[own], table.data[own]


def rows_of(ratings: csr_array) -> np.ndarray:
    """The row of each stored rating; `ratings.indices` holds its column."""
    return np.repeat(np.arange(ratings.shape[0], dtype=np.int32), np.diff(ratings.indptr))


def _id_columns(X: ArrayLike) -> tuple[pd.Index, pd.Index]:
    table = pd.DataFrame(X)
    if table.shape[1] != 2:
        raise ValueError(f"X needs two columns, user and item, but it has {table.shape[1]}.")
    if list(table.columns) == ["item", "user"]:
        table = table[["user", "item"]]
    users, items = (pd.Index(np.asarray(table.iloc[:, column])) for column in (0, 1))
    for kind, ids in ("user", users), ("item", items):
        if ids.hasnans:
            raise ValueError(f"The {kind} id in row {ids.isna().argmax()} is blank.")
    return users, items


def _as_ratings(y: ArrayLike, expected: int) -> np.ndarray:
    try:
        values = np.asarray(y, dtype=float).ravel()
    except (TypeError, ValueError) as error:
        raise ValueError(f"Ratings must be numbers: {error}") from None
    if len(values) != expected:
        raise ValueError(f"There are {expected} (user, item) rows but {len(values)} ratings.")
    if not np.isfinite(values).all():
        raise ValueError(f"The rating in row {np.isfinite(values).argmin()} is blank or infinite.")
    return values


def _number(ids: pd.Index, kind: str) -> tuple[np.ndarray, pd.Index]:
    """Each id's position among the distinct ids, and those ids, sorted."""
    positions, distinct = ids.factorize(sort=True)
    if distinct.inferred_type.startswith("mixed-integer"):
        raise ValueError(f"The {kind} ids mix numbers and text. Give them all one type.")
    return positions.astype(np.int32), distinct.infer_objects()


def _find(known: pd.Index, ids: pd.Index, kind: str) -> np.ndarray:
    """Each id's position among the known ones, or the empty last position if it has none."""
    positions = known.get_indexer(ids)
    for stranger in ids[positions < 0].unique():
        if isinstance(stranger, str) != isinstance(known[0], str):
            example = known[:1].tolist()[0]
            raise ValueError(f"The {kind} id {stranger!r} is not of the fitted type: {example!r}.")
    return np.where(positions < 0, len(known), positions)
