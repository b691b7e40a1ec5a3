"""Pieces of picture that several lessons' explorers use."""

import numpy as np
from matplotlib.axes import Axes

from .. import plots
from .._on_a_line import midpoints, uniform_and_normal, wave
from .._validation import Array

NOISE_SD = 0.5
X_GRID = midpoints(800)


def wave_sample(n: int, seed: int, noise: float = NOISE_SD) -> tuple[Array, Array]:
    (x,), (unit_noise,) = uniform_and_normal(n, seed)
    return x, wave(x) + noise * unit_noise


def wave_frame(ax: Axes, entries: dict[str, plots._Style]) -> None:
    plots.frame(ax, "x", "y", (-1, 1), (-2.5, 2.5))
    ax.set_xticks([-1, -0.5, 0, 0.5, 1])
    plots.legend(ax, {"truth, sin 4x": plots.TRUTH} | entries)


def draw_wave(ax: Axes) -> None:
    ax.plot(X_GRID, wave(X_GRID), **plots.TRUTH, zorder=3)


def draw_points(ax: Axes, x: Array, y: Array) -> None:
    """Smaller and fainter as they crowd, so that the curves stay in front."""
    size = np.clip(16 / len(x) ** 0.25, 1.5, 7)
    ax.plot(x, y, **{**plots.DATA, "markersize": size}, alpha=0.7, zorder=1)


def mark(ax: Axes, x: float, *ys: float, color: str = plots.BLACK) -> None:
    """Where the slider stands on a curve."""
    ax.axvline(x, color=plots.GREY, linewidth=1.2)
    ax.plot([x] * len(ys), ys, "o", color=color, markersize=10, markeredgecolor="white", zorder=5)


def spread_of_ks(n: int, size: int = 40) -> Array:
    """Values of k from 1 to n, even on a log axis."""
    return np.unique(np.geomspace(1, n, size).round().astype(int))
