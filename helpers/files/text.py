"""From a text file or a workbook to delimited UTF-8, and from that to columns."""

import csv
import io
import os
import re
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path
from typing import Any
from unicodedata import normalize

import numpy as np
import openpyxl
import pandas as pd
from charset_normalizer import from_bytes

from helpers.progress import progress

ENCODINGS = ["ascii", "utf_8", "utf_16", "cp1252", "gb18030"]
SEPARATORS = ["::", "\t", ";", ",", "|", "，", "、"]  # a tie goes to the earlier one
BLOCK = 2**22  # bytes parsed at a time
GUARD = "\1"  # put before 007 or +7, so that pandas cannot take it for 7


def read_text(path: Path, encoding: str, sheet: str) -> tuple[bytes, str]:
    """The file as UTF-8 with plain line ends and spaces, and its encoding or sheet."""
    data = path.read_bytes()
    if data.startswith(b"PK") and b"xl/workbook" in data:
        data, origin = _sheet_as_csv(data, sheet)
        encoding = "utf_8"
    else:
        origin = encoding = encoding or _encoding(data)
    if encoding != "ascii":
        text = normalize("NFC", data.decode(encoding))
        data = text.lstrip("\ufeff").replace("\xa0", " ").encode()
    if b"\0" in data:
        raise ValueError("This is not text. Save it as .xlsx or CSV, or pass encoding=.")
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data, origin


def _encoding(data: bytes) -> str:
    # Names and numbers are not prose, so a likeness to some language is given no say.
    matches = from_bytes(data, steps=2, cp_isolation=ENCODINGS, language_threshold=1)
    found = [match.encoding for match in matches]
    if not found or "utf_8" in found[1:]:
        raise ValueError("Unclear encoding. Save it as .xlsx, or pass, say, encoding='utf-8'.")
    return found[0].replace("_", "-")


def _sheet_as_csv(data: bytes, chosen: str) -> tuple[bytes, str]:
    book, found = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True), []
    for sheet in (sheet for sheet in book if chosen in ("", sheet.title)):
        sheet.reset_dimensions()  # some programs record a wrong size
        rows = ([*map(_unmistakable, row)] for row in progress(sheet.values, "Reading"))
        csv.writer(text := io.StringIO()).writerows(rows)
        if re.search(r"\w", text.getvalue()):
            found.append((text.getvalue().encode(), f"sheet {sheet.title!r}"))
    if len(found) != 1:
        raise ValueError(f"Pass sheet= to choose one sheet with data from {book.sheetnames}.")
    return found[0]


def _unmistakable(value: Any) -> Any:
    """A typed 1.234 as 1.2340, which no one takes for a thousand."""
    return f"{value}0" if isinstance(value, float) and f"{value}"[-4:-3] == "." else value


def separator(lines: list[str]) -> str:
    """The mark that parts the most lines, most evenly. Spaces are the last resort."""
    lines = [re.sub(r'"[^"]*"', "x", line).strip(" ") for line in lines if line]
    counts = [np.bincount([0, *(line.count(sep) for line in lines)])[1:] for sep in SEPARATORS]
    fit = [count.sum() + count.max(initial=0) for count in counts]
    numeric = sum(bool(re.fullmatch(r"(-?[\d.,]*\d +){2}-?\d[^;]*", line)) for line in lines)
    if 2 * numeric > len(lines) or sum(" " in line for line in lines[1:]) > 4 * max(fit):
        return " "
    return SEPARATORS[np.argmax(fit)] if max(fit) else ","


def parse(data: bytes, sep: str, skip: int, **options: Any) -> pd.DataFrame:
    """`pandas.read_csv` with a row for every line, in blocks: on all cores, and stoppable."""
    ends = [data.find(b"\n", at) + 1 for at in range(BLOCK, data.rfind(b"\n", 0, -1), BLOCK)]
    if b'"' in data:  # never cut inside a quoted cell
        quotes = np.cumsum([data.count(b'"', *span) for span in pairwise([0, *ends])])
        ends = [end for end, seen in zip(ends, quotes, strict=True) if seen % 2 == 0]
    options |= {"skipinitialspace": b" " in data, "skip_blank_lines": False, "low_memory": False}

    def parse_block(span: tuple[int, int]) -> pd.DataFrame:
        block, rows = io.BytesIO(_guarded(data[slice(*span)], sep)), 0 if span[0] else skip
        return pd.read_csv(block, sep=sep, skiprows=rows, keep_default_na=False, **options)

    spans = list(pairwise(sorted({0, *ends, len(data)})))
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as pool:
        return pd.concat(progress(pool.map(parse_block, spans), "Reading", len(spans)))


def _guarded(block: bytes, sep: str) -> bytes:
    codes = np.frombuffer(b"\n" + block + b"\n", np.uint8)
    before, this, after = codes[:-2], codes[1:-1], codes[2:]
    opens_cell = (before <= ord('"')) | (before == ord(sep))  # a line end, space or quote too
    padded = (this == ord("0")) & (after - ord("0") < 10) | (this == ord("+"))
    at = np.flatnonzero(opens_cell & padded)
    return np.insert(this, at, ord(GUARD)).tobytes() if len(at) else block
