"""Bayesian factorisation against myFM on `ua`, from tables to predictions."""

import contextlib
import io
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import root_mean_squared_error
from sklearn.preprocessing import OneHotEncoder

from benchmarks.job import PAIR, Contender, Job
from helpers.datasets import load_split
from helpers.recommend import BayesianFactorization


def myfm_predictions(train: pd.DataFrame, test: pd.DataFrame, seed: int = 0) -> np.ndarray:
    """Ids only, rank 10, 200 sweeps."""
    from myfm import MyFMRegressor

    encoder = OneHotEncoder(handle_unknown="ignore").fit(train[PAIR])
    groups = [len(ids) for ids in encoder.categories_]
    model, stars = MyFMRegressor(rank=10, random_seed=seed), train["rating"].to_numpy(float)
    with contextlib.redirect_stderr(io.StringIO()):
        model.fit(encoder.transform(train[PAIR]), stars, n_iter=200, group_shapes=groups)
    return model.predict(encoder.transform(test[PAIR])).clip(stars.min(), stars.max())


def job(**settings: Any) -> Job:
    train, test = load_split("ua")

    def ours() -> np.ndarray:
        model = BayesianFactorization(**settings)
        return model.fit(train[PAIR], train["rating"]).predict(test[PAIR])

    def rmse(predicted: np.ndarray) -> float:
        return root_mean_squared_error(test["rating"], predicted)

    peers = {"myFM": Contender(lambda: myfm_predictions(train, test), rmse)}
    return Job(Contender(ours, rmse), peers, agree=lambda ours, theirs: ours <= theirs)


JOBS = {
    "Bayesian, to myFM's RMSE (10 factors, 30 sweeps)": lambda: job(n_factors=10, n_sweeps=30),
    "Bayesian, our defaults": job,
}
