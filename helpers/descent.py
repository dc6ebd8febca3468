"""Linear regression by gradient descent. One update serves batch, mini-batch and stochastic."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self

import numpy as np
import pandas as pd
from numba import njit
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from helpers.progress import progress


def cost(theta: np.ndarray, X: np.ndarray, y: np.ndarray) -> Any:
    """Half the sum of the squared errors. Given many thetas, one to a row, a cost for each."""
    return ((theta @ X.T - y) ** 2).sum(axis=-1) / 2


@njit(cache=True, fastmath={"reassoc", "contract"})
def run_epoch(theta: np.ndarray, X: np.ndarray, y: np.ndarray, rate: float, size: int) -> Any:
    """The weights after one pass over the rows, with a step downhill after every `size` rows."""
    if X.shape != (len(y), len(theta)) or size < 1:
        raise ValueError("X needs a row per target and a column per weight, and size at least 1.")
    theta, gradient = theta.astype(np.float64), np.zeros(len(theta))
    for first in range(0, len(y), size):
        for i in range(first, min(first + size, len(y))):
            error = -y[i]
            for j in range(len(theta)):
                error += theta[j] * X[i, j]
            for j in range(len(theta)):
                gradient[j] += error * X[i, j]
        for j in range(len(theta)):
            theta[j] -= rate * gradient[j]
            gradient[j] = 0.0
    return theta


def whitener(centred: np.ndarray, mean: np.ndarray) -> np.ndarray:
    """The matrix W for which `centred @ W` has uncorrelated columns of variance 1."""
    covariance = centred.T @ centred / len(centred)
    sd = np.where(covariance.diagonal(), covariance.diagonal() ** 0.5, np.inf)  # inf: no weight
    squares, directions = np.linalg.eigh(covariance / np.outer(sd, sd))
    spreads, directions = abs(squares) ** 0.5, directions.T
    if squares[0] < 1e-8:  # nearly collinear: QR is slower, but keeps the digits that X'X loses
        blocks = np.array_split(centred, 1 + len(centred) // max(1000, 20 * len(sd)))
        small = np.vstack([np.linalg.qr(block, mode="r") for block in blocks])
        _, spreads, directions = np.linalg.svd(small / sd / len(centred) ** 0.5, False)
    real = spreads > 1e-14 * (len(sd) + abs(directions) @ abs(mean / sd))  # not just rounding
    return directions.T / sd[:, None] / np.where(real, spreads, np.inf)


class GradientDescentRegressor(RegressorMixin, BaseEstimator):
    """Predicts `X @ coef_ + intercept_`, in the data's own units, at the least squared error.

    It descends on whitened columns, where the cost is a round bowl. `learning_rate` is a share of
    the largest step that cannot overshoot, and decays if `batch_size` is set. `tol` is in sds of y.
    """

    def __init__(
        self,
        learning_rate: float = 0.5,
        batch_size: int | None = None,
        max_epochs: int = 20_000,
        tol: float | None = None,
        random_state: int | None = 0,
    ) -> None:
        self.learning_rate, self.batch_size = learning_rate, batch_size
        self.max_epochs, self.tol, self.random_state = max_epochs, tol, random_state

    def fit(self, X: Any, y: Any) -> Self:
        """Raises ValueError if the descent diverges, and warns if it runs out of epochs."""
        with _naming_bad_cells(X, y):
            X, y = validate_data(self, X, y, dtype=float, y_numeric=True)
            y = check_array(y, dtype=float, ensure_2d=False)
        if X.shape[1] > 3000:
            raise ValueError(f"{X.shape[1]:,} columns are too many to whiten. Keep at most 3,000.")
        size = len(y) if self.batch_size is None else min(self.batch_size, len(y))
        if min(self.learning_rate, self.max_epochs, size) <= 0 or size % 1:
            raise ValueError("learning_rate must be above 0; batch_size and max_epochs 1, 2, 3...")
        # Shuffling just once lets every epoch read memory in order, which is faster.
        order = np.random.default_rng(self.random_state).permutation(len(y))
        X, y = X.take(order, axis=0), y[order]
        x_mean, y_mean = _centre(X), _centre(y)
        whiten = whitener(X, x_mean)
        for block in np.array_split(X, 1 + len(X) // 2000):  # in place, to halve the memory
            block[:, : whiten.shape[1]] = block @ whiten
        self.coef_ = whiten @ self._descend(np.ascontiguousarray(X[:, : whiten.shape[1]]), y, size)
        self.intercept_ = float(y_mean - x_mean @ self.coef_)
        return self

    def _descend(self, X: np.ndarray, y: np.ndarray, size: int) -> np.ndarray:
        n, theta, costs = len(y), np.zeros(X.shape[1]), [y @ y / 2]
        tol, decay = (1e-9, 0.0) if size == n else (1e-4, n / 8)
        close = (tol if self.tol is None else self.tol) * y.std()
        steepest = np.clip(size * np.einsum("ij,ij->i", X, X).max(), 1, n)  # of any one batch
        for epoch in progress(range(self.max_epochs), "Descending"):
            theta = run_epoch(theta, X, y, self.learning_rate / (steepest + decay * epoch), size)
            with np.errstate(over="ignore", invalid="ignore"):
                errors = X @ theta - y
                costs.append(errors @ errors / 2)
            if not costs[-1] <= costs[0] * (1.001 if size == n else 1e3):
                raise ValueError("The descent diverged. Lower learning_rate: up to 1 is safe.")
            # In a round bowl, the slope tells how far away the bottom is.
            if np.linalg.norm(errors @ X) / n <= close:
                break
        else:
            advice = "Not converged: raise max_epochs, or bring learning_rate nearer to 1."
            warnings.warn(advice, ConvergenceWarning, stacklevel=3)
        self.costs_, self.n_iter_ = np.array(costs), len(costs) - 1
        return theta

    def predict(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        with _naming_bad_cells(X):
            return validate_data(self, X, dtype=float, reset=False) @ self.coef_ + self.intercept_


@contextmanager
def _naming_bad_cells(*tables: Any) -> Iterator[None]:
    """Add the row and column to scikit-learn's complaint about a cell."""
    try:
        yield
    except (ValueError, TypeError) as error:
        for table in (pd.DataFrame(t) for t in tables if np.ndim(t) in (1, 2) and not issparse(t)):
            for name, cells in table.items():
                plain = cells if cells.dtype.kind in "biufc" else cells.astype(str)
                bad = cells[~np.isfinite(abs(pd.to_numeric(plain, errors="coerce")).astype(float))]
                if len(bad) and pd.api.types.is_scalar(cell := bad.iloc[0]):
                    cure = "Text, NaN and inf cannot be used: mend it, or drop its row or column."
                    where = f"Row {bad.index[0]}, column {name!r}"
                    raise ValueError(f"{where} holds {cell}. {cure}") from error
        raise


def _centre(values: np.ndarray) -> np.ndarray:
    """Subtract the mean in place, and return it. Two steps, so that a constant becomes just 0."""
    values -= (first := values[0].copy())
    values -= (rest := values.mean(axis=0))
    return first + rest
