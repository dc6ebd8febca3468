"""The shared reader: from a text file or a workbook to rows, then to ids and numbers."""

import csv
import io
import re
from itertools import islice
from pathlib import Path
from typing import Any
from unicodedata import normalize

import numpy as np
import openpyxl
import pandas as pd
from charset_normalizer import from_bytes

from helpers.progress import progress

INPUTS: set[Path] = set()  # the files read so far, which `save_table` will not replace
BLANKS = {"", "-", "?", "NA", "N/A", "n/a", "nan", "NaN", "NULL", "null", r"\N", "#N/A", "#DIV/0!"}
NUMBER = r"[-+]?((\d+|[1-9]\d{0,2}([%s' ]\d{3})+)([%s]\d*)?|[%s]\d+)([eE][-+]?\d\d?)?"
ID, LABEL = "(id|no|nr|number|nummer|code|编号|卡?号|编码)", "(name|title|description|名|名称)"
USER = "(user|customer|cust|client|member|reviewer|reader|kunden?|(be)?nutzer|用户|客户|顾客|会员)"
ITEM = "(items?|products?|goods|articles?|artikel|produkte?|sku|商品|产品|物品)"
TOTAL = r"(?i)\n\W*(?:grand total|totals?|summe|gesamt|合计|总计)[:\" ]*[,;\t].*\d.*\W*$"
TIME = ".*(date|time|timestamp|datum|zeit|日期|时间|时间戳)|(rated|created)at|ts|day"


def number(cell: str, decimal: str = ".") -> float:
    cell = re.sub("^(-?)[$€£¥] ?| ?[$€£¥%]$", r"\1", normalize("NFKC", cell).replace("−", "-"))
    fits = re.fullmatch(NUMBER % ("," if decimal == "." else ".", decimal, decimal), cell)
    return float(re.sub(rf"[^-+eE\d{decimal}]", "", cell).replace(",", ".")) if fits else np.nan


def marks(cell: str) -> str:
    """The decimal marks under which a cell is a number: none for a word, both for `1.234`."""
    return "".join(mark for mark in ".," if not np.isnan(number(cell, mark)))


def named(names: list[str], *patterns: str) -> list[str]:
    """The names that fit the first pattern that any fits, whatever their case and punctuation."""
    bare = {name: re.sub(r"\(.*\)|:.*|[\W_]", "", name.lower()) for name in names}
    return next(filter(None, ([n for n in bare if re.fullmatch(p, bare[n])] for p in patterns)), [])


class Sheet:
    """A file's `rows`. For a table, call `find_header` and `load`, then `ids` and `numbers`."""

    def __init__(
        self, path: Any, sep: str = "", encoding: str = "", sheet: str = "", skip: int = 0,
        header: Any = None, decimal: str = "", missing: Any = (),
    ) -> None:  # fmt: skip
        if not isinstance(header, bool | None) or decimal not in ("", ".", ","):
            raise ValueError("header is True or False (skip= skips lines); decimal is '.' or ','.")
        self.skip, self.header, self.decimal, self.missing = skip, header, decimal, missing
        INPUTS.add(path := Path(path).expanduser().resolve())
        if (data := path.read_bytes()).startswith(b"PK") and b"xl/workbook" in data:
            (origin, text), sep = self._workbook(data, sheet), ","
        else:
            tried = encoding.removesuffix("-sig") or "ascii utf_8 utf_16 cp1252 gb18030"
            match = from_bytes(data, cp_isolation=tried.split(), threshold=1).best()
            if match is None or "\0" in (text := str(match)):
                raise ValueError("This is not text. Save it as .xlsx or CSV, or pass encoding=.")
            origin = match.encoding.replace("_", "-")
        text = normalize("NFC", text).replace("\xa0", " ")
        text = text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
        sep = sep or _separator(text[:50_000].split("\n")[skip:])
        self.sep, typed = sep if len(sep.encode()) == 1 else "\x1f", "\t" if sep == " " else sep
        self.notes = {origin: True, "totals left out": len(total := re.findall(TOTAL, text[-999:]))}
        self.data = text.removesuffix("".join(total)).replace(typed, self.sep).encode()
        self.lines: dict[int, list[str]] = dict(self.rows(0, 1000))
        if not self.lines:
            raise ValueError("The file is empty.")

    def _workbook(self, data: bytes, chosen: str) -> tuple[str, str]:
        book, found = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True), []
        for sheet in (sheet for sheet in book if chosen in ("", sheet.title)):
            sheet.reset_dimensions()  # some programs record a wrong size
            csv.writer(out := io.StringIO()).writerows(progress(sheet.values, "Reading"))
            found.append((f"sheet {sheet.title!r}", out.getvalue()))
        if len(found := [(name, text) for name, text in found if re.search(r"\w", text)]) != 1:
            raise ValueError(f"Pass sheet= to choose one sheet with data from {book.sheetnames}.")
        return found[0]

    def rows(self, start: int, stop: int | None = None) -> Any:
        """The number and the cells of the lines that are not empty, sliced."""
        text = io.TextIOWrapper(io.BytesIO(self.data), "utf-8")
        read = progress(csv.reader(text, delimiter=self.sep, skipinitialspace=True), "Reading")
        rows = ((n, row) for n, raw in enumerate(read, 1) if any(row := [*map(str.strip, raw)]))
        try:
            yield from islice((found for found in rows if found[0] > self.skip), start, stop)
        except csv.Error:
            raise ValueError('A cell opens with a quote (") that is never closed.') from None

    def report(self, what: str) -> None:
        notes = (note if n is True else f"{note}: {n:,}" for note, n in self.notes.items() if n)
        print(f"Read {what}", *notes, sep="; ")

    def without(self, table: pd.DataFrame, unwanted: Any, what: str) -> pd.DataFrame:
        self.notes[f"{what} left out"] = unwanted.sum()
        return table[~unwanted]

    def find_header(self, *known: str) -> None:
        """Set `names` and `start`. A row with a name for each of the `known` patterns wins."""
        lines, rows = list(self.lines), [*self.lines.values(), []]
        filled, self.width = [sum(map(bool, row)) for row in rows[:-1]], max(map(len, rows))
        top = int(np.argmax(filled >= np.median(filled)))
        while top and any(map(marks, rows[top])) and filled[top - 1] > max(1, filled[top] / 2):
            top -= 1  # a header, or a first row, with a blank in it
        fits = (n for n, row in enumerate(rows[:30]) if known and all(named(row, k) for k in known))
        numbers = [*filter(marks, first := rows[top := next(fits, top)])]
        words = {a for a, b in zip(first, rows[top + 1], strict=False) if marks(b) and not marks(a)}
        labels = re.fullmatch(r"0 1 2( \d+)*|(19|20)\d\d( (19|20)\d\d)+", " ".join(numbers))
        recurs = any(row != first and row[-1:] == first[-1:] != [""] for row in rows[top:])
        if self.header is None:
            self.header = len(words - BLANKS) > len(numbers) or not (numbers or recurs)
            if not self.header and (words - BLANKS or labels or not numbers):
                raise ValueError(f"Is line {lines[top]} a header? Pass header=True or False.")
        self.notes["lines above the table"] = top
        self.start, self.names = lines[top] + self.header, list[str]()
        for n, name in enumerate(first if self.header else [""] * self.width, 1):
            self.names.append(f"{name} ({n})" if name in self.names else name or f"column {n}")

    def column(self, role: str, given: Any, *patterns: str) -> str:
        found = [name for name in self.names if name.lower() == str(given).strip().lower()]
        found = named(self.names, *patterns) if given is None else found
        if len(found) > 1 or given and not found:
            raise ValueError(f"Which column is the {role}? Pass {role}= from {self.names[:30]}.")
        return "".join(found)

    def load(self, ids: list[str]) -> None:
        """Set `cells`, by line: numbers where pandas can be trusted, elsewhere text as typed."""
        seen = {*map(marks, set().union(*self.lines.values())), "" if self.sep in ";\t|" else "."}
        self.mark = self.decimal or ("" if {".", ","} <= seen else "".join(seen & {".", ","}))
        codes, at = np.frombuffer(self.data, "u1"), [np.arange(self.data[:1] in b"0+", dtype=int)]
        for n, c in ((n, codes[n : n + 99_002]) for n in range(0, len(codes), 99_000)):
            odd = (c[1:-1] == ord("0")) & (c[2:] - ord("0") < 10) | (c[1:-1] == ord("+"))
            at += [n + 1 + np.flatnonzero(odd & ((c <= ord('"')) | (c == ord(self.sep)))[:-2])]
        if (starts := np.concatenate(at)).size:  # byte 1 before 007 or +7 keeps it from being 7
            self.data = np.insert(codes, starts, 1).tobytes()
        table, text = self._parse([]), []
        for (n, c), name in zip(table.items(), self.names, strict=False):
            plain = c.dtype.kind == "i" or c.dtype.kind == "f" and self.mark and name not in ids
            words = pd.api.types.infer_dtype(c) == "string" and not c.hasnans
            text += [] if words or plain and -1e15 < c.min() <= c.max() < 1e15 else [n]
        for n in (table := self._parse(text) if text else table).select_dtypes(exclude="number"):
            which, cells = pd.factorize(table[n].to_numpy(object, na_value=""))
            table[n] = pd.Categorical([str(c).replace("\1", "").strip() for c in cells])[which]
        filled = np.array([cells.notna() & (cells != "") for _, cells in table.items()])
        if (extra := filled[len(self.names) :].any(axis=0)).any():
            raise ValueError(f"Line {table.index[extra][0]} has too many cells. Is sep= needed?")
        if not filled.any():
            raise ValueError(f"No rows lie below line {self.start - 1}. Is header=False meant?")
        used = {c: n for n, c in enumerate(self.names) if filled[n].any() or c[:7] != "column "}
        self.cells = table[[*used.values()]][filled.any(axis=0)].set_axis([*used], axis=1)

    def _parse(self, text: list[Any]) -> pd.DataFrame:
        columns = range(self.width + 1)  # the spare one shows up a row that is too long
        options = {"sep": self.sep, "decimal": self.mark or ".", "skipinitialspace": True}
        options |= {"names": columns, "dtype": dict.fromkeys(text, object), "low_memory": False}
        options |= {"skiprows": self.start - 1, "skip_blank_lines": False, "keep_default_na": False}
        options |= {"na_values": {n: BLANKS for n in columns if n not in text}}
        parts = pd.read_csv(io.BytesIO(self.data), chunksize=10**6 // self.width, **options)
        return pd.concat(p.set_axis(p.index + self.start) for p in progress(parts, "Reading"))

    def ids(self, name: str) -> pd.Series:
        """Ids as typed: integers if that alters none, else text. Blanks are missing values."""
        if (column := self.cells[name]).dtype != "category":
            return column
        cells = column.cat.categories.astype(object)
        self.notes[f"cells of several lines in {name!r}"] = sum("\n" in cell for cell in cells)
        if all(re.fullmatch("0|-?[1-9][0-9]{0,14}", c) for c in cells if c not in BLANKS):
            return column.cat.set_categories(cells[~cells.isin(BLANKS)]).cat.rename_categories(int)
        return column.cat.set_categories(cells[cells != ""])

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


def _separator(lines: list[str]) -> str:
    """The mark that parts the most lines, most evenly. Spaces are the last resort."""
    seps = ["::", "\t", ";", ",", "|", "，", "、"]  # a tie goes to the earlier one
    lines = [re.sub(r'"[^"]*"', "x", line).strip(" ") for line in lines if line]
    counts = [np.bincount([0, *(line.count(sep) for line in lines)])[1:] for sep in seps]
    fit = [count.sum() + count.max(initial=0) for count in counts]
    numeric = sum(bool(re.fullmatch(r"(-?[\d.,]*\d +){2}-?\d[^;]*", line)) for line in lines)
    spaced = 2 * numeric > len(lines) or sum(" " in line for line in lines[1:]) > 4 * max(fit)
    return " " if spaced else seps[np.argmax(fit)] if max(fit) else ","
