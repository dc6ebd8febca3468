"""Item neighbours, from tables of training and test ratings to predictions."""

import numpy as np
import pandas as pd
from sklearn.metrics import root_mean_squared_error

from benchmarks.job import PAIR, Contender, Job
from helpers.datasets import load_split
from helpers.recommend import Neighbors, hold_out


def against_surprise(train: pd.DataFrame, test: pd.DataFrame, **settings: float) -> Job:
    from surprise import Dataset, KNNBaseline, Reader

    def ours() -> np.ndarray:
        return Neighbors(**settings).fit(train[PAIR], train["rating"]).predict(test[PAIR])

    def surprise() -> list[float]:
        ratings = Dataset.load_from_df(train[[*PAIR, "rating"]], Reader(rating_scale=(1, 5)))
        most_accurate = {"name": "pearson_baseline", "user_based": False}
        model = KNNBaseline(sim_options=most_accurate, verbose=False)
        model.fit(ratings.build_full_trainset())
        return [model.predict(*pair).est for pair in test[PAIR].itertuples(index=False)]

    def rmse(predicted: np.ndarray) -> float:
        return root_mean_squared_error(test["rating"], predicted)

    peers = {"Surprise KNNBaseline": Contender(surprise, rmse)}
    return Job(Contender(ours, rmse), peers, agree=lambda ours, theirs: ours <= theirs)


def generated(users: int, items: int, draws: int) -> pd.DataFrame:
    """Stars from five hidden tastes, with text ids and a few very popular items."""
    rng = np.random.default_rng(0)
    popularity = 1 / (np.arange(items) + 30)
    user = rng.integers(users, size=draws)
    item = rng.choice(items, draws, p=popularity / popularity.sum())
    tastes, traits = rng.normal(0, 0.5, (users, 5)), rng.normal(0, 0.5, (items, 5))
    liking = tastes[user, 0] + traits[item, 1] + np.sum(tastes[user] * traits[item], axis=1)
    stars = np.clip(np.round(rng.normal(3.5 + liking, 0.7)), 1, 5)
    return pd.DataFrame({"user": user.astype(str), "item": item.astype(str), "rating": stars})


JOBS = {
    "Item neighbours, ua": lambda: against_surprise(*load_split("ua")),
    # These ratings are less noisy than real ones, and Surprise is a little more accurate on them
    # than our defaults. The settings were chosen on another draw, to time an equally good fit.
    "Item neighbours, 500,000 generated, ours tuned": lambda: against_surprise(
        *hold_out(generated(5000, 3000, 500_000), share=0.05), k=400, shrinkage=5, damping=0.01
    ),
}
