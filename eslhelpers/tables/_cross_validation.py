"""The folds of a table, and the standard error of what is measured on them."""

import warnings

import numpy as np
from sklearn import model_selection as selection

from .._validation import Array
from ._table import CLASSIFICATION, Table

FOLDS = 5
Folds = list[tuple[Array, Array]]


def splits(table: Table, rows: Array, rng: np.random.Generator) -> Folds:
    """The training rows and the test rows of each fold."""
    if table.order and np.ptp(table.order.values[rows]) > 0:
        return _earlier_and_later(table.order.values, rows)
    y, groups = table.y[rows], None if table.groups is None else table.groups[rows]
    size = min(FOLDS, len(np.unique(rows if groups is None else groups)))
    stratify = table.task == CLASSIFICATION and np.bincount(y).max() >= size
    if groups is None:
        kind = selection.StratifiedKFold if stratify else selection.KFold
    else:
        kind = selection.StratifiedGroupKFold if stratify else selection.GroupKFold
    splitter = kind(size, shuffle=True, random_state=int(rng.integers(2**32)))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")  # it is in fewer folds
        pairs = list(splitter.split(rows, y, groups))
    return [(rows[training], rows[test]) for training, test in pairs if len(test)]


def _earlier_and_later(times: Array, rows: Array) -> Folds:
    """Rows that share a time stay together."""
    moments, ranks = np.unique(times[rows], return_inverse=True)
    pairs = selection.TimeSeriesSplit(min(FOLDS, len(moments) - 1)).split(moments)
    return [(rows[np.isin(ranks, past)], rows[np.isin(ranks, later)]) for past, later in pairs]


def standard_error(losses: Array, groups: Array | None = None) -> float:
    """Of the mean loss, from a row of losses for each repeat. Groups count as one unit each.

    Splitting the same rows again adds no data, so the repeats' variances are averaged.
    """
    gaps = losses - losses.mean(axis=1, keepdims=True)
    if groups is not None:
        gaps = np.array([np.bincount(groups, one) for one in gaps])
    units = gaps.shape[1]
    return np.sqrt(np.mean(np.sum(gaps**2, axis=1)) * units / (units - 1)) / losses.shape[1]
