"""Linear regression by gradient descent. One update serves batch, mini-batch and stochastic."""

import warnings
from typing import Any, Self

import numpy as np
import pandas as pd
from numba import njit
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted, validate_data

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
    # QR shrinks each block to a few rows with the same geometry, and keeps digits that X'X loses.
    blocks = np.array_split(centred, 1 + len(centred) // max(1000, 20 * len(mean)))
    small = np.vstack([np.linalg.qr(block, mode="r") for block in blocks]) / len(centred) ** 0.5
    sd = np.linalg.norm(small, axis=0)
    sd[sd == 0] = np.inf  # a constant column gets no weight
    _, spreads, directions = np.linalg.svd(small / sd, full_matrices=False)
    real = spreads > 1e-14 * (len(sd) + abs(directions) @ abs(mean / sd))  # not just rounding
    return (directions[real] / sd).T / spreads[real]


class GradientDescentRegressor(RegressorMixin, BaseEstimator):
    """Predicts `X @ coef_ + intercept_`, in the data's own units, at the least squared error.

    It descends on whitened columns, where the cost is a round bowl. `learning_rate` is a share
    of the largest step that cannot overshoot. `batch_size=None` steps once an epoch; smaller
    batches are shuffled, and their rate decays. It stops when the predictions are within `tol`
    standard deviations of y of the best ones: by default 1e-12, or 1e-4 with smaller batches.
    `costs_` holds the cost at the start and after each epoch.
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
        if min(self.learning_rate, self.max_epochs) <= 0 or self.batch_size == 0:
            raise ValueError("learning_rate, batch_size and max_epochs must be above 0.")
        X, y = self._validate(X, y=y, y_numeric=True)
        size = min(self.batch_size or len(y), len(y))
        rng = np.random.default_rng(self.random_state)
        order = rng.permutation(len(y)) if size < len(y) else np.arange(len(y))
        # Shuffling once lets every epoch read memory in order, which is several times faster.
        X, y = X.take(order, axis=0), y[order].astype(float)
        x_mean, y_mean = _centre(X), _centre(y)
        whiten = whitener(X, x_mean)
        self.coef_ = whiten @ self._descend(X @ whiten, y, size)
        self.intercept_ = float(y_mean - x_mean @ self.coef_)
        return self

    def _descend(self, X: np.ndarray, y: np.ndarray, size: int) -> np.ndarray:
        n, theta, costs = len(y), np.zeros(X.shape[1]), [y @ y / 2]
        tol, decay = (1e-12, 0.0) if size == n else (1e-4, n / 8)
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
        return self._validate(X, reset=False) @ self.coef_ + self.intercept_

    def _validate(self, X: Any, **options: Any) -> Any:
        """scikit-learn's checks, with the row and column of the cell that fails them."""
        try:
            return validate_data(self, X, dtype=np.float64, **options)
        except ValueError as error:
            for part in (p for p in (X, options.get("y")) if np.ndim(p) and np.isrealobj(p)):
                for name, cells in pd.DataFrame(part).items():
                    bad = cells[~np.isfinite(pd.to_numeric(cells, errors="coerce").astype(float))]
                    if len(bad):
                        raise ValueError(
                            f"Row {bad.index[0]}, column {name!r} holds {bad.iloc[0]}. Text, NaN "
                            "and inf cannot be fitted: mend the cell, or drop its row or column."
                        ) from error
            raise


def _centre(values: np.ndarray) -> np.ndarray:
    """Subtract the mean in place, and return it. Two steps, so that a constant becomes just 0."""
    values -= (first := values[0].copy())
    values -= (rest := values.mean(axis=0))
    return first + rest
