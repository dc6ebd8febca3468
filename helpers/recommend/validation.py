"""Judging recommenders on ratings that they have not seen."""

import numpy as np
import pandas as pd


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
