"""The values printed in the articles, kept only to be compared with what we compute."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from helpers._resources import settings
from helpers.lesson import confirm

MOST_DIFFERENCES_SHOWN = 3
ABSENT = "(nothing)"


def entry(key: str) -> dict[str, Any]:
    """One record of `data/published.toml`: its `what`, `article` and `values`."""
    return settings("published.toml")[key]


def compare(key: str, computed: Iterable | Mapping) -> None:
    """Check a list or dict of values against the published record `key`, and print a tick.

    If they differ it shows where, and lets the reader go on. Under the tests it raises.
    """
    record = entry(key)
    ours = _as_column(computed, record)
    theirs = _as_column(record["values"], record)
    values = pd.DataFrame({"here": ours, "article": theirs})
    printed = values.map(lambda value: _as_printed(value, record))
    printed.loc[~values.index.isin(ours.index), "here"] = ABSENT
    printed.loc[~values.index.isin(theirs.index), "article"] = ABSENT
    if "tolerance" in record:
        agree = abs(values["here"] - values["article"]) <= record["tolerance"]
        how = f"to within {record['tolerance']}"
    else:
        agree = printed["here"] == printed["article"]
        how = "exactly"

    for place, row in printed[~agree].head(MOST_DIFFERENCES_SHOWN).iterrows():
        print(f"[{place}] here:    {row['here']}")
        print(f"[{place}] article: {row['article']}")
    if agree.all():
        claim = f"{len(theirs)} of {len(theirs)} match article {record['article']} {how}."
    else:
        claim = f"the same as in article {record['article']}."
    confirm(agree.all(), f"{record['what']}: {claim}")


def _as_column(values: Iterable | Mapping, record: dict[str, Any]) -> pd.Series:
    if isinstance(values, Mapping):
        return pd.Series(values, dtype=object)
    in_order = sorted(values) if record.get("any_order") else values
    return pd.Series(dict(enumerate(in_order, start=1)), dtype=object)


def _as_printed(value: Any, record: dict[str, Any]) -> str:
    if "decimals" in record:
        return f"{value:.{record['decimals']}f}"
    return " ".join(str(value).split())
