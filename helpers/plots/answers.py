"""Figures for a reader's own table, whose names may be long and in any script."""

import warnings
from collections.abc import Sequence

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from numpy.typing import ArrayLike

from helpers.plots import canvas, clusters
from helpers.plots.canvas import literal
from helpers.plots.style import BLUE, COLOURS, GREY

MOST_LETTERS = 40
MISSING_LETTER = "missing from font"


def show(alt: str) -> None:
    """As `plots.show`, but letters that no font has cost one sentence, and not a warning each."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        canvas.show(alt)
    others = [warning for warning in caught if MISSING_LETTER not in str(warning.message)]
    if len(others) < len(caught):
        print("Some letters are drawn as boxes, for want of a font such as Noto Sans CJK.")
    for warning in others:
        warnings.warn(warning.message, stacklevel=2)


def silhouettes(table: pd.Series, cloud: pd.Series, k: int) -> Axes:
    """A table's silhouette for each k, above that of a cloud with no groups. `k` is ringed."""
    _, ax = plt.subplots(figsize=(7, 3.4))
    ax.plot(table, "o-", color=BLUE, label="this table")
    ax.plot(cloud, "o--", color=GREY, label="one cloud, with no groups")
    ax.plot(k, table[k], "o", markersize=15, fillstyle="none", color="black", label="the k in use")
    ax.set(xlabel="Number of groups, k", ylabel="Silhouette", xticks=table.index, ylim=(0, 1.05))
    best, *runner_up = table.nlargest(2).index
    title = f"The cleanest cut is into {best} groups"
    if runner_up:
        title += f" ({table[best]:.2f}), then into {runner_up[0]} ({table[runner_up[0]]:.2f})"
    ax.set_title(title)
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1), labelspacing=1)
    return ax


def groups(data: pd.DataFrame, labels: np.ndarray, names: Sequence[str]) -> Axes:
    """The rows on the two columns that tell the groups apart best, or a histogram of the one."""
    rows = data[labels >= 0].astype(float)
    labels = labels[labels >= 0]
    by_group = rows.groupby(labels)
    share_explained = (by_group.transform("mean").var() / rows.var()).fillna(0)
    telling = list(share_explained.nlargest(2).index)
    colours = [COLOURS[group % len(COLOURS)] for group in range(len(names))]

    _, ax = plt.subplots(figsize=(8, 4))
    if len(telling) == 2:
        clusters.groups(rows[telling], labels, by_group.mean()[telling], ax)
    else:
        ax.hist([part[telling[0]] for _, part in by_group], bins=40, stacked=True, color=colours)
        ax.set(xlabel=_short(telling[0]), ylabel="Rows")
    entries = [
        Patch(color=colours[group], label=f"{group}: {_short(name)}")
        for group, name in enumerate(names[: len(COLOURS)])  # beyond that, colours repeat
    ]
    ax.legend(handles=entries, loc="upper left", bbox_to_anchor=(1, 1))
    ax.set_title(f"The groups differ most in {_short(telling[0])}")
    return ax


def predictions(true: pd.Series, predicted: ArrayLike, mean: float, title: str) -> Axes:
    """Predicted against true values, with the lines of a perfect formula and of the mean."""
    _, ax = plt.subplots(figsize=(7, 4))
    ax.plot(true, predicted, ".", color=BLUE, alpha=0.6, label="the formula")
    ax.axhline(mean, color=GREY, linestyle="--", label="always the mean")
    ax.axline((mean, mean), slope=1, color="black", linewidth=1, label="perfect")
    ax.set(xlabel=f"True {_short(true.name)}", ylabel=f"Predicted {_short(true.name)}")
    ax.set_title(literal(title))
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1))
    return ax


def rules(table: pd.DataFrame) -> Axes:
    """For each rule (`if`, `then`), its `confidence` beside the `usual` share of its right side."""
    _, ax = plt.subplots(figsize=(8, 1.5 + 0.42 * len(table)))
    places = np.arange(len(table))
    ax.barh(places - 0.2, table["confidence"], 0.4, color=BLUE, label="baskets with the left side")
    ax.barh(places + 0.2, table["usual"], 0.4, color=GREY, label="all baskets")
    sides = zip(table["if"], table["then"], strict=True)
    ax.set_yticks(places, [_rule(left, right) for left, right in sides])
    ax.set(xlabel="Share that hold the right side", xlim=(0, 1), ylim=(len(table) - 0.4, -0.6))
    ax.xaxis.set_major_formatter("{x:.0%}")
    plt.figlegend(loc="outside lower center", ncols=2)
    lift = (table["confidence"] / table["usual"]).max()
    plt.suptitle(f"These rules come true up to {lift:.1f} times as often as is usual")
    return ax


def _rule(left: str, right: str) -> str:
    space = "\n" if len(left + right) > MOST_LETTERS else " "
    return f"{_short(left)}{space}→ {_short(right)}"


def _short(name: object) -> str:
    text = " ".join(str(name).split())
    return literal(text if len(text) <= MOST_LETTERS else text[: MOST_LETTERS - 1] + "…")
