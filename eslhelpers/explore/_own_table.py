"""The decision boundary on the reader's own table, where no truth is known."""

import textwrap

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from .. import plots
from .._palette import CONSTANT, class_style
from .._validation import Array, count
from ..tables import EveryK, TwoColumns
from ._engine import Explorer, Readout, slider
from ._shared import draw_band, mark, plane_frame

CUTS = [0, 0.62, 1]  # the left panel needs room for the classes' names
_MAX_K = 1000
_USUAL_TOP_K = 100
_SIDE = 110


def table_boundary(X: ArrayLike, y: ArrayLike, k: int | None, seed: int) -> Explorer:
    """Every k is computed at the start, so that a move only draws. `seed` shuffles the folds."""
    plane = TwoColumns(X, y, seed)
    most = min(len(plane.folds[0][0]), _MAX_K)
    k = min(15, max(most // 2, 1)) if k is None else count("k", k)
    control = slider("k (neighbours)", k, 1, min(most, max(_USUAL_TOP_K, 2 * k)))
    ks = np.arange(1, control.max + 1)
    grid = plots.grid(plane.points[plane.drawn], _SIDE)
    knn = EveryK(plane, grid, ks)

    def frame(left: Axes, right: Axes) -> Readout:
        label_plane(left, right, plane, grid, "distances use standardised columns")
        top = 1.05 * np.max(
            [*knn.tested + knn.standard_error, *knn.training, knn.constant, knn.line]
        )
        plots.frame(right, "k", "error rate", (0.9, 1.1 * ks[-1]), (-0.03 * top, top), log="x")
        right.set_xticks([tick for tick in (1, 3, 10, 30, 100, 300, 1000) if tick <= ks[-1]])
        curves = {"k-NN, CV": plots.TEST, "k-NN, training": plots.TRAINING}
        plots.legend(right, curves | {"linear, CV": plots.LEAST_SQUARES, "constant": CONSTANT})
        right.get_legend().set_bbox_to_anchor((0.42, 1))  # type: ignore[union-attr]
        draw_band(right, ks, knn.tested, knn.standard_error)
        right.axhline(knn.constant, **CONSTANT)
        right.axhline(knn.line, **plots.LEAST_SQUARES)
        right.plot(ks, knn.training, **plots.TRAINING)
        right.plot(ks, knn.tested, **plots.TEST)
        return {"least squares CV error": knn.line, "constant CV error": knn.constant}

    def regions(left: Axes, right: Axes, k: int) -> Readout:
        plots.regions(left, grid, knn.on_grid[k - 1])
        plots.classes(left, plane.points[plane.drawn], plane.table.y[plane.drawn])
        mark(right, k, knn.training[k - 1], knn.tested[k - 1])
        return {
            "training error": knn.training[k - 1],
            "cross-validated error": knn.tested[k - 1],
            "standard error": knn.standard_error[k - 1],
        }

    return Explorer(
        "Left: the table's rows by class, and the regions that k-NN gives each class. "
        "Right: training and cross-validated error against k, with the current k marked.",
        {"k": control},
        [frame, regions],
        panels=2,
        _cuts=CUTS,
    )


def _short(text: str, most: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= most else f"{text[: most - 5]}…{text[-4:]}"


def _class_labels(levels: tuple[str, ...]) -> list[str]:
    """Names that fit the key, numbered if shortening would make two alike."""
    lines = min(3, 12 // len(levels))

    def fitted(name: str) -> str:
        return textwrap.fill(name, 12, max_lines=lines, placeholder="…")

    labels = [fitted(level) if lines > 1 else _short(level, 12) for level in levels]
    if len(set(labels)) == len(labels):
        return labels
    return [_short(f"{place} {level}", 12) for place, level in enumerate(levels, 1)]


def label_plane(ax: Axes, right: Axes, plane: TwoColumns, grid: Array, note: str) -> None:
    """Name the columns and the classes, and say how the rows are drawn."""
    table = plane.table
    ax.set_position((0.1, 0.14, 0.355, 0.73))
    right.set_position((0.705, 0.14, 0.275, 0.73))
    plane_frame(ax, grid, *(_short(column.name, 20) for column in table.inputs))
    ax.ticklabel_format(scilimits=(-3, 5), useMathText=False)
    ax.locator_params(nbins=5)
    for axis, column in zip([ax.xaxis, ax.yaxis], table.inputs, strict=True):
        if column.levels:
            places = range(0, len(column.levels), -(-len(column.levels) // 6))
            letters = 32 // len(places)
            labels = [_short(column.levels[place], max(letters, 6)) for place in places]
            axis.set_ticks(places, labels, parse_math=False, fontsize=11)
            if axis is ax.yaxis:
                ax.tick_params("y", labelrotation=90)
                for tick in ax.get_yticklabels():
                    tick.set_verticalalignment("center")

    notes = [note]
    if len(plane.drawn) < plane.n:
        notes.append(f"{len(plane.drawn):,} of {plane.n:,} rows drawn")
    if plane.empty_cells:
        notes.append(f"empty cells ({plane.empty_cells:,}) put at the median")
    if table.order:
        notes.append("tested on later dates")
    if plane.has_strips:
        notes.append("equal values spread in strips")
    size, width = (13, 50) if len(notes) < 3 else (11, 60)
    caption = textwrap.fill("; ".join(notes), width)
    ax.text(0, 1.01, caption, transform=ax.transAxes, va="bottom", size=size)

    labels = _class_labels(table.target.levels)
    handles = [Line2D([], [], **class_style(code, 9)) for code in range(len(labels))]
    key = ax.legend(
        handles,
        [""] * len(labels),
        loc="upper left",
        bbox_to_anchor=(1, 1),
        frameon=False,
        fontsize=13,
        labelcolor=plots.BLACK,
        handlelength=1,
        handletextpad=0.3,
        labelspacing=0.3,
        borderaxespad=0,
    )
    for text, label in zip(key.get_texts(), labels, strict=True):
        text.set(text=label, parse_math=False)
