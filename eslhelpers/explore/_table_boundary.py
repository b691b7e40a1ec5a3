"""The decision boundary on the reader's own table, where no truth is known."""

import textwrap

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from .. import plots
from .._columns import Column
from .._cross_validation import constant_prediction, encoder, knn_losses, knn_paths, losses, splits
from .._least_squares import LeastSquaresClassifier
from .._progress import progress_bar
from .._table import CLASSIFICATION, Table, read_table
from .._validation import Array, count
from ._canvas import Readout
from ._controls import slider
from ._explorer import Explorer
from ._shared import mark

MAX_CLASSES, MAX_K = 12, 1000
_USUAL_TOP_K, _SIDE, _MOST_DRAWN = 100, 110, 1000


def table_boundary(X: ArrayLike, y: ArrayLike, k: int | None, seed: int) -> Explorer:
    """Every k is computed at the start, so that a move only draws. `seed` shuffles the folds."""
    table = _two_columns(X, y)
    n, rng = len(table.y), np.random.default_rng(count("seed", seed, least=0))
    folds = splits(table, np.arange(n), rng)
    most = min(len(folds[0][0]), MAX_K)
    k = min(15, most // 2) if k is None else count("k", k)
    control = slider("k (neighbours)", k, 1, min(most, max(_USUAL_TOP_K, 2 * k)))
    ks = np.arange(1, control.max + 1)

    points = np.column_stack([_positions(column, rng) for column in table.inputs])
    drawn = _rows_to_draw(table.y, rng)
    grid = plots.grid(points[drawn], _SIDE)
    on_grid, training, tested = _every_k(table, folds, grid, ks)
    errors = np.sqrt(tested * (1 - tested) / (n - 1))
    line, constant = _baselines(table, folds)

    def frame(left: Axes, right: Axes) -> Readout:
        left.set_position((0.1, 0.14, 0.355, 0.73))
        right.set_position((0.705, 0.14, 0.275, 0.73))
        _label_plane(left, table, grid, len(drawn))
        top = 1.05 * max((tested + errors).max(), training.max(), constant, line)
        plots.frame(right, "k", "error rate", (0.9, 1.1 * ks[-1]), (-0.03 * top, top), log="x")
        right.set_xticks([tick for tick in (1, 3, 10, 30, 100, 300, 1000) if tick <= ks[-1]])
        curves = {"k-NN, CV": plots.TEST, "k-NN, training": plots.TRAINING}
        plots.legend(
            right, curves | {"linear, CV": plots.LEAST_SQUARES, "constant": plots._CONSTANT}
        )
        right.get_legend().set_bbox_to_anchor((0.42, 1))  # type: ignore[union-attr]
        right.fill_between(ks, tested - errors, tested + errors, color=plots.RED, alpha=0.2, lw=0)
        right.axhline(constant, **plots._CONSTANT)
        right.axhline(line, **plots.LEAST_SQUARES)
        right.plot(ks, training, **plots.TRAINING)
        right.plot(ks, tested, **plots.TEST)
        return {"least squares CV error": line, "constant CV error": constant}

    def regions(left: Axes, right: Axes, k: int) -> Readout:
        plots.regions(left, grid, on_grid[k - 1])
        plots.classes(left, points[drawn], table.y[drawn])
        mark(right, k, training[k - 1], tested[k - 1])
        return {
            "training error": training[k - 1],
            "cross-validated error": tested[k - 1],
            "standard error": errors[k - 1],
        }

    return Explorer(
        "Left: the table's rows by class, and the regions that k-NN gives each class. "
        "Right: training and cross-validated error against k, with the current k marked.",
        {"k": control},
        [frame, regions],
        panels=2,
    )


def _two_columns(X: ArrayLike, y: ArrayLike) -> Table:
    table = read_table(X, y, CLASSIFICATION)
    if len(table.inputs) != 2:
        raise ValueError(
            f"The picture needs two columns, but X has {len(table.inputs)}. "
            'Choose two, as in X[["a", "b"]] or X[:, [0, 1]].'
        )
    for column in table.inputs:
        if np.isnan(column.values).all():
            raise ValueError(f"Column {column.name!r} is empty in every row. Choose another.")
    if len(table.target.levels) > MAX_CLASSES:
        raise ValueError(
            f"Column {table.target.name!r} (y) has {len(table.target.levels)} classes; the picture "
            f"can tell {MAX_CLASSES} apart. Merge some, or keep the rows of a few."
        )
    return table


def _every_k(
    table: Table, folds: list[tuple[Array, Array]], grid: Array, ks: Array
) -> tuple[Array, Array, Array]:
    """For each k: the class of each grid point, the training error, the cross-validated error."""
    rows, queries = np.arange(len(table.y)), grid.copy()
    for place, column in enumerate(table.inputs):
        if len(steps := _steps(column)):
            queries[:, place] = steps[np.abs(grid[:, [place]] - steps).argmin(axis=1)]
    queries, copies = np.unique(queries, axis=0, return_inverse=True)
    on_grid, mistakes = np.empty((len(ks), len(queries)), np.uint8), np.zeros((2, len(ks)))
    with progress_bar(len(queries) + 2 * len(rows), "every k") as bar:
        for block, path in knn_paths(table, rows, queries, ks):
            on_grid[:, block] = path
            bar.update(path.shape[1])
        for total, pairs in zip(mistakes, [[(rows, rows)], folds], strict=True):
            for training, test in pairs:
                for wrong in knn_losses(table, training, test, ks):
                    total += wrong.sum(axis=1)
                    bar.update(wrong.shape[1])
    return on_grid[:, copies.ravel()], mistakes[0] / len(rows), mistakes[1] / len(rows)


def _baselines(table: Table, folds: list[tuple[Array, Array]]) -> tuple[float, float]:
    """The cross-validated errors of least squares and of the commonest class."""
    line, constant = 0, 0
    for training, test in folds:
        encode = encoder(table, training)
        model = LeastSquaresClassifier().fit(encode(table.X[training]), table.y[training])
        line += losses(table, test, model.predict(encode(table.X[test]))).sum()
        constant += losses(table, test, constant_prediction(table, training)).sum()
    return line / len(table.y), constant / len(table.y)


def _steps(column: Column) -> Array:
    """The values of a column that repeats only a few. The picture gives each a strip of its own."""
    values = np.unique(column.values[~np.isnan(column.values)])
    few = 1 < len(values) <= min(12, len(column.values) // 10)
    return values if few or column.levels else values[:0]


def _positions(column: Column, rng: np.random.Generator) -> Array:
    """Where a column's rows are drawn."""
    values, steps = np.nan_to_num(column.values, nan=np.nanmedian(column.values)), _steps(column)
    gap = np.diff(steps).min() if len(steps) > 1 else 0
    return values + gap * rng.uniform(-0.3, 0.3, len(values))


def _rows_to_draw(y: Array, rng: np.random.Generator) -> Array:
    """A random few, and some of every class however rare."""
    rows = rng.permutation(len(y))
    of_each = [rows[y[rows] == code][:5] for code in range(y.max() + 1)]
    return np.unique(np.concatenate([rows[:_MOST_DRAWN], *of_each]))


def _short(text: str, most: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= most else f"{text[: most - 5]}…{text[-4:]}"


def _class_labels(levels: tuple[str, ...]) -> list[str]:
    """Names that fit the key, numbered if shortening would make two alike."""
    lines = min(3, MAX_CLASSES // len(levels))

    def fitted(name: str) -> str:
        return textwrap.fill(name, 12, max_lines=lines, placeholder="…")

    labels = [fitted(level) if lines > 1 else _short(level, 12) for level in levels]
    if len(set(labels)) == len(labels):
        return labels
    return [_short(f"{place} {level}", 12) for place, level in enumerate(levels, 1)]


def _label_plane(ax: Axes, table: Table, grid: Array, drawn: int) -> None:
    first, second = (_short(column.name, 20) for column in table.inputs)
    plots.frame(ax, first, second, tuple(grid[[0, -1], 0]), tuple(grid[[0, -1], 1]))
    ax.ticklabel_format(scilimits=(-3, 5), useMathText=False)
    ax.locator_params(nbins=5)
    for axis, column in zip([ax.xaxis, ax.yaxis], table.inputs, strict=True):
        if column.levels:
            places = range(0, len(column.levels), -(-len(column.levels) // 6))
            room = 32 // len(places)
            labels = [_short(column.levels[place], max(room, 6)) for place in places]
            axis.set_ticks(places, labels, parse_math=False, fontsize=11)
            if axis is ax.yaxis:
                ax.tick_params("y", labelrotation=90)
                for tick in ax.get_yticklabels():
                    tick.set_verticalalignment("center")

    notes = ["distances use standardised columns"]
    if drawn < len(table.y):
        notes.append(f"{drawn:,} of {len(table.y):,} rows drawn, all used")
    if empty := np.isnan(table.X).sum():
        notes.append(f"empty cells ({empty:,}) put at the median")
    if any(len(_steps(column)) > 1 for column in table.inputs):
        notes.append("equal values spread in strips")
    caption = textwrap.fill("; ".join(notes), 56)
    ax.text(0.1, 1.01, caption, transform=ax.transAxes, va="bottom", size=11)

    labels = _class_labels(table.target.levels)
    handles = [Line2D([], [], **plots._class_style(code, 9)) for code in range(len(labels))]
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
