"""Stochastic descent on a million rows."""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import SGDRegressor

from benchmarks.job import Contender, Job
from helpers.descent import GradientDescentRegressor


def stochastic_descent() -> Job:
    """The columns come standardised, so the peer needs no scaler. The answer is the RMSE."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(1_000_000, 20))
    y = X @ rng.normal(size=20) + rng.normal(size=len(X))

    def fitting(model: GradientDescentRegressor | SGDRegressor) -> Contender:
        def run() -> object:
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                return model.fit(X, y)

        return Contender(run, lambda fitted: float(np.mean((fitted.predict(X) - y) ** 2) ** 0.5))

    return Job(
        fitting(GradientDescentRegressor(batch_size=1, max_epochs=5, tol=0)),
        {"SGDRegressor": fitting(SGDRegressor(penalty=None, max_iter=5, tol=None, random_state=0))},
        agree=lambda ours, theirs: ours <= theirs,
    )


JOBS = {"Stochastic descent, 1,000,000 × 20, 5 epochs": stochastic_descent}
