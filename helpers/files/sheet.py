"""The reader that the three jobs share: it finds the header, and types the columns."""

import csv
import io
import re
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from helpers.files.cells import BLANKS, marks, named, number
from helpers.files.text import GUARD, parse, read_text, separator
from helpers.progress import progress

INPUTS: set[Path] = set()  # the files read so far, which `save_table` will not replace
TOTAL = "(?:grand )?totals?|total général|summe|gesamt(?:ergebnis|summe)?|合计|总计"
TOTALS = rf"(?i)\n\W*(?:{TOTAL})[:\" ]*[,;\t].*\d.*(?:\n[^,;\t\n]*[,;\t]*)*$"  # and notes below
NUMERIC_NAMES = r"0 1 2( \d+)*|(19|20)\d\d( (19|20)\d\d)+"  # as pandas writes them, or years


@dataclass
class Sheet:
    """A file's `rows`. For a table, call `find_header` and `load`, then `ids` and `numbers`."""

    path: str | Path
    sep: str = ""
    encoding: str = ""
    sheet: str = ""
    skip: int = 0
    header: bool | None = None
    decimal: str = ""
    missing: Any = ()

    def __post_init__(self) -> None:
        if not isinstance(self.header, bool | None) or self.decimal not in ("", ".", ","):
            raise ValueError("header is True or False (skip= skips lines); decimal is '.' or ','.")
        INPUTS.add(path := Path(self.path).expanduser().resolve())
        data, origin = read_text(path, self.encoding, self.sheet)
        head, tail = (part.decode(errors="ignore") for part in (data[:50_000], data[-999:]))
        sep = "," if origin.startswith("sheet") else self.sep
        sep = sep or separator(head.split("\n")[self.skip :])
        totals = "".join(re.findall(TOTALS, tail)).encode()
        self.notes: dict[str, Any] = {origin: True, "totals left out": int(bool(totals))}
        self.sep = sep if len(sep.encode()) == 1 else "\x1f"  # the fast parser takes one byte
        self.data = data.removesuffix(totals)
        if sep == " " or sep != self.sep:
            self.data = self.data.replace(sep.replace(" ", "\t").encode(), self.sep.encode())
        self.lines: dict[int, list[str]] = dict(self.rows(0, 1000))
        if not self.lines:
            raise ValueError("The file is empty.")

    def rows(self, start: int, stop: int | None = None) -> Any:
        """The number and the cells of the lines that are not empty, sliced."""
        text = io.TextIOWrapper(io.BytesIO(self.data), "utf-8")
        read = progress(csv.reader(text, delimiter=self.sep, skipinitialspace=True), "Reading")
        rows = ((n, row) for n, raw in enumerate(read, 1) if any(row := [*map(str.strip, raw)]))
        try:
            yield from islice(((n, row) for n, row in rows if n > self.skip), start, stop)
        except csv.Error:
            raise ValueError('A cell opens with a quote (") that is never closed.') from None

    def report(self, what: str) -> None:
        notes = (note if n is True else f"{note}: {n:,}" for note, n in self.notes.items() if n)
        print(f"Read {what}", *notes, sep="; ")

    def without(self, table: pd.DataFrame, unwanted: Any, what: str) -> pd.DataFrame:
        self.notes[f"{what} left out"] = unwanted.sum()
        return table[~unwanted]

    def find_header(self, *roles: str) -> None:
        """Set `names` and `start`. A row that names each role wins; else the first full one."""
        lines, rows = list(self.lines), [*self.lines.values(), []]
        filled, self.width = [sum(map(bool, row)) for row in rows[:-1]], max(map(len, rows))
        top = int(np.argmax(filled >= np.median(filled)))
        while top and any(map(marks, rows[top])) and filled[top - 1] > max(1, filled[top] / 2):
            top -= 1  # a header, or a first row, with a blank in it
        fits = (n for n, row in enumerate(rows[:30]) if roles and all(named(row, r) for r in roles))
        top = next(fits, top)
        if self.header is None:
            self.header = _is_header(rows[top], rows[top + 1 :], lines[top])
        self.notes["lines above the table"] = top
        self.start, self.names = lines[top] + self.header, list[str]()
        for n, name in enumerate(rows[top] if self.header else [""] * self.width, 1):
            self.names.append(f"{name} ({n})" if name in self.names else name or f"column {n}")

    def column(self, argument: str, given: Any, role: str = "") -> str:
        """The column that the reader named, or else the one that fits the role, or else ""."""
        found = [name for name in self.names if name.lower() == str(given).strip().lower()]
        found = named(self.names, role or argument) if given is None else found
        if len(found) > 1 or (given and not found):
            raise ValueError(f"Which column is meant? Pass {argument}= from {self.names[:30]}.")
        return "".join(found)

    def load(self, ids: list[str]) -> None:
        """Set `cells`, by line: numbers where pandas can be trusted, elsewhere text as typed."""
        seen = {*map(marks, set().union(*self.lines.values())), "" if self.sep in ";\t|" else "."}
        self.mark = self.decimal or ("" if {".", ","} <= seen else "".join(seen & {".", ","}))
        table = self._parse(as_text=[])
        if doubtful := [n for n, c in enumerate(self.names) if not self._sound(table[n], c in ids)]:
            table = self._parse(as_text=doubtful)
        for n in table.select_dtypes(exclude="number"):  # as categories, each text is tidied once
            codes, texts = pd.factorize(table[n].to_numpy(object, na_value=""))
            tidy = [str(text).replace(GUARD, "").strip() for text in texts]
            table[n] = pd.Categorical(tidy)[codes]
            self.notes[f"line breaks in column {n + 1}'s quotes"] = "".join(tidy).count("\n")
        has_cell = [c != "" if c.dtype == "category" else c.notna() for _, c in table.items()]
        filled = np.array(has_cell)
        if (too_long := filled[len(self.names) :].any(axis=0)).any():
            raise ValueError(f"Line {table.index[too_long][0]} has too many cells. Is sep= needed?")
        if not filled.any():
            raise ValueError(f"No rows lie below line {self.start - 1}. Is header=False meant?")
        used = {c: n for n, c in enumerate(self.names) if filled[n].any() or c[:7] != "column "}
        self.cells = table[[*used.values()]][filled.any(axis=0)].set_axis([*used], axis=1)

    def _sound(self, cells: pd.Series, is_id: bool) -> bool:
        """Whether the type that pandas guessed has changed nothing."""
        if cells.dtype.kind == "i" or (cells.dtype.kind == "f" and self.mark and not is_id):
            return -1e15 < cells.min() <= cells.max() < 1e15
        return pd.api.types.infer_dtype(cells) == "string" and not cells.hasnans

    def _parse(self, as_text: list[int]) -> pd.DataFrame:
        columns = range(self.width + 1)  # the spare one shows up a row that is too long
        options = {"names": columns, "dtype": dict.fromkeys(as_text, object), "index_col": False}
        options["na_values"] = {n: BLANKS for n in columns if n not in as_text}
        try:
            table = parse(self.data, self.sep, self.start - 1, decimal=self.mark or ".", **options)
        except pd.errors.ParserError:
            line = next((n for n, row in self.rows(0) if len(row) > self.width), None)
            fault = f"Line {line} has too many cells" if line else 'A quote (") is never closed'
            raise ValueError(f"{fault}. Mend it, or check sep=.") from None
        return table.set_axis(range(self.start, self.start + len(table)))

    def ids(self, name: str) -> pd.Series:
        """Ids as typed: integers if that alters none, else text. Blanks are missing values."""
        if (column := self.cells[name]).dtype != "category":
            return column
        cells = column.cat.categories.astype(object)
        if all(re.fullmatch("0|-?[1-9][0-9]{0,14}", c) for c in cells if c not in BLANKS):
            return column.cat.set_categories(cells[~cells.isin(BLANKS)]).cat.rename_categories(int)
        return column.cat.set_categories(cells[~cells.isin(["", "NULL", r"\N", "#N/A"])])

    def numbers(self, name: str, strict: bool = True) -> pd.Series:
        """A column's values. A word among them is refused or, if not `strict`, keeps it text."""
        if (column := self.cells[name]).dtype == "category":
            cells, codes, tried = column.cat.categories, column.cat.codes, self.mark + ".,"
            read = [np.array([number(c, mark) for c in cells]) for mark in self.decimal or tried]
            best = [one for one in read if np.isnan(one).sum() == np.isnan(read).sum(axis=1).min()]
            if (words := (np.isnan(best[0]) & ~cells.isin([*BLANKS, *self.missing]))[codes]).any():
                problem = f"line {column.index[words][0]} has {column[words].iloc[0]!r} in {name!r}"
                if strict:
                    raise ValueError(f"Not a number: {problem}. Mend it, or list it in missing=.")
                self.notes[f"kept as text: {problem}"] = bool(2 * words.sum() <= sum(column != ""))
                return self.ids(name)
            if not self.mark and (unsure := cells[abs(best[0] - best[-1]) > 0]).size:
                raise ValueError(f"{unsure[0]} in {name!r} is ambiguous. Pass decimal='.' or ','.")
            column = pd.Series(best[0][codes], column.index)
        return column.mask(column.isin(self.missing)) if self.missing else column


def _is_header(first: list[str], below: list[list[str]], line: int) -> bool:
    """Yes if it has words above numbers, or only words and its last one does not come again."""
    numbers = [cell for cell in first if marks(cell)]
    words = {a for a, b in zip(first, below[0], strict=False) if marks(b) and not marks(a)} - BLANKS
    recurs = any(row != first and row[-1:] == first[-1:] != [""] for row in below)
    if len(words) > len(numbers) or not (numbers or recurs):
        return True
    if words or not numbers or re.fullmatch(NUMERIC_NAMES, " ".join(numbers)):
        raise ValueError(f"Is line {line} a header? Pass header=True or False.")
    return False
