"""From a list of baskets to itemsets, and on to rules. Each peer uses its faster algorithm."""

import os
import zlib
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.job import Contender, Job
from helpers.association import association_rules, frequent_itemsets
from helpers.datasets import load_ratings

Baskets = list[list[str]]
FOLDER = Path(os.environ.get("HELPERS_DATA", "")) / "baskets"


def liked_films() -> Baskets:
    liked = load_ratings().query("rating >= 4")
    return liked["item"].astype(str).groupby(liked["user"]).agg(list).tolist()


def generated() -> Baskets:
    """50,000 baskets, each of three small bundles; a few bundles are far commoner than the rest."""
    rng = np.random.default_rng(0)
    bundles = [[f"sku{i}" for i in rng.integers(1000, size=n)] for n in rng.integers(1, 6, 500)]
    popularity = 1 / np.arange(10, 510)
    picks = rng.choice(500, (50_000, 3), p=popularity / popularity.sum())
    return [sorted({item for pick in row for item in bundles[pick]}) for row in picks]


def from_file(name: str) -> Baskets:
    separator = "," if name.endswith(".csv") else None
    lines = (FOLDER / name).read_text("utf-8").splitlines()
    return [[item.strip() for item in line.split(separator)] for line in lines]


def fingerprint(rows: Iterable[Any]) -> str:
    lines = sorted(map(repr, rows))
    return f"{len(lines):,} (crc {zlib.crc32(''.join(lines).encode()):08x})"


def mlxtend_itemsets(baskets: Baskets, support: float, algorithm: str) -> pd.DataFrame:
    from mlxtend import frequent_patterns
    from mlxtend.preprocessing import TransactionEncoder

    encoder = TransactionEncoder()
    if len(baskets) < 50_000:
        table = pd.DataFrame(encoder.fit_transform(baskets), columns=encoder.columns_)
    else:  # on many short baskets, a sparse table is the faster and far the smaller
        flags = encoder.fit(baskets).transform(baskets, sparse=True)
        table = pd.DataFrame.sparse.from_spmatrix(flags, columns=encoder.columns_)
    return getattr(frequent_patterns, algorithm)(table, support, use_colnames=True)


def rusket_itemsets(baskets: Baskets, support: float, algorithm: str) -> pd.DataFrame:
    import rusket

    return rusket.mine(rusket.from_transactions(baskets), support, method=algorithm)


def itemsets_job(load: Callable[[], Baskets], support: float, mlxtend: str, rusket: str) -> Job:
    import fim
    from efficient_apriori import itemsets_from_transactions

    baskets = load()

    def from_pairs(pairs: Iterable[tuple[Any, int]]) -> str:
        # pyfim leaves out an item that is in every basket.
        return fingerprint(
            (sorted(map(str, items)), n) for items, n in pairs if len(items) > 1 or n < len(baskets)
        )

    def from_table(table: pd.DataFrame) -> str:
        counts = (round(share * len(baskets)) for share in table["support"])
        return from_pairs(zip(table["itemsets"], counts, strict=True))

    peers = {
        "mlxtend": Contender(lambda: mlxtend_itemsets(baskets, support, mlxtend), from_table),
        "efficient-apriori": Contender(
            lambda: itemsets_from_transactions(baskets, support, max_length=64)[0],
            lambda levels: from_pairs(pair for level in levels.values() for pair in level.items()),
        ),
        "rusket": Contender(lambda: rusket_itemsets(baskets, support, rusket), from_table),
        # pyfim hands back plain tuples, which cost far less to make than frozensets.
        "pyfim": Contender(lambda: fim.eclat(baskets, supp=100 * support), from_pairs),
    }
    return Job(Contender(lambda: frequent_itemsets(baskets, support), from_table), peers)


def rules_job(
    load: Callable[[], Baskets], support: float, confidence: float, mlxtend: str, rusket: str
) -> Job:
    from mlxtend.frequent_patterns import association_rules as mlxtend_rules
    from rusket import association_rules as rusket_rules

    baskets = load()
    wanted = ["support", "confidence", "lift", "leverage", "conviction"]
    options = {"num_itemsets": len(baskets), "min_threshold": confidence, "return_metrics": wanted}

    def digest(rules: pd.DataFrame) -> str:
        # The peers decide a confidence exactly at the threshold by a rounded division.
        clear = rules[rules["confidence"] > confidence + 1e-9]
        return fingerprint(
            (sorted(map(str, left)), sorted(map(str, right)), round(share * len(baskets)))
            for left, right, share in clear[["antecedents", "consequents", "support"]].to_numpy()
        )

    peers = {
        "mlxtend": lambda: mlxtend_rules(mlxtend_itemsets(baskets, support, mlxtend), **options),
        "rusket": lambda: rusket_rules(rusket_itemsets(baskets, support, rusket), **options),
    }
    return Job(
        Contender(
            lambda: association_rules(frequent_itemsets(baskets, support), confidence), digest
        ),
        {name: Contender(run, digest) for name, run in peers.items()},
    )


JOBS = {
    "Itemsets, liked films": partial(itemsets_job, liked_films, 0.08, "apriori", "eclat"),
    "Itemsets, generated": partial(itemsets_job, generated, 0.005, "fpgrowth", "fpgrowth"),
    "Rules, liked films": partial(rules_job, liked_films, 0.08, 0.8, "apriori", "eclat"),
}
# The file, then the support (and confidence), then mlxtend's algorithm and rusket's.
for kind, job, name, *arguments in [
    ("Itemsets", itemsets_job, "groceries.csv", 0.001, "fpgrowth", "fpgrowth"),
    ("Itemsets", itemsets_job, "mushroom.dat", 0.2, "fpgrowth", "fpgrowth"),
    ("Itemsets", itemsets_job, "chess.dat", 0.7, "fpgrowth", "fpgrowth"),
    ("Itemsets", itemsets_job, "retail.dat", 0.001, "fpgrowth", "fpgrowth"),
    ("Itemsets", itemsets_job, "T10I4D100K.dat", 0.002, "fpgrowth", "fpgrowth"),
    ("Rules", rules_job, "groceries.csv", 0.001, 0.5, "fpgrowth", "fpgrowth"),
    ("Rules", rules_job, "mushroom.dat", 0.3, 0.9, "apriori", "eclat"),
    ("Rules", rules_job, "chess.dat", 0.8, 0.9, "apriori", "fpgrowth"),
    ("Rules", rules_job, "retail.dat", 0.001, 0.5, "fpgrowth", "fpgrowth"),
]:
    if os.environ.get("HELPERS_DATA") and (FOLDER / name).exists():
        JOBS[f"{kind}, {Path(name).stem}"] = partial(job, partial(from_file, name), *arguments)
