"""What every notebook needs around its subject: one look, and source code on the page."""

import inspect
import textwrap
from typing import Any

import pandas as pd
from IPython.display import Markdown, display

from helpers import plots


def start() -> None:
    """Give tables and figures the look of the series."""
    pd.set_option("display.max_colwidth", 90)
    pd.set_option("display.html.use_mathjax", False)  # so that "$5 and $6" stays text
    plots.use_style()


def show_source(*functions: Any) -> None:
    """Show the code that really runs when these functions are called."""
    code = "\n\n".join(textwrap.dedent(inspect.getsource(function)) for function in functions)
    display(Markdown(f"```python\n{code}```"))
