"""The values printed in the articles, kept only to be compared with what we compute."""

import tomllib
from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd
from IPython.display import display

from helpers.datasets import data_file


def entry(key: str) -> dict[str, Any]:
    """One record of `data/published.toml`: its `what`, `article` and `values`."""
    return tomllib.loads(data_file("published.toml").read_text("utf-8"))[key]


def compare(key: str, computed: Mapping[str, Any] | Iterable[Any]) -> None:
    """Show computed values beside the published ones, and raise ValueError if any differ."""
    record = entry(key)
    ours, theirs = (_named(values, record) for values in (computed, record["values"]))
    if ours.keys() != theirs.keys():
        raise ValueError(
            f"{record['what']}: computed {len(ours)} values, {list(ours)}, "
            f"but the article has {len(theirs)}, {list(theirs)}."
        )
    tolerance = record.get("tolerance")
    table = pd.DataFrame(
        {
            "computed": {name: _text(ours[name], record) for name in theirs},
            "published": {name: _text(theirs[name], record) for name in theirs},
        }
    )
    if tolerance:
        agree = pd.Series({name: abs(ours[name] - theirs[name]) <= tolerance for name in theirs})
    else:
        agree = table["computed"] == table["published"]
    if not agree.all():
        raise ValueError(
            f"{record['what']} differ from the article's:\n{table[~agree].to_string()}"
        )
    with pd.option_context("display.max_rows", 8, "display.show_dimensions", False):
        display(table)
    how = f"to within {tolerance}" if tolerance else "exactly"
    print(
        f"✓ {record['what']}: {len(table)} of {len(table)} match article {record['article']} {how}."
    )


def _named(values: Mapping[str, Any] | Iterable[Any], record: dict[str, Any]) -> dict[Any, Any]:
    if isinstance(values, Mapping):
        return dict(values)
    return dict(enumerate(sorted(values) if record.get("any_order") else values, start=1))


def _text(value: Any, record: dict[str, Any]) -> str:
    """A value as the article prints it."""
    if "decimals" in record:
        return f"{value:.{record['decimals']}f}"
    return " ".join(str(value).split())
