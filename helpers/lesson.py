"""What every notebook needs around its subject: one look, source code on the page, and ticks."""

import inspect
import logging
import os
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
import sklearn
from IPython.core.getipython import get_ipython
from IPython.core.interactiveshell import InteractiveShell
from IPython.display import Markdown, display

from helpers import exercises

TABLE_OPTIONS = {
    "display.chop_threshold": None,
    "display.colheader_justify": "right",
    "display.expand_frame_repr": True,
    "display.float_format": None,
    "display.html.border": 1,
    "display.html.use_mathjax": False,  # so that "$5 and $6" stays text
    "display.large_repr": "truncate",
    "display.max_columns": 20,
    "display.max_colwidth": 90,
    "display.max_rows": 60,
    "display.min_rows": 10,
    "display.notebook_repr_html": True,
    "display.precision": 6,
    "display.show_dimensions": "truncate",
    "display.unicode.east_asian_width": False,
    "display.width": 80,
}
CLICKABLE = "cursor: pointer; display: list-item; margin-bottom: 0.5em"


class OutOfRange(ValueError):
    """A value that a lesson cannot work with. A notebook shows the sentence and no traceback."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


def start() -> None:
    """Give this kernel the look of the series, whatever the reader's profile has set."""
    for option, value in TABLE_OPTIONS.items():
        pd.set_option(option, value)
    np.set_printoptions(
        precision=8, threshold=1000, edgeitems=3, linewidth=75, suppress=False, legacy=False
    )
    sklearn.set_config(transform_output="default")
    shell = get_ipython()
    with _matplotlib_hushed():
        if shell is not None:
            _start_shell(shell)
        from helpers import plots  # only now, since it loads Matplotlib

        plots.use_style()


def show_source(*functions: Any, folded: str | None = None) -> None:
    """Show the code that really runs when these functions are called.

    Given a title as `folded`, it stays hidden under that title until the reader clicks on it.
    """
    code = "\n\n".join(textwrap.dedent(inspect.getsource(function)) for function in functions)
    text = f"```python\n{code}```"
    if folded:
        title = f'<summary style="{CLICKABLE}">{escape(folded, quote=False)}</summary>'
        text = f"<details>{title}\n\n{text}\n\n</details>"
    display(Markdown(text))


def confirm(holds: bool | np.bool_, claim: str) -> None:
    """Print a tick before a claim that holds. If it does not, say so, and let the reader go on.

    The tests set HELPERS_STRICT, under which a claim that fails raises AssertionError.
    """
    if holds:
        print(f"✓ {claim}")
        return
    if os.environ.get("HELPERS_STRICT"):
        raise AssertionError(f"This no longer holds: {claim}")
    print(f"≠ We expected this, but it does not hold now: {claim}")
    print("  If you have changed a value or some code above, that explains it. Carry on.")


def require(holds: bool | np.bool_, sentence: str) -> None:
    """Stop the cell with this sentence, unless a value that the reader may change is in range."""
    if not holds:
        raise OutOfRange(sentence)


def require_number(name: str, value: Any, low: float, high: float, whole: bool = False) -> None:
    """Stop the cell with a sentence, unless `value` is a number from `low` to `high`."""
    kind = "a whole number" if whole else "a number"
    sentence = f"{name} must be {kind} from {_plain(low)} to {_plain(high)}."
    require(_is_between(value, low, high, whole), sentence)


def require_numbers(
    name: str, values: Any, low: float, high: float, most: int, fewest: int = 1, whole: bool = False
) -> None:
    """Stop the cell with a sentence, unless `values` lists `fewest` to `most` such numbers."""
    count = most if most == fewest else f"{fewest} to {most}"
    kind = "whole numbers" if whole else "numbers"
    each = f"each from {_plain(low)} to {_plain(high)}"
    sentence = f"{name} must be a list, in square brackets, of {count} {kind}, {each}."
    is_vector = isinstance(values, np.ndarray) and values.ndim == 1
    require(is_vector or isinstance(values, list | tuple | range), sentence)
    require(fewest <= len(values) <= most, sentence)
    require(all(_is_between(value, low, high, whole) for value in values), sentence)


def _is_between(value: Any, low: float, high: float, whole: bool) -> bool:
    if isinstance(value, bool) or not isinstance(value, Integral if whole else Real):
        return False
    return bool(low <= value <= high)  # type: ignore[operator]


def _plain(number: float) -> str:
    """As the reader would type it: 0.00001 for 1e-05."""
    return np.format_float_positional(number, trim="-")


@contextmanager
def _matplotlib_hushed() -> Iterator[None]:
    """As it loads, Matplotlib remarks on the reader's matplotlibrc, folders and font cache."""
    log = logging.getLogger("matplotlib")
    level = log.level
    log.setLevel(logging.ERROR)
    try:
        yield
    finally:
        log.setLevel(level)


def _start_shell(shell: InteractiveShell) -> None:
    if hasattr(shell, "kernel"):
        shell.run_line_magic("matplotlib", "inline")
    shell.ast_node_interactivity = "last_expr"
    shell.run_line_magic("precision", "")
    shell.register_magic_function(exercises.run_cell, "cell", "exercise")
