"""Two columns of a table as a plane with classes in it, and classifiers' errors there."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.dummy import DummyClassifier

from .._progress import progress_bar
from .._validation import Array, count
from ..models import KNNClassifier, LeastSquaresClassifier, seeded_copy
from ._columns import Column
from ._cross_validation import mean_and_standard_error, splits
from ._encoding import Encoder
from ._remarks import suspicions
from ._table import CLASSIFICATION, read_table

_MAX_CLASSES = 12
_MOST_DRAWN = 1000
_BLOCK_ROWS = 2000


class TwoColumns:
    """`points` says where each row is drawn, and `drawn` which rows are. `seed` shuffles."""

    def __init__(self, X: ArrayLike, y: ArrayLike, seed: int) -> None:
        table = read_table(X, y, CLASSIFICATION, inputs=True)
        for suspicion in suspicions(table):
            print(suspicion)
        if len(table.inputs) != 2:
            raise ValueError(
                f"The picture needs two columns, but X has {len(table.inputs)}. "
                'Choose two, as in X[["a", "b"]] or X[:, [0, 1]].'
            )
        for column in table.inputs:
            if np.isnan(column.values).all():
                raise ValueError(f"Column {column.name!r} is empty in every row. Choose another.")
        if len(table.target.levels) > _MAX_CLASSES:
            raise ValueError(
                f"Column {table.target.name!r} (y) has {len(table.target.levels)} classes; the "
                f"picture can tell {_MAX_CLASSES} apart. Merge some, or keep the rows of a few."
            )
        self.table = table
        self.n = len(table.y)
        rng = np.random.default_rng(count("seed", seed, least=0))
        self.folds = splits(table, np.arange(self.n), rng)
        self.points = np.column_stack([_positions(column, rng) for column in table.inputs])
        self.drawn = _rows_to_draw(table.y, rng)
        self.minority_share = 1 - np.bincount(table.y).max() / self.n
        self.empty_cells = int(np.isnan(table.X).sum())
        self.has_strips = any(len(_steps(column)) > 1 for column in table.inputs)

    def as_rows(self, grid: Array) -> Array:
        """The table row that each point of the picture stands for."""
        rows = grid.copy()
        for place, column in enumerate(self.table.inputs):
            if len(steps := _steps(column)):
                rows[:, place] = steps[np.abs(grid[:, [place]] - steps).argmin(axis=1)]
        return rows

    def fit(self, model: Any, training: Array, scale: bool) -> Callable[[Array], Array]:
        """The function that gives a class 0, 1, … to table rows."""
        encode = Encoder(self.table, training, scale).for_model(model)
        labels = self.table.labels
        model = seeded_copy(model, np.random.default_rng(0))
        model.fit(encode(self.table.X[training]), labels[self.table.y[training]])
        return lambda rows: np.argmax(model.predict(encode(rows))[:, None] == labels, axis=1)

    def mistakes(self, model: Any, training: Array, test: Array, scale: bool) -> int:
        predictions = self.fit(model, training, scale)(self.table.X[test])
        return int(np.sum(predictions != self.table.y[test]))

    def rows(self, n: int, seed: int) -> Array:
        """n of the rows. A larger n extends the same choice."""
        return np.sort(np.random.default_rng([seed, 1]).permutation(self.n)[:n])

    def trial(
        self, model: Any, n: int, seed: int, grid: Array | None
    ) -> Iterator[tuple[dict, Any]]:
        """A model's errors on n rows, and its classes on `grid`, as they stand after each fit."""
        rows = self.rows(n, seed)
        y = self.table.y
        predict = self.fit(model, rows, scale=False)
        training = {"training error": np.mean(predict(self.table.X[rows]) != y[rows])}
        on_grid = None if grid is None else predict(self.as_rows(grid))
        yield training, on_grid
        wrong = 0
        tested = 0
        for fit, test in splits(self.table, rows, np.random.default_rng(seed)):
            wrong += self.mistakes(model, fit, test, scale=False)
            tested += len(test)
            yield training | {"cross-validated error": wrong / tested}, on_grid


class EveryK:
    """k-NN on standardised columns: for each k, its classes on `grid` and its errors."""

    def __init__(self, plane: TwoColumns, grid: Array, ks: Array) -> None:
        table = plane.table
        rows = np.arange(plane.n)
        queries, copies = np.unique(plane.as_rows(grid), axis=0, return_inverse=True)
        with progress_bar(len(queries) + 2 * plane.n, "every k") as bar:

            def path(training: Array, queries: Array) -> Array:
                encode = Encoder(table, training)
                parts = []
                model = KNNClassifier(1).fit(encode(table.X[training]), table.y[training])
                for block in np.array_split(encode(queries), len(queries) // _BLOCK_ROWS + 1):
                    parts.append(model.predict_path(block, ks).astype(np.uint8))
                    bar.update(len(block))
                return np.hstack(parts)

            def wrong(training: Array, test: Array) -> Array:
                return path(training, table.X[test]) != table.y[test]

            self.on_grid = path(rows, queries)[:, copies.ravel()]
            self.training = wrong(rows, rows).mean(axis=1)
            losses = np.hstack([wrong(*fold) for fold in plane.folds])
        measured = [mean_and_standard_error(table, plane.folds, of_one_k) for of_one_k in losses]
        self.tested, self.standard_error = np.transpose(measured)
        tests = losses.shape[1]
        self.line, self.constant = (
            sum(plane.mistakes(model, *fold, scale=True) for fold in plane.folds) / tests
            for model in (LeastSquaresClassifier(), DummyClassifier())
        )


def _steps(column: Column) -> Array:
    """The values of a column that repeats only a few. The picture gives each a strip of its own."""
    values = np.unique(column.values[~np.isnan(column.values)])
    few = 1 < len(values) <= min(12, len(column.values) // 10)
    return values if few or column.levels else values[:0]


def _positions(column: Column, rng: np.random.Generator) -> Array:
    """Where a column's rows are drawn."""
    values = np.nan_to_num(column.values, nan=np.nanmedian(column.values))
    steps = _steps(column)
    gap = np.diff(steps).min() if len(steps) > 1 else 0
    return values + gap * rng.uniform(-0.3, 0.3, len(values))


def _rows_to_draw(y: Array, rng: np.random.Generator) -> Array:
    """A random few, and some of every class however rare."""
    rows = rng.permutation(len(y))
    of_each = [rows[y[rows] == code][:5] for code in range(y.max() + 1)]
    return np.unique(np.concatenate([rows[:_MOST_DRAWN], *of_each]))
