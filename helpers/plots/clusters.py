"""Figures for k-means."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from helpers.plots.canvas import COLOURS, literal


def groups(table: Any, labels: Any, centres: Any = None, ax: Axes | None = None) -> Axes:
    """The table's first two columns, coloured by group, with a numbered disc at each centre."""
    ax, table = ax or plt.subplots()[1], pd.DataFrame(table)
    step = 1 + len(table) // 20_000  # more dots than this only hide each other
    points, labels = table.iloc[::step, :2].to_numpy(float), np.asarray(labels)[::step]
    for group in np.unique(labels[labels >= 0]):
        ax.plot(*points[labels == group].T, ".", ms=4, alpha=0.6, c=COLOURS[group % len(COLOURS)])
    disc = {"boxstyle": "circle,pad=0.15", "facecolor": "white", "alpha": 0.85}
    for group, centre in enumerate([] if centres is None else np.asarray(centres)):
        ax.text(centre[0], centre[1], str(group), ha="center", va="center", size=9, bbox=disc)
    ax.set(xlabel=literal(table.columns[0]), ylabel=literal(table.columns[1]))
    return ax


def choice(scores: pd.DataFrame) -> Any:
    """The two columns of `choose_k` against k, side by side. Returns both axes."""
    _, panels = plt.subplots(1, 2, figsize=(9, 3.4), sharex=True)
    for ax, name in zip(panels, ["inertia", "silhouette"], strict=True):
        ax.plot(scores[name], "o-")
        ax.set(xlabel="Number of groups, k", ylabel=name.title(), xticks=scores.index)
    return panels
