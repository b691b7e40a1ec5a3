"""Draws given numbers on a given `ax`, in the course's one palette."""

from collections.abc import Mapping, Sequence
from math import isqrt
from typing import Any

import matplotlib.style
import numpy as np
import pandas as pd
from contourpy import contour_generator
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, PathPatch
from matplotlib.path import Path
from matplotlib.rcsetup import cycler
from matplotlib.ticker import NullLocator, StrMethodFormatter
from numpy.typing import ArrayLike
from scipy.ndimage import gaussian_filter

from ._alt_text import describe_figures
from ._validation import Array

__all__ = [
    *["BLACK", "BLUE", "GREEN", "GREY", "ORANGE", "PURPLE", "RED", "SKY"],
    *["BIAS", "DATA", "KNN", "LEAST_SQUARES", "TEST", "TOTAL", "TRAINING", "TRUTH", "VARIANCE"],
    *["boundary", "classes", "comparison", "frame", "grid", "legend", "regions", "use_style"],
]

# Okabe and Ito's colours, which colour-blind readers can tell apart.
BLUE, ORANGE, GREEN, RED = "#0072B2", "#E69F00", "#009E73", "#D55E00"
PURPLE, SKY, GREY, BLACK = "#CC79A7", "#56B4E9", "#8C8C8C", "#000000"

# One look for each idea, as in ax.plot(x, y, **TRUTH). No two differ by colour alone.
_Style = Mapping[str, Any]
TRUTH: _Style = {"color": BLACK, "linestyle": "--", "linewidth": 2}
KNN: _Style = {"color": GREEN, "linestyle": "-", "linewidth": 2.5}
LEAST_SQUARES: _Style = {"color": PURPLE, "linestyle": "-.", "linewidth": 2.5}
TEST: _Style = {"color": RED, "linestyle": "-", "linewidth": 2.5}
TRAINING: _Style = {"color": BLUE, "linestyle": ":", "linewidth": 2.5}
TOTAL: _Style = {"color": BLACK, "linestyle": "-", "linewidth": 3.5}
BIAS: _Style = {"color": ORANGE, "linestyle": "--", "linewidth": 2.5}
VARIANCE: _Style = {"color": SKY, "linestyle": "-.", "linewidth": 2.5}
DATA: _Style = {"color": GREY, "linestyle": "", "marker": "o", "markersize": 5, "mew": 0}
_CONSTANT: _Style = {"color": GREY, "linestyle": "--", "linewidth": 2}

_COLOURS = [BLUE, ORANGE, GREEN, PURPLE, RED, SKY, GREY]
_MARKERS = "o^sDvPX*<>"
_LABEL_SIZE, _TICK_SIZE = 15, 13


def use_style() -> None:
    """Give every later figure the course's colours, and text that reads from the back.

    In a notebook, a figure's `label` also becomes its text alternative.
    """
    describe_figures()
    matplotlib.style.use(
        {
            "figure.figsize": (8, 4.2),
            "figure.dpi": 100,
            "figure.facecolor": "white",
            "figure.constrained_layout.use": True,
            "font.size": _TICK_SIZE,
            "axes.labelsize": _LABEL_SIZE,
            "axes.titlesize": _LABEL_SIZE,
            "figure.titlesize": _LABEL_SIZE,
            "axes.spines.top": False,
            "axes.spines.right": False,
            "axes.prop_cycle": cycler(color=_COLOURS),
            "lines.linewidth": 2.5,
            "legend.frameon": False,
        }
    )


def frame(
    ax: Axes,
    xlabel: str,
    ylabel: str,
    xlim: tuple[float, float] | None = None,
    ylim: tuple[float, float] | None = None,
    log: str = "",
) -> None:
    """Label the axes and fix their limits. `log` is "x", "y" or "xy"."""
    ax.set_xlabel(xlabel, fontsize=_LABEL_SIZE, color=BLACK, parse_math=False)
    ax.set_ylabel(ylabel, fontsize=_LABEL_SIZE, color=BLACK, parse_math=False)
    ax.tick_params(labelsize=_TICK_SIZE, colors=BLACK)
    for name, axis, limits in [("x", ax.xaxis, xlim), ("y", ax.yaxis, ylim)]:
        if name in log:
            ax.set(**{f"{name}scale": "log"})
            # The default labels need mathtext, which is not safe in a widget's thread.
            axis.set_major_formatter(StrMethodFormatter("{x:g}"))
            axis.set_minor_locator(NullLocator())
        if limits is not None:
            ax.set(**{f"{name}lim": limits})


def legend(ax: Axes, entries: Mapping[str, _Style], columns: int = 2) -> None:
    """A key above the axes, from labels and styles. A style with a `facecolor` is an area."""
    handles = [Patch(**s) if "facecolor" in s else Line2D([], [], **s) for s in entries.values()]
    key = ax.legend(
        handles,
        list(entries),
        loc="lower center",
        bbox_to_anchor=(0.5, 1),
        ncols=columns,
        frameon=False,
        fontsize=_TICK_SIZE,
        labelcolor=BLACK,
        borderaxespad=0,
        labelspacing=0.2,
        columnspacing=1,
        handlelength=1.7,
        handletextpad=0.4,
    )
    for text in key.get_texts():
        text.set_parse_math(False)


def _class_style(code: int, size: float = 6) -> _Style:
    return {
        "color": _COLOURS[code % len(_COLOURS)],
        "marker": _MARKERS[code % len(_MARKERS)],
        "markersize": size,
        "markeredgecolor": "white",
        "markeredgewidth": size / 15,
        "linestyle": "",
    }


def classes(ax: Axes, X: ArrayLike, y: ArrayLike) -> None:
    """Points in the plane, with a colour and a marker for each class 0, 1, …"""
    X, y = np.asarray(X), np.asarray(y)
    size = float(np.clip(24 / len(y) ** 0.25, 2.5, 8))
    for code in np.unique(y):
        ax.plot(*X[y == code].T, label=f"class {code}", **_class_style(int(code), size))


def grid(X: ArrayLike, size: int = 250, margin: float = 0.06) -> Array:
    """size² points that cover the two columns of X, for `regions` and `boundary`."""
    low, high = np.min(X, axis=0), np.max(X, axis=0)
    pad = np.where(high > low, margin * (high - low), 0.5)
    x1, x2 = np.linspace(low - pad, high + pad, size).T
    return np.stack(np.meshgrid(x1, x2), axis=-1).reshape(-1, 2)


def _square(values: ArrayLike) -> Array:
    values = np.asarray(values)
    side = isqrt(len(values))
    return values.reshape(side, side, *values.shape[1:])


# ax.contour and ax.contourf would take a third of a slider's step, mostly on colour maps.
def _contours(grid: Array, surface: Array) -> Any:
    x1, x2 = _square(grid).transpose(2, 0, 1)
    return contour_generator(
        x1, x2, surface, line_type="ChunkCombinedNan", fill_type="ChunkCombinedCode"
    )


def _add_over_grid(ax: Axes, artist: Artist, grid: Array) -> None:
    corners = grid[[0, -1]]
    artist.sticky_edges.x[:], artist.sticky_edges.y[:] = corners.T
    ax.add_artist(artist)
    ax.update_datalim(corners)
    ax.autoscale_view(tight=True)


def boundary(ax: Axes, grid: Array, values: ArrayLike, level: float = 0.5, **style: Any) -> None:
    """The curve on which `values`, one for each grid point, cross `level`."""
    ((curve,),) = _contours(grid, _square(values)).lines(level)
    if curve is not None:
        _add_over_grid(ax, Line2D(*np.transpose(curve), **{**TRUTH, **style}), grid)


def regions(ax: Axes, grid: Array, predictions: ArrayLike) -> None:
    """Tint and outline where each class is predicted.

    `predictions` has, for each grid point, a class 0, 1, … or a row of scores whose largest wins.
    """
    predictions = np.asarray(predictions)
    if predictions.ndim == 1:
        # A blur narrower than one cell rounds off the grid's staircase.
        indicators = [_square(predictions == j) for j in range(int(predictions.max()) + 1)]
        scores = [gaussian_filter(one.astype(np.float32), 0.7) for one in indicators]
    else:
        scores = [_square(column) for column in predictions.T]
    for code, score in enumerate(scores):
        rivals = scores[:code] + scores[code + 1 :] or [np.zeros_like(score)]
        lead = score - np.max(rivals, axis=0)
        if lead.max() > 0:
            (corners,), (codes,) = _contours(grid, lead).filled(0, np.inf)
            tint = {"facecolor": _class_style(code)["color"], "alpha": 0.2, "linewidth": 0}
            _add_over_grid(ax, PathPatch(Path(corners, codes), **tint), grid)
        if code > 0:
            boundary(ax, grid, lead.ravel(), 0, color="#333333", linestyle="-", linewidth=1.4)


def _stack(ax: Axes, x: ArrayLike, parts: Sequence[ArrayLike], colors: Sequence[str]) -> None:
    """Bands laid one on another, so that the top edge is the sum of the parts."""
    floor = np.zeros(np.shape(x))
    for part, color in zip(np.asarray(parts), colors, strict=True):
        ax.fill_between(x, floor, floor + part, facecolor=color, edgecolor="white", linewidth=0.6)
        floor = floor + part


def comparison(ax: Axes, result: pd.DataFrame) -> None:
    """The table from `esl.compare`: a bar for each method, with one standard error either side."""
    colours = {"constant": GREY, "least squares": PURPLE, "k-NN": GREEN}
    bars = ax.barh(
        result.index,
        result["error"],
        xerr=result["standard error"],
        color=[colours.get(method, SKY) for method in result.index],
        height=0.6,
        capsize=5,
    )
    labels = [f"{error:,.0f}" if error >= 1000 else f"{error:.3g}" for error in result["error"]]
    ax.bar_label(bars, labels, padding=6, fontsize=_TICK_SIZE)
    names = {"regression": "mean squared error", "classification": "error rate"}
    error = names.get(result.columns.name, "error")
    frame(ax, f"cross-validated {error} ± one standard error", "", ylim=(len(result) - 0.5, -0.5))
    ax.margins(x=0.15)
    ax.set_xlim(left=0)
