"""Judging recommenders on ratings that they have not seen."""

import numpy as np
import pandas as pd

from helpers.metrics import evaluate_lists
from helpers.progress import progress


def hold_out(
    ratings: pd.DataFrame, share: float = 0.1, random_state: int | None = 0
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Split into `(kept, held_out)`, holding out about `share` of each user's ratings."""
    if not 0 < share < 1:
        raise ValueError(f"share is a fraction between 0 and 1, not {share!r}.")
    rng = np.random.default_rng(random_state)
    ratings = ratings.drop_duplicates(["user", "item"], keep="last")  # a repeat would leak
    users = pd.factorize(ratings["user"])[0]
    counts = np.bincount(users)
    quota = np.minimum(np.floor(share * counts + rng.random(len(counts))), counts - 1)
    shuffled = pd.Series(users).iloc[rng.permutation(len(users))]
    held = shuffled.groupby(shuffled).cumcount().sort_index().to_numpy() < quota[users]
    return ratings[~held], ratings[held]


def leaderboard(models: dict, train: pd.DataFrame, test: pd.DataFrame) -> pd.DataFrame:
    """Fit each model in place on `train`; give its `RMSE` and `NDCG@10` on `test`, a row each."""
    rows = {}
    for name, model in progress(models.items(), "Comparing models"):
        model.fit(train[["user", "item"]], train["rating"])
        errors = model.predict(test[["user", "item"]]) - test["rating"].to_numpy()
        rmse = np.sqrt(np.mean(errors**2)) if model.predicts_ratings else np.nan
        rows[name] = {"RMSE": rmse, "NDCG@10": evaluate_lists(model, test)["ndcg"]}
    return pd.DataFrame(rows).T
