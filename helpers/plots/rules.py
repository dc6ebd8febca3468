"""Figures for itemsets and rules."""

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.axes import Axes

from helpers.plots.canvas import axes


def scatter(rules: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """A dot for each rule, placed by support and confidence; the higher the lift, the darker."""
    ax, rules = axes(ax), rules.sort_values("lift", kind="stable")
    dots = ax.scatter(rules["support"], rules["confidence"], 14, rules["lift"], cmap="viridis_r")
    plt.colorbar(dots, ax=ax, label="lift")
    ax.set(xlabel="support (share of all baskets)", ylabel="confidence")
    return ax
