"""Cross-validation of a table. Whatever is learnt, is learnt from the training rows alone."""

from collections.abc import Callable, Iterator

import numpy as np

from ._knn import KNNClassifier, KNNRegressor
from ._table import CLASSIFICATION, Table
from ._validation import Array

FOLDS = 5
_BLOCK_ROWS = 1000


def splits(table: Table, rows: Array, rng: np.random.Generator) -> list[tuple[Array, Array]]:
    """Training and test rows of each fold. Rows are shuffled, and each class is dealt evenly."""
    rows = rng.permutation(rows)
    order = np.arange(len(rows))
    if table.task == CLASSIFICATION:
        order = np.argsort(table.y[rows], kind="stable")
    folds = np.argsort(order) % FOLDS
    return [(rows[folds != fold], rows[folds == fold]) for fold in range(FOLDS)]


def encoder(table: Table, training: Array) -> Callable[[Array], Array]:
    """The function that prepares rows of `table.X` for a model fitted to the `training` rows.

    Numbers are filled with the median and standardised, a category becomes a 0/1 column,
    and a column that is constant in training is left out.
    """
    numeric, indicators, statistics = [], [], []
    for place, column in enumerate(table.inputs):
        values = column.values[training]
        known = values[~np.isnan(values)]
        if len(known) == 0 or np.ptp(known) <= 1e-15 * np.abs(known).max():
            continue
        if column.levels:
            indicators.append((place, np.unique(known)))
            continue
        median, unit = np.median(known), np.ptp(known)  # in this unit no square overflows
        filled = np.nan_to_num((values - median) / unit)
        numeric.append(place)
        statistics.append((median, median + unit * filled.mean(), unit * filled.std()))
    medians, means, sds = np.reshape(statistics, (-1, 3)).T

    def encode(X: Array) -> Array:
        numbers = (np.where(np.isnan(X[:, numeric]), medians, X[:, numeric]) - means) / sds
        encoded = np.hstack([numbers, *[X[:, [place]] == seen for place, seen in indicators]])
        return encoded if encoded.size else np.zeros((len(X), 1))

    return encode


def losses(table: Table, rows: Array, predictions: Array) -> Array:
    if table.task == CLASSIFICATION:
        return predictions != table.y[rows]
    return (predictions - table.y[rows]) ** 2


def constant_prediction(table: Table, training: Array) -> Array:
    """The commonest class, or the mean."""
    y = table.y[training]
    return np.asarray(np.bincount(y).argmax() if table.task == CLASSIFICATION else y.mean())


def knn_paths(
    table: Table, training: Array, queries: Array, ks: Array
) -> Iterator[tuple[slice, Array]]:
    """Yield a block of `queries` at a time: its slice, and predictions of shape (ks, block)."""
    encode = encoder(table, training)
    model = KNNClassifier(1) if table.task == CLASSIFICATION else KNNRegressor(1)
    model.fit(encode(table.X[training]), table.y[training])
    for start in range(0, len(queries), _BLOCK_ROWS):
        block = slice(start, start + _BLOCK_ROWS)
        yield block, model.predict_path(encode(queries[block]), ks)


def knn_losses(table: Table, training: Array, test: Array, ks: Array) -> Iterator[Array]:
    """Yield the losses on a block of `test` rows at a time: shape (ks, block)."""
    for block, path in knn_paths(table, training, table.X[test], ks):
        yield losses(table, test[block], path)
