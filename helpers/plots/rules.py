"""Figures for itemsets and rules."""

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.axes import Axes

from helpers.plots.canvas import literal


def scatter(rules: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """A dot for each rule, placed by support and confidence; the higher the lift, the darker."""
    ax, rules = ax or plt.subplots()[1], rules.sort_values("lift", kind="stable")
    dots = ax.scatter(rules["support"], rules["confidence"], 14, rules["lift"], cmap="viridis_r")
    plt.colorbar(dots, ax=ax, label="Lift")
    ax.set(xlabel="Support (share of all baskets)", ylabel="Confidence")
    return ax


def diagram(boxes: dict, links: list[tuple], ax: Axes | None = None) -> Axes:
    """Draw `boxes`, {key: (x, y, text, colour)}, with a line for each pair of keys in `links`."""
    ax = ax or plt.subplots()[1]
    for ends in links:
        ax.plot(*zip(*(boxes[end][:2] for end in ends), strict=True), color="#BBBBBB", lw=0.8)
    for x, y, text, colour in boxes.values():
        style = {"boxstyle": "round", "fc": colour, "ec": "none"}
        ax.text(x, y, literal(text), ha="center", va="center", color="white", bbox=style)
    ax.set_axis_off()
    ax.margins(0.08)
    return ax
