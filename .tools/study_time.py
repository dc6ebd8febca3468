"""Estimate how long each lesson takes a beginner, and print the minutes for each of its sections.

The rates are assumptions. Their use is to show when a lesson has grown, and where.
"""

import ast
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import nbformat

from article_map import LABEL, LESSONS
from helpers import exercises

WORDS_PER_MINUTE = 150
CODE_LINES_PER_MINUTE = 12
MINUTES_PER_FORMULA = 0.75
MINUTES_PER_FIGURE = 0.75
MINUTES_PER_PRINTOUT = 0.25
MINUTES_PER_EXERCISE = 2
MINUTES_PER_STATEMENT_TO_WRITE = 0.75

SECTION_HEADING = re.compile(r"^(?=## )", re.MULTILINE)
FORMULA = re.compile(r"\$\$.+?\$\$", re.DOTALL)
WORD = re.compile(r"\S*\w\S*")
IMPORT = re.compile(r"^(from \S+ )?import (\([^)]*\)|.*)", re.MULTILINE)


class Section(NamedTuple):
    """The cells from one second-level heading to the next."""

    heading: str
    cells: list[nbformat.NotebookNode]

    @property
    def is_optional(self) -> bool:
        return self.heading.startswith("Optional")

    @property
    def minutes(self) -> float:
        return sum(map(cell_minutes, self.cells))


def sections(lesson: Path) -> list[Section]:
    found = [Section("(the opening)", [])]
    for cell in _cut_at_headings(nbformat.read(lesson, as_version=4).cells):
        if cell.cell_type == "markdown" and cell.source.startswith("## "):
            first_line = cell.source.partition("\n")[0]
            found.append(Section(first_line.removeprefix("## "), []))
        found[-1].cells.append(cell)
    return found


def main_minutes(lesson: Path) -> float:
    return sum(section.minutes for section in sections(lesson) if not section.is_optional)


def cell_minutes(cell: nbformat.NotebookNode) -> float:
    tags = cell.metadata.get("tags", [])
    if "setup" in tags or "links" in tags:
        return 0
    if "exercise" in tags:
        return _exercise_minutes(cell.source)
    if cell.cell_type == "markdown":
        return _prose_minutes(cell.source)
    reading = 0 if "hide-input" in tags else _code_minutes(cell.source)
    return reading + sum(map(_output_minutes, cell.outputs))


def _cut_at_headings(cells: list[nbformat.NotebookNode]) -> Iterator[nbformat.NotebookNode]:
    for cell in cells:
        if cell.cell_type != "markdown":
            yield cell
            continue
        for text in SECTION_HEADING.split(cell.source):
            yield nbformat.v4.new_markdown_cell(text, metadata=cell.metadata)


def _prose_minutes(text: str) -> float:
    prose, n_formulas = FORMULA.subn("", text)
    return len(WORD.findall(prose)) / WORDS_PER_MINUTE + n_formulas * MINUTES_PER_FORMULA


def _code_minutes(code: str) -> float:
    statements = LABEL.sub("", IMPORT.sub("", code))
    lines = [line for line in statements.splitlines() if line.strip()]
    return len(lines) / CODE_LINES_PER_MINUTE


def _exercise_minutes(source: str) -> float:
    """The reader writes the worked answer's statements, less those that the cell gives them."""
    magic, _, given = source.partition("\n")
    answer = exercises.find(magic.split()[1]).worked_answer
    to_write = max(_n_statements(answer) - _n_statements(given), given.count("..."))
    return MINUTES_PER_EXERCISE + to_write * MINUTES_PER_STATEMENT_TO_WRITE


def _n_statements(code: str) -> int:
    n_statements = sum(isinstance(node, ast.stmt) for node in ast.walk(ast.parse(code)))
    return n_statements - code.count("...")


def _output_minutes(output: nbformat.NotebookNode) -> float:
    """Source that the lesson lays open is read as code. Anything else takes a look."""
    data = output.get("data", {})
    shown = data.get("text/markdown", "")
    if shown.startswith("```python"):
        return _code_minutes(shown.removeprefix("```python").removesuffix("```"))
    return MINUTES_PER_FIGURE if "image/png" in data else MINUTES_PER_PRINTOUT


if __name__ == "__main__":
    for path in [Path(name) for name in sys.argv[1:]] or LESSONS:
        print(f"{path.stem}: {main_minutes(path):.0f} minutes, without its optional parts")
        for part in sections(path):
            print(f"  {part.minutes:4.1f}  {part.heading}")
