"""`python -m benchmarks.accuracy` prints the tables of docs/accuracy.md."""

import os
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_matrix
from sklearn.base import clone
from sklearn.metrics import root_mean_squared_error
from threadpoolctl import threadpool_limits

from benchmarks.bayesian import myfm_predictions
from benchmarks.job import PAIR
from helpers import recommend
from helpers.datasets import GENRES, load_movies, load_split
from helpers.metrics import evaluate_lists, ndcg_at_k

SPLITS = ["ua", "u1", "u2", "u3", "u4", "u5"]
SEEDS = 5
Scorer = Callable[[pd.DataFrame, pd.DataFrame, int], float]


def fitted(model: Any, train: pd.DataFrame, seed: int) -> Any:
    seeded = {"random_state": seed} if hasattr(model, "random_state") else {}
    return clone(model).set_params(**seeded).fit(train[PAIR], train["rating"])


def our_rmse(model: Any, train: pd.DataFrame, test: pd.DataFrame, seed: int) -> float:
    return root_mean_squared_error(test["rating"], fitted(model, train, seed).predict(test[PAIR]))


def our_ndcg(model: Any, train: pd.DataFrame, test: pd.DataFrame, seed: int) -> float:
    return evaluate_lists(fitted(model, train, seed), test)["ndcg"]


def coverage(train: pd.DataFrame, test: pd.DataFrame, seed: int) -> float:
    interval = fitted(recommend.BayesianFactorization(), train, seed).predict_interval(test[PAIR])
    return test["rating"].between(interval["low"], interval["high"]).mean()


def myfm_rmse(train: pd.DataFrame, test: pd.DataFrame, seed: int) -> float:
    return root_mean_squared_error(test["rating"], myfm_predictions(train, test, seed))


def surprise_rmse(model: Any, train: pd.DataFrame, test: pd.DataFrame, seed: int) -> float:
    from surprise import Dataset, Reader

    model.random_state = seed
    model.fit(Dataset.load_from_df(train[[*PAIR, "rating"]], Reader()).build_full_trainset())
    predicted = [model.predict(*pair).est for pair in test[PAIR].itertuples(index=False)]
    return root_mean_squared_error(test["rating"], predicted)


def implicit_ndcg(train: pd.DataFrame, test: pd.DataFrame, seed: int, **settings: Any) -> float:
    from implicit.als import AlternatingLeastSquares

    watched = csr_matrix((np.ones(len(train)), (train["user"], train["item"])))
    with threadpool_limits(1, "blas"):  # as its documentation asks
        model = AlternatingLeastSquares(random_state=seed, **settings)
        model.fit(watched, show_progress=False)
    best, _ = model.recommend(np.arange(watched.shape[0]), watched, N=10)
    return ndcg_at_k(dict(enumerate(best)), test.groupby("user")["item"].agg(list))


def print_table(measure: str, rows: dict[str, tuple[Scorer, int]]) -> None:
    print(f"\n| {measure} | {' | '.join(SPLITS)} |\n|---|{'--:|' * len(SPLITS)}")
    for name, (score, seeds) in rows.items():
        scores = [[score(*load_split(split), seed) for seed in range(seeds)] for split in SPLITS]
        cells = [
            f"{np.mean(runs):.4f}" + (f" ± {np.std(runs, ddof=1):.4f}" if seeds > 1 else "")
            for runs in scores
        ]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    import surprise

    os.environ["TQDM_DISABLE"] = "1"
    models = [
        recommend.Baseline(),
        recommend.ContentBased(item_features=load_movies()[["item", *GENRES]]),
        recommend.Neighbors(),
        recommend.MatrixFactorization(),
        recommend.BayesianFactorization(),
    ]

    def ours(score: Callable[..., float], models: list, seeds: int) -> dict:
        return {
            f"`{type(m).__name__}`": (partial(score, m), seeds if hasattr(m, "random_state") else 1)
            for m in models
        }

    by_items = {"name": "pearson_baseline", "user_based": False}
    peers = {
        "BaselineOnly": (surprise.BaselineOnly(verbose=False), 1),
        "KNNBaseline": (surprise.KNNBaseline(sim_options=by_items, verbose=False), 1),
        "SVD": (surprise.SVD(), SEEDS),
        "SVD++": (surprise.SVDpp(cache_ratings=True), 1),
    }
    rows = {f"Surprise {name}": (partial(surprise_rmse, m), n) for name, (m, n) in peers.items()}
    print_table("RMSE", ours(our_rmse, models, SEEDS) | rows | {"myFM": (myfm_rmse, SEEDS)})
    tuned = partial(implicit_ndcg, factors=32, regularization=10)
    rows = {
        "implicit ALS": (implicit_ndcg, SEEDS),
        "implicit ALS, 32 factors, penalty 10": (tuned, SEEDS),
    }
    print_table(
        "NDCG@10", ours(our_ndcg, [*models, recommend.Popularity(), recommend.Ease()], 1) | rows
    )
    print_table("Inside the 90% interval", {"`BayesianFactorization`": (coverage, 1)})


if __name__ == "__main__":
    main()
