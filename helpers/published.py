"""The values printed in the articles, kept only to be compared with what we compute."""

from typing import Any

import pandas as pd
from IPython.display import display

from helpers.datasets.sources import settings


def entry(key: str) -> dict[str, Any]:
    """One record of `data/published.toml`: its `what`, `article` and `values`."""
    return settings("published.toml")[key]


def compare(key: str, computed: Any) -> None:
    """Show a list or dict of values beside the published ones. Raise ValueError if any differ."""
    record = entry(key)
    what, tolerance = record["what"], record.get("tolerance")
    ours, theirs = _column(computed, record), _column(record["values"], record)
    table = pd.DataFrame({"computed": ours, "published": theirs})
    shown = table.map(lambda value: _as_printed(value, record))
    agree = abs(ours - theirs) <= tolerance if tolerance else shown.computed == shown.published
    if not agree.all():
        raise ValueError(f"{what} differ from the article's:\n{shown[~agree].to_string()}")
    with pd.option_context("display.max_rows", 5, "display.show_dimensions", False):
        display(shown)
    how = f"to within {tolerance}" if tolerance else "exactly"
    print(f"✓ {what}: {agree.sum()} of {len(table)} match article {record['article']} {how}.")


def _column(values: Any, record: dict[str, Any]) -> pd.Series:
    if not isinstance(values, dict):
        values = dict(enumerate(sorted(values) if record.get("any_order") else values, start=1))
    return pd.Series(values, dtype=object)


def _as_printed(value: Any, record: dict[str, Any]) -> str:
    decimals = record.get("decimals")
    return f"{value:.{decimals}f}" if decimals else " ".join(str(value).split())
