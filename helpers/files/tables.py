"""A table in, and a table out."""

import re
from pathlib import Path
from typing import Any

import openpyxl
import pandas as pd

from helpers.files.cells import named
from helpers.files.sheet import INPUTS, Sheet
from helpers.progress import progress


def read_table(path: str | Path, **options: Any) -> pd.DataFrame:
    """A table of numbers and text. Codes such as `007` stay text, and blank cells are NaN."""
    (sheet := Sheet(path, **options)).find_header()
    sheet.load(ids := [n for n in sheet.names if named(re.split("[ _]|(?=I[dD])", n)[-1:], "id")])
    for name, cells in progress(sheet.cells.items(), "Reading columns", len(sheet.names)):
        code = name in ids or cells.dtype.kind == "O" and cells.str.match(r"0\d+$|\d{16,}$").any()
        sheet.cells[name] = (sheet.ids(name) if code else sheet.numbers(name, False)).to_numpy()
    sheet.notes["blank cells"] = sheet.cells.isna().sum().sum()
    sheet.report("{:,} rows of {:,} columns".format(*sheet.cells.shape))
    return sheet.cells.reset_index(drop=True)


def save_table(table: Any, path: str | Path, sep: str = ",") -> None:
    """Write .xlsx or CSV for Excel, with no formulas. `sep=";"` also gives decimal commas."""
    table, kind = pd.DataFrame(table), (path := Path(path).expanduser().resolve()).suffix.lower()
    if path in INPUTS or kind not in (".csv", ".xlsx") or kind == ".xlsx" and len(table) >= 2**20:
        raise ValueError("Name a .csv (or, up to a million rows, .xlsx) file that is not an input.")
    table = table.reset_index(allow_duplicates=True) if any(table.index.names) else table
    if kind == ".xlsx":
        sheet = (book := openpyxl.Workbook(write_only=True)).create_sheet()
        for row in progress([table.columns, *table.itertuples(index=False)], "Saving"):
            sheet.append([_for_excel(value, sheet) for value in row])
        return book.save(path)
    form = {"sep": sep, "decimal": "," if sep == ";" else ".", "encoding": "utf-8-sig"}
    for n in progress(range(0, len(table) or 1, 5000), "Saving"):
        part = table.iloc[n : n + 5000].map(_for_csv).rename(columns=_for_csv)
        part.to_csv(path, index=False, header=not n, mode="a" if n else "w", **form)


def _for_csv(value: Any, guard: str = "'") -> Any:
    """CSV has no types, so only a leading apostrophe keeps Excel from running `=1+1`."""
    value = ", ".join(sorted(map(str, value))) if isinstance(value, frozenset | list) else value
    return re.sub(r"^(?=\s*[-=+@])", guard, value) if isinstance(value, str) else value


def _for_excel(value: Any, sheet: Any) -> Any:
    if pd.isna(value := _for_csv(value, "")) or pd.api.types.is_number(value) and abs(value) < 1e15:
        return None if pd.isna(value) else value  # Excel would round a longer number
    cell = openpyxl.cell.WriteOnlyCell(sheet, re.sub(r"[\0-\x08\v\f\x0e-\x1f]", "", str(value)))
    cell.data_type, cell.quotePrefix = "s", True
    return cell
