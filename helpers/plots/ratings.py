"""Figures for recommenders."""

import matplotlib.pyplot as plt
from matplotlib.axes import Axes

from helpers.plots.canvas import BLUE, GREY, literal


def ladder(
    scores: dict[str, float],
    title: str,
    xlabel: str = "RMSE in stars (lower is better)",
    baseline: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """A labelled bar for each score, from the top down. The one named `baseline` is grey."""
    ax = ax or plt.subplots(figsize=(7, 1.2 + 0.35 * len(scores)))[1]
    names, values = zip(*dict(scores).items(), strict=True)
    colours = [GREY if name == baseline else BLUE for name in names]
    ax.bar_label(ax.barh(range(len(names)), values, color=colours), fmt="%.3f", padding=4)
    ax.set_yticks(range(len(names)), [literal(name) for name in names])
    ax.set(title=literal(title), xlabel=literal(xlabel), xmargin=0.1, ylim=(len(names) - 0.5, -0.5))
    return ax
