"""Baskets from a file with one to a line, one item to a row, or a column for each item."""

import re
from sys import intern
from typing import Any

import numpy as np

from helpers.files.cells import BLANKS, marks, named, number
from helpers.files.sheet import Sheet

NO = {"0", "0.0", "false", "f", "no", "n", "nein", "falsch", "faux", "non", "否"}
NO |= {blank.lower() for blank in BLANKS}
FLAGS = NO | {"1", "1.0", "true", "t", "yes", "y", "x", "ja", "wahr", "vrai", "oui", "是", "✓"}
Rows = list[list[str]]


def read_baskets(path: Any, basket: Any = (), item: Any = None, **options: Any) -> Rows:
    """A list of baskets. `layout=` ("lines", "long" or "one-hot") overrules the guess."""
    layout, keys = options.pop("layout", item and "long"), np.ravel(basket or []).tolist()
    rows = [*(sheet := Sheet(path, **options)).lines.values()]
    top = int(np.argmax([sum(map(bool, row[1:])) for row in rows[:10]]))  # a header is the widest
    read = {"lines": _lines, "one-hot": _one_hot}.get(layout := layout or _layout(rows, top, keys))
    found = [*read(sheet, rows, top, keys)] if read else _long(sheet, rows, keys, item)
    if all(len(items) < 2 for items in found) and not (item and keys):  # a basket in one cell?
        cells = (re.split(r"[;|，、]|,(?!\d+ ?%)", "".join(items)) for items in found)
        found = [[part.strip("[]{}'\" ") for part in parts] for parts in cells]
    kept = [[*filter(None, dict.fromkeys(items))] for items in found if any(items)]
    sheet.notes["repeats merged"] = sum(len(b) - b.count("") for b in found) - sum(map(len, kept))
    sheet.notes["empty baskets left out"] = len(found) - len(kept)
    sheet.report(f"{len(kept):,} baskets of {len(set().union(*kept)):,} items ({layout})")
    return kept


def _numbered(cells: list[str], rows: Rows) -> list[int]:
    """Where these cells run like `Item 1`, `Item 2`, if no item in the rows is of that form."""
    forms = {n: re.sub(r"\d+$", "#", cell) for n, cell in enumerate(cells) if cell[-1:].isdigit()}
    others, kinds = {re.sub(r"\d+$", "#", c) for row in rows for c in row[1:]}, {*forms.values()}
    fits = len(kinds) == 1 < len(forms) >= len(cells) / 2 and any(others) and not kinds & others
    return [*forms] if fits else []


def _layout(rows: Rows, top: int, keys: list[str]) -> str:
    head, body, first = rows[top], rows[top + 1 :], [row[0] for row in rows[top:]]
    names, rest = {*map(str.lower, head)} - {""}, [c.lower() for r in body for c in r[1:] if c]
    flags, padded = 2 * sum(cell in FLAGS for cell in rest) > len(rest), _numbered(head, body)
    gaps = 4 * sum(cell in ("", "0") for row in body for cell in row[1:]) > len(rest) > 0
    counts = gaps and all(map(marks, rest)) and not any(map(marks, names)) and not padded
    numeric = [all(map(marks, column)) for column in zip(*body, strict=False)]
    narrow = len(body) > 3 and {sum(map(bool, row)) for row in body} in ({2}, {3}, {4})
    keyed = _numbered(first, body) or narrow and (all(numeric) or {*first}.isdisjoint(rest))
    table = any(numeric[1:]) and not all(map(marks, names)) or keyed and len({*first}) < len(first)
    listed = named(head, "product") and len(names) > 1
    if (flags or counts) and not listed and (names <= FLAGS or names.isdisjoint(rest)):
        return "one-hot"
    return "long" if (listed or keys or table) and not padded else "lines"


def _lines(sheet: Sheet, rows: Rows, top: int, keys: list[str]) -> Any:
    title = not any(rows[0][1:]) and sum(rows[0][0] in row for row in rows) == 1
    skip = title * int(min(np.flatnonzero(np.diff([*sheet.lines][:6]) > 1) + 1, default=0))
    skip = skip or sum(row[0].startswith(("# ", "sep=")) for row in rows[:top])
    skip += bool(named(rows[skip], "product")) if sheet.header is None else sheet.header
    ids = _numbered([*{row[0] for row in rows[skip:]}], rows[skip:])
    items: Any = slice(int(len(ids) == len(rows) - skip), None)
    if sheet.header is not False and (padded := _numbered(rows[top], rows[top + 1 :])):
        skip, items = top + 1, slice(padded[0], padded[-1] + 1)
    sheet.notes |= {"lines above the baskets": skip, "columns before the items": items.start}
    for line, row in sheet.rows(skip):
        if "\n" in "".join(row):
            raise ValueError(f'Line {line} has a quote (") that is not closed on that line.')
        yield [intern(cell) for cell in row[items] if cell not in BLANKS]


def _one_hot(sheet: Sheet, rows: Rows, top: int, keys: list[str]) -> Any:
    if {*map(str.lower, head := rows[top])} <= FLAGS:
        head, top = [f"column {n + 1}" for n in range(len(head))], -1
    labelled = len({row[0].lower() for row in rows[top + 2 :]} - FLAGS) == len(rows) - top - 2 > 1
    ids = [name for role in ("basket", "shopper", "time", "row id") for name in named(head, role)]
    ids += keys + head[:labelled]
    sheet.notes[f"taken for ids: {sorted({*ids})}"] = bool(ids)
    for line, row in sheet.rows(top + 1):
        ticks = {n: v for n, c in zip(head, row, strict=False) if (v := c.lower()) not in NO}
        if odd := [n for n, c in ticks.items() if not (c in FLAGS or n in ids or marks(c))]:
            raise ValueError(f"Line {line} has no yes or no in {odd[0]!r}. List that in basket=.")
        yield [n for n, c in ticks.items() if n not in ids and (c in FLAGS or number(c) > 0)]


def _long(sheet: Sheet, rows: Rows, keys: list[str], item: Any) -> Rows:
    sheet.find_header("product")
    sheet.load(names := sheet.names)
    item, who, two = sheet.column("item", item, "product"), named(names, "shopper"), len(names) == 2
    item = item or (names[1] if two and marks(rows[-1][0]) else "")
    by = [sheet.column("basket", key) for key in keys] or named(names, "basket")
    context, other = who + named(names, "time"), [name for name in names if name != item and two]
    if not (by := by or who and context or named(names, "row id") or other) or not item:
        raise ValueError(f"Pass basket= and item= from {names[:30]}, or layout='lines'.")
    table = sheet.cells.assign(**{name: sheet.ids(name) for name in [item, *by]})
    for name in named(names, "quantity"):
        table = sheet.without(table, sheet.numbers(name)[table.index] <= 0, "returns")
    table = sheet.without(table, table[[item, *by]].isna().any(axis=1), "rows with a blank")
    groups = table.groupby(by, sort=False, observed=True)
    if not keys and len(table.drop_duplicates(by + context)) > 1.1 * groups.ngroups:
        raise ValueError(f"Is a basket {by} or {by + context}? Pass one of them as basket=.")
    sheet.notes[f"{item!r} by {' and '.join(map(repr, by))}"] = True
    items = table[item].astype("category").cat.rename_categories(str).to_numpy(object)
    return [items[at].tolist() for at in sorted(groups.indices.values(), key=lambda at: at[0])]
