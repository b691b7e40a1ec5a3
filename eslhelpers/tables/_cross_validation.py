"""Cross-validation of a table. Whatever is learnt, is learnt from the training rows alone."""

from collections.abc import Callable
from functools import partial

import numpy as np
from sklearn import model_selection as selection
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

from .._validation import Array
from ._table import CLASSIFICATION, Table

FOLDS = 5
Folds = list[tuple[Array, Array]]


def splits(table: Table, rows: Array, rng: np.random.Generator, again: bool = False) -> Folds:
    """Training and test rows of each fold: shuffled, with classes shared out and groups whole."""
    rows = rng.permutation(rows)
    y, groups = table.y[rows], None if table.groups is None else table.groups[rows]
    stratify = table.task == CLASSIFICATION and np.unique(y, return_counts=True)[1].min() >= FOLDS
    if groups is not None:
        kind = selection.StratifiedGroupKFold if stratify else selection.GroupKFold
        size = min(FOLDS, len(np.unique(groups)))
        splitter = kind(size, shuffle=True, random_state=int(rng.integers(2**32)))
    elif again and stratify:
        splitter = selection.StratifiedKFold(FOLDS)
    else:
        # Dealt like cards, which also suits a class too small for StratifiedKFold. A first split
        # is always made so: the folds that a seed gives must not change between releases.
        order = np.argsort(y, kind="stable") if table.task == CLASSIFICATION else range(len(y))
        splitter = selection.PredefinedSplit(np.argsort(order) % FOLDS)
    pairs = splitter.split(rows, y, *([] if groups is None else [groups]))
    return [(rows[training], rows[test]) for training, test in pairs if len(test)]


def encoder(table: Table, training: Array, scale: bool = True) -> Callable[[Array], Array]:
    """The function that prepares rows of `table.X` for a model fitted to the `training` rows.

    Numbers are filled with the median and standardised, a category becomes a 0/1 column,
    and a column that is constant in training is left out.
    """
    X = table.X[training]
    low, high = np.fmin.reduce(X), np.fmax.reduce(X)
    sizes = np.fmax(-low, high)
    varies, is_text = high - low > 1e-15 * sizes, np.array([bool(c.levels) for c in table.inputs])
    if not varies.any():
        return lambda rows: np.zeros((len(rows), 1))
    numbers = varies & ~is_text
    steps = [SimpleImputer(strategy="median")] if np.isnan(table.X[:, numbers]).any() else []
    if scale:
        # A power of two rescales without rounding, and keeps squares from overflowing.
        shrink = partial(np.multiply, 2.0 ** -np.frexp(sizes[numbers])[1])
        steps += [FunctionTransformer(shrink), StandardScaler()]
    indicators = _indicators(X[:, varies & is_text])
    columns = make_column_transformer(
        (make_pipeline(*steps) if steps else "passthrough", numbers), (indicators, varies & is_text)
    )
    return columns.fit(X).transform


def _indicators(codes: Array) -> FunctionTransformer:
    """A 0/1 column for each level in `codes`. OneHotEncoder's checks outlast the fits."""
    seen = [(at, level) for at, column in enumerate(codes.T) for level in np.unique(column)]
    sources, levels = np.array(seen, int).reshape(-1, 2).T
    return FunctionTransformer(lambda rows: (rows.take(sources, axis=1) == levels).astype(float))


def standard_error(losses: Array, groups: Array | None = None) -> float:
    """Of the mean loss, from a row of losses for each repeat. Groups count as one unit each.

    Splitting the same rows again adds no data, so the repeats' variances are averaged.
    """
    gaps = losses - losses.mean(axis=1, keepdims=True)
    if groups is not None:
        gaps = np.array([np.bincount(groups, one) for one in gaps])
    units = gaps.shape[1]
    return np.sqrt(np.mean(np.sum(gaps**2, axis=1)) * units / (units - 1)) / losses.shape[1]
