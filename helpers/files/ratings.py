"""Who rated what, from a file with a row for each rating."""

from typing import Any

import numpy as np
import pandas as pd

from helpers.files.sheet import Sheet

ROLES = "user", "item", "rating", "timestamp"
DATE = r"^(\d\d?)\D(\d\d?)\D(\d{4})"


def read_ratings(path: Any, **options: Any) -> pd.DataFrame:
    """Each pair's latest rating. `user=`, `item=`, `rating=` and `timestamp=` name columns."""
    given = {role: options.pop(role, None) for role in ROLES}
    sheet = Sheet(path, **options)
    sheet.find_header("user", "item")
    roles = {role: sheet.column(role, given[role]) for role in ROLES}
    sheet.load([name for name in sheet.names[:2] + [*roles.values()] if name != roles["rating"]])
    spare = [name for name in sheet.cells if name not in roles.values()]
    wanted = [role for role in ROLES if not roles[role] and given[role] is None]
    sizes = sheet.cells[:99].astype(str).apply(pd.to_numeric, errors="coerce").max().tolist()
    usual = len(sizes) in (3, 4) and not (sizes[2] > 100 or any(size < 1e3 for size in sizes[3:]))
    if len(spare) == len({*wanted} - {"timestamp"}) == 1 if sheet.header else usual:
        roles, spare = roles | dict(zip(wanted, spare, strict=False)), []
    if not (roles["user"] and roles["item"]) or spare and "rating" in wanted:
        raise ValueError(f"Pass user=, item= and rating= (False if none) from {sheet.names[:30]}.")
    read = {r: (sheet.numbers if r == "rating" else sheet.ids)(n) for r, n in roles.items() if n}
    table = pd.DataFrame({"user": 0, "item": 0, "rating": 1.0} | read, copy=False)
    table = sheet.without(table, table.iloc[:, :3].isna().any(axis=1), "rows with a blank")
    pairs = pd.factorize(table["user"])[0] * len(table) + pd.factorize(table["item"])[0]
    table = pd.DataFrame({role: np.asarray(column) for role, column in table.items()}, copy=False)
    if ((keys := np.sort(pairs))[1:] == keys[:-1]).any():
        table = sheet.without(table, _superseded(table, pd.Series(pairs)), "earlier repeats")
    scale = f"{len(table):,} ratings from {table.rating.min():g} to {table.rating.max():g}"
    sheet.report(f"{scale} ({', '.join(filter(None, roles.values()))})")
    return table.astype({"rating": float}).reset_index(drop=True)


def _superseded(table: pd.DataFrame, pairs: pd.Series) -> np.ndarray:
    """The rows that are not the latest of their pair, whichever way 01/02/2024 is read."""
    readings = [times := table.get("timestamp", pairs)[pairs.duplicated(keep=False)]]
    if times.dtype.kind == "O":
        iso = [times.str.replace(DATE, to, regex=True) for to in (r"\3-\2-\1", r"\3-\1-\2")]
        dates = [pd.to_datetime(text, format="ISO8601", errors="coerce", utc=True) for text in iso]
        readings = [found for found in dates if found.count() == times.count()]
    last = [t.rank(method="first", na_option="top").groupby(pairs).idxmax() for t in readings]
    if not last or not last[0].equals(last[-1]):
        raise ValueError("To order repeats, write 2024-01-31 13:00, or pass timestamp=False.")
    return table.index.isin(times.index.difference(last[0]))
