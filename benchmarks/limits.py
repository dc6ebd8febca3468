"""`python -m benchmarks.limits [WORD...]`: time and memory at the stated limits. Linux only."""

import contextlib
import io
import os
import resource
import signal
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.job import PAIR
from benchmarks.neighbors import generated
from benchmarks.runner import in_fresh_process
from helpers import association, files, kmeans, recommend
from helpers.descent import GradientDescentRegressor
from helpers.metrics import evaluate_lists

MEMORY_CAP = 4 * 2**30
Call = Callable[[], Any]


def write_inputs(folder: Path, share: float) -> None:
    """Ratings with text ids and skewed popularity, a wide table, and baskets."""
    rng, rows = np.random.default_rng(0), int(1_000_000 * share)
    ratings = generated(rows // 10, int(20_000 * share**0.5), 11 * rows).drop_duplicates(PAIR)
    ratings = ratings.head(10 * rows).assign(user=lambda table: "u" + table["user"])
    centres = rng.normal(0, 1, (5, 50))
    table = pd.DataFrame(centres[rng.integers(5, size=rows)] + rng.normal(size=(rows, 50)))
    table = table.round(3).add_prefix("x")
    odds = 1 / (np.arange(5000) + 5)
    bought = rng.choice(5000, (rows, 10), p=odds / odds.sum())
    bought[:, 5:8] = bought[:, :3] // 2  # so that some items go together
    baskets = np.array([f"item {n}" for n in range(5000)], object)[bought].tolist()
    ratings.to_csv(folder / "ratings.csv", index=False)
    table.to_csv(folder / "table.csv", index=False)
    (folder / "baskets.csv").write_text("\n".join(map(",".join, baskets)))
    with contextlib.redirect_stdout(io.StringIO()):
        ratings = files.read_ratings(folder / "ratings.csv")
    for name, value in {"ratings": ratings, "table": table, "baskets": baskets}.items():
        pd.to_pickle(value, folder / name)


def on(name: str, call: Callable[[Any], Any]) -> Callable[[Path], Call]:
    return lambda folder: partial(call, pd.read_pickle(folder / name))


def reading(read: Callable[[Path], Any], name: str) -> Callable[[Path], Call]:
    return lambda folder: partial(read, folder / f"{name}.csv")


def fit(model: Any, ratings: pd.DataFrame) -> str:
    model.fit(ratings[PAIR], ratings["rating"])
    taste, times = dict.fromkeys(model.items_[:20], 5), []
    for _ in range(5):
        started = time.perf_counter()
        model.recommend_new(taste)
        times.append(time.perf_counter() - started)
    return f"`recommend_new` {1000 * np.median(times):.0f} ms"


def evaluate(ratings: pd.DataFrame) -> None:
    train, test = recommend.hold_out(ratings)
    evaluate_lists(recommend.Baseline().fit(train[PAIR], train["rating"]), test)


def mine(baskets: list, support: float) -> str:
    rules = association.association_rules(association.frequent_itemsets(baskets, support), 0.5)
    return f"{len(rules):,} rules"


MODELS = ["Baseline", "Neighbors", "MatrixFactorization", "BayesianFactorization", "Ease"]
CASES = {
    "`read_ratings`": reading(files.read_ratings, "ratings"),
    **{f"`{name}`": on("ratings", partial(fit, getattr(recommend, name)())) for name in MODELS},
    "`hold_out`, `Baseline`, `evaluate_lists`": on("ratings", evaluate),
    "`read_table`": reading(files.read_table, "table"),
    "`cluster`, k = 5": on("table", partial(kmeans.cluster, k=5)),
    "`choose_k`, 2 to 8": on("table", partial(kmeans.choose_k, ks=range(2, 9))),
    "`GradientDescentRegressor`": on(
        "table", lambda table: GradientDescentRegressor().fit(table.iloc[:, 1:], table["x0"])
    ),
    "`read_baskets`": reading(files.read_baskets, "baskets"),
    "`suggest_support`": on("baskets", association.suggest_support),
    "Baskets to rules at 0.0002": on("baskets", partial(mine, support=0.0002)),
    "Baskets to rules at 0.000001": on("baskets", partial(mine, support=1e-6)),
}


def measure(case: str, folder: Path) -> tuple[float, float, float, str]:
    """Seconds, the process's peak GB, the longest wait that the stop button would have, a note."""
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
    call, heard = CASES[case](folder), [time.perf_counter()]
    signal.signal(signal.SIGALRM, lambda *_: heard.append(time.perf_counter()))
    heard[0] = time.perf_counter()
    signal.setitimer(signal.ITIMER_REAL, 0.05, 0.05)
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            result = call()
    except ValueError as refusal:
        result = f"refused: {str(refusal).split('. ')[0]}"
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
    waits = np.diff([*heard, time.perf_counter()])
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    return waits.sum(), peak, waits.max(), result if isinstance(result, str) else ""


def main(words: list[str]) -> None:
    os.environ["TQDM_DISABLE"] = "1"
    print("| | A tenth: s | GB | Full size: s | GB | Longest wait to stop, s | At full size |")
    print("|---|--:|--:|--:|--:|--:|---|")
    with tempfile.TemporaryDirectory() as tenth, tempfile.TemporaryDirectory() as full:
        for folder, share in (tenth, 0.1), (full, 1):
            in_fresh_process(write_inputs, Path(folder), share)
        for case in (case for case in CASES if not words or any(word in case for word in words)):
            small, large = (
                in_fresh_process(measure, case, Path(folder)) for folder in (tenth, full)
            )
            figures = " | ".join(f"{figure:.1f}" for figure in (*small[:2], *large[:3]))
            print(f"| {case} | {figures} | {large[3]} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
