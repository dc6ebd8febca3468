"""Figures for gradient descent."""

import numpy as np
from matplotlib.axes import Axes

from helpers.plots.canvas import axes


def bowl(
    X: np.ndarray, y: np.ndarray, paths: dict[str, np.ndarray], ax: Axes | None = None
) -> Axes:
    """Paths of two weights over the contours of their cost. A star marks the least squares."""
    ax, best = axes(ax), np.linalg.lstsq(X, y)[0]
    for name, path in paths.items():
        ax.plot(*path.T, ".-" if len(path) < 200 else "-", ms=4, lw=1.2, label=name)
    ax.plot(*best, "k*", ms=11)
    ax.margins(0.2)
    grid = np.meshgrid(np.linspace(*ax.get_xlim(), 150), np.linspace(*ax.get_ylim(), 150))
    height = np.linalg.norm((np.dstack(grid) - best) @ np.linalg.cholesky(X.T @ X), axis=-1)
    ax.contour(*grid, height, 14, colors="0.8", linewidths=0.8, zorder=0)
    ax.set(xlabel=r"intercept $\theta_0$", ylabel=r"weight $\theta_1$")
    return ax
