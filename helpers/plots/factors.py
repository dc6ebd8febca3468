"""Figures for factor models."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from helpers.plots.canvas import literal


def tables(named: dict[str, pd.DataFrame], title: str) -> None:
    """Small tables side by side, shaded by value, with a question mark for each blank."""
    widths = [table.shape[1] for table in named.values()]
    figure, panels = plt.subplots(1, len(named), figsize=(9, 4.4), width_ratios=widths)
    for ax, (name, table) in zip(panels, named.items(), strict=True):
        ax.imshow(table, cmap="Blues", vmin=0, vmax=2 * table.max(axis=None))
        for (row, column), value in np.ndenumerate(table):
            ax.text(column, row, "?" if np.isnan(value) else f"{value:g}", ha="center", va="center")
        ax.set_xticks(range(table.shape[1]), map(literal, table.columns), size=9)
        ax.set_yticks(range(table.shape[0]), map(literal, table.index))
        ax.set_title(literal(name), weight="normal")
        ax.spines[:].set_visible(False)
    figure.suptitle(literal(title))
