"""Make a notebook fit for a reader who has no kernel."""

import re
from pathlib import Path

from bs4 import BeautifulSoup
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_output
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

import article_map

FOLDED_TITLE = re.compile(r"^# @title (.+)\n", re.MULTILINE)
EMPTY_SLIDER = re.compile(r"A slider for .+\. Run this cell to use it\.")
NOT_RUN = "*This page shows the outputs stored in the notebook: it was not run for this book.*"
YOUR_TURN = (
    "✎ Your turn: work out what goes in place of each <code>...</code>, then unfold the answer. "
    "In the notebook, this cell checks your code."
)
NO_FRAMES = "The notebook has a slider here. A book built by <code>make run</code> has it too."
NO_FORM = (
    "The notebook has a form here, in which you rate films and get a list of your own. "
    "It needs Python, so open this lesson as a notebook to use it."
)


def adapt(notebook: NotebookNode, path: Path, is_run: bool) -> None:
    cells = []
    for cell in notebook.cells:
        tags = cell.metadata.get("tags", [])
        if cell.cell_type == "code":
            cells += targets(cell, path)
            fold(cell)
            keep_alt_texts(cell)
            explain_what_needs_a_kernel(cell)
        if "exercise" in tags:
            set_exercise(cell)
        if "links" in tags and not is_run:
            cell.source += f"\n\n{NOT_RUN}"
        cells.append(cell)
    notebook.cells = cells


def targets(cell: NotebookNode, path: Path) -> list[NotebookNode]:
    """What goes before a cell so that the map of the articles can link to it."""
    if not article_map.LABEL.search(cell.source):
        return []
    return [new_markdown_cell(f"({article_map.cell_anchor(path, cell)})=")]


def fold(cell: NotebookNode) -> None:
    """Fold set-up and drawing code under a line that says what it does."""
    tags = cell.metadata.get("tags", [])
    if "setup" in tags:
        tags.append("hide-input")
        prompt = "Code: set up the notebook"
    elif title := FOLDED_TITLE.search(cell.source):
        cell.source = FOLDED_TITLE.sub("", cell.source, count=1)
        prompt = f"Code: {title[1][0].lower()}{title[1][1:]}"
    else:
        prompt = "Code"
    prompt = prompt.replace("{", "{{").replace("}", "}}")  # myst-nb calls `format` on it
    cell.metadata["mystnb"] = {"code_prompt_show": prompt, "code_prompt_hide": prompt}


def keep_alt_texts(cell: NotebookNode) -> None:
    """myst-nb drops an output's metadata but keeps a cell's, where `extension` finds these."""
    figures = [output for output in cell.outputs if "image/png" in output.get("data", {})]
    alt_texts = [figure.metadata.get("image/png", {}).get("alt", "") for figure in figures]
    cell.metadata["alt_texts"] = alt_texts


def explain_what_needs_a_kernel(cell: NotebookNode) -> None:
    for number, output in enumerate(cell.outputs):
        data = output.get("data", {})
        if "helpers-form-style" in data.get("text/html", ""):  # it comes just after the form
            cell.outputs[number - 1 : number + 1] = [note(NO_FORM)]
        elif "text/html" not in data and EMPTY_SLIDER.fullmatch(data.get("text/plain", "")):
            cell.outputs[number] = note(NO_FRAMES)


def note(text: str) -> NotebookNode:
    return new_output("display_data", {"text/html": f'<p class="needs-kernel">{text}</p>'})


def set_exercise(cell: NotebookNode) -> None:
    """Leave plain Python, a task that can be done on paper, and an answer in colour."""
    cell.source = re.sub(r"\A%%exercise .*\n", "", cell.source)
    for output in cell.outputs:
        panel = parse(output.get("data", {}).get("text/html", ""))
        verdict = panel.select_one(".helpers-exercise > p")
        if verdict is None:
            continue
        verdict.replace_with(parse(f"<p>{YOUR_TURN}</p>"))
        for answer in panel.select("details > pre"):
            answer.replace_with(parse(highlight(answer.get_text(), PythonLexer(), HtmlFormatter())))
        output.data["text/html"] = str(panel)


def parse(html: str) -> BeautifulSoup:
    return BeautifulSoup(html, "html.parser")
