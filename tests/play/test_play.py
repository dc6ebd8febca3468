"""The lessons, used as a curious reader uses them."""

import ast
import os
import random
import re
from contextlib import contextmanager
from pathlib import Path

import nbformat
import pytest
from nbclient.exceptions import CellExecutionError

from execute import client_for, kernel_environment, tidy
from helpers import exercises

ROOT = Path(__file__).parents[2]
CHOSEN = [ROOT / name for name in os.environ.get("NOTEBOOKS", "").split()]
LESSONS = CHOSEN or sorted(ROOT.glob("notebooks/*.ipynb"))[:-1]
NAMED_VALUE = re.compile(r"^(?P<name>[A-Z][A-Z0-9_]*) = .*  # try: (?P<others>.*)$", re.MULTILINE)
SECONDS_PER_CELL = 120
SLIPS = ["-1", "0", "2.5", "10**12", "float('nan')", "'3'", "None", "[]", "[0, 'a']", "(3, 4)"]

each_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)


def read(path):
    return nbformat.read(path, as_version=4)


def code_cells(notebook):
    return {n: cell for n, cell in enumerate(notebook.cells) if cell.cell_type == "code"}


@contextmanager
def kernel_for(notebook, path, strict):
    """A function that runs cell n and gives all that it shows. An error or a warning fails."""
    client = client_for(notebook, path.parent)
    client.timeout = SECONDS_PER_CELL

    def run(n):
        outputs = tidy(client.execute_cell(notebook.cells[n], n).outputs)
        assert [output.text for output in outputs if output.get("name") == "stderr"] == [], n
        return [output.get("text") or dict(output.data) for output in outputs]

    with client.setup_kernel(env=kernel_environment() | {"HELPERS_STRICT": "1" * strict}):
        yield run


def paste_worked_answers(notebook):
    answered = []
    for n, cell in code_cells(notebook).items():
        first_line = cell.source.partition("\n")[0]
        if first_line.startswith("%%exercise"):
            cell.source = f"{first_line}\n{exercises.find(first_line.split()[1]).worked_answer}"
            answered.append(n)
    return answered


@each_lesson
def test_worked_answers_pass_and_any_cell_can_be_run_again(path):
    notebook = read(path)
    answered = paste_worked_answers(notebook)
    with kernel_for(notebook, path, strict=True) as run:
        first = {n: run(n) for n in code_cells(notebook)}
        for n in answered:
            assert first[n][-1]["text/plain"].startswith("✓"), f"cell {n}"
        for n in random.Random(0).sample(list(first), len(first)):
            assert run(n) == first[n], f"cell {n} shows something else the second time"


@each_lesson
@pytest.mark.parametrize("which", [0, -1], ids=["first", "last"])
def test_the_named_values_can_be_changed(path, which):
    """`RATE = 0.01  # try: 0.001, 0.03` invites the reader, and tells us what to try."""

    def changed(match):
        others = ast.parse(f"[{match['others']}]", mode="eval").body.elts
        return f"{match['name']} = {ast.unparse(others[which])}"

    notebook = read(path)
    cells = code_cells(notebook)
    edited = [n for n, cell in cells.items() if NAMED_VALUE.search(cell.source)]
    if not edited:
        pytest.skip("this lesson names no value to change")
    for n in edited:
        cells[n].source = NAMED_VALUE.sub(changed, cells[n].source)
    with kernel_for(notebook, path, strict=False) as run:
        for n in cells:
            run(n)
    played = ROOT / "build" / "play" / f"{path.stem}-{'last' if which else 'first'}.ipynb"
    played.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, played)  # whether its titles and figures still make sense is for you


@each_lesson
def test_a_slip_in_a_named_value_gets_a_sentence(path):
    """The cell that names a value either takes what was typed, or says what to type instead."""
    notebook = read(path)
    tracebacks = []
    with kernel_for(notebook, path, strict=False) as run:
        for n, cell in code_cells(notebook).items():
            source = cell.source
            for match in NAMED_VALUE.finditer(source):
                for slip in SLIPS:
                    typed = f"{match['name']} = {slip}"
                    cell.source = source.replace(match[0], typed)
                    try:
                        run(n)
                    except CellExecutionError as error:
                        if error.ename != "OutOfRange":
                            tracebacks.append(f"{typed}: {error.ename}: {error.evalue}")
            cell.source = source
            run(n)
    assert tracebacks == []
