"""The look of every figure, and the two ways to put one on the page."""

import io
import re
from collections.abc import Callable, Iterable

import ipywidgets as widgets
import matplotlib.pyplot as plt
from IPython.display import display
from matplotlib import font_manager

# Okabe and Ito's palette, which colour-blind readers can tell apart.
COLOURS = "#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#F0E442", "#888888"
BLUE, ORANGE, GREEN, RED, PINK, SKY, YELLOW, GREY = COLOURS
CHINESE_FONTS = "Sans CJK|Sans SC|Hei$|Heiti|PingFang|Hiragino Sans|Arial Unicode|Sans Fallback"


def use_style() -> None:
    """Set Matplotlib's defaults. The white ground keeps figures legible in a dark theme."""
    chinese = [name for name in font_manager.get_font_names() if re.search(CHINESE_FONTS, name)]
    plt.rc("font", family=["DejaVu Sans", *sorted(chinese)], size=10)
    plt.rc("figure", figsize=(7, 4), dpi=100, facecolor="white", titlesize=12, titleweight="bold")
    plt.rc("figure.constrained_layout", use=True)
    plt.rc("axes", prop_cycle=plt.cycler(color=COLOURS), titlesize=11, titleweight="bold")
    plt.rc("axes.spines", top=False, right=False)
    plt.rc("legend", frameon=False)


def literal(text: object) -> str:
    """A reader's own text, made safe from Matplotlib's reading of `$...$` as maths."""
    return str(text).replace("$", r"\$")


def _take_png() -> bytes:
    picture = io.BytesIO()
    plt.savefig(picture, format="png", bbox_inches="tight", metadata={"Software": None})
    plt.close()
    return picture.getvalue()


def show(alt: str) -> None:
    """Show the current figure, with a description for readers who cannot see it."""
    bundle = {"image/png": _take_png(), "text/plain": alt}
    display(bundle, metadata={"image/png": {"alt": alt}}, raw=True)


class Panel(widgets.VBox):
    """Widgets that read as one plain sentence wherever no kernel is running."""

    def __repr__(self) -> str:
        return "This cell is interactive: run it in JupyterLab, Binder or Colab."


def slider(draw: Callable, label: str, values: Iterable, start: int = 0) -> Panel:
    """A slider over `values`, set at position `start`, above the figure of `draw(value)`."""
    control = widgets.SelectionSlider(options=list(values), index=start, description=label)
    control.continuous_update, control.style.description_width = False, "initial"
    picture = widgets.Image(format="png", layout={"max_width": "100%", "align_self": "flex-start"})

    def redraw(change: object = None) -> None:
        draw(control.value)
        picture.value = _take_png()

    control.observe(redraw, "value")
    redraw()
    return Panel([control, picture])
