"""Lesson 6's three experiments on scikit-learn's bundled data, quick enough for a slider."""

from functools import cache

import numpy as np
from scipy import linalg
from sklearn import datasets

from ._cross_validation import FOLDS
from ._least_squares import _solve
from ._validation import Array

TOP_K, TOP_NOISE = 100, 200
DEVELOPMENT_ROWS, TEST_DIGITS = 400, 500


@cache
def _shipped(name: str) -> tuple[Array, Array]:
    return getattr(datasets, f"load_{name}")(return_X_y=True)


def shuffled(name: str, seed: int) -> tuple[Array, Array]:
    X, y = _shipped(name)
    order = np.random.default_rng(seed).permutation(len(y))
    return X[order], y[order]


def _folds(n: int) -> list[tuple[Array, Array]]:
    rows = np.arange(n)
    return [(np.delete(rows, test), test) for test in np.array_split(rows, FOLDS)]


def _squared_distances(queries: Array, X: Array) -> Array:
    """By a matrix product, which is accurate for centred data and exact for pixel counts."""
    squares = (-2 * queries) @ X.T
    squares += np.einsum("ij,ij->i", X, X)
    squares += np.einsum("ij,ij->i", queries, queries)[:, None]
    return squares


def tumour_predictions(scale: bool, seed: int) -> tuple[Array, Array, Array]:
    """k-NN's class for k = 1, …, TOP_K, shape (rows, TOP_K): for the development rows by
    cross-validation, for the same rows when fitted to them all, and for the held-out rows.
    """
    X, y = shuffled("breast_cancer", seed)

    def path(training: Array, test: Array) -> Array:
        Z = (X - X[training].mean(axis=0)) / (X[training].std(axis=0) if scale else 1)
        nearest = _squared_distances(Z[test], Z[training]).argsort(axis=1)[:, :TOP_K]
        return 2 * y[training][nearest].cumsum(axis=1) > np.arange(1, TOP_K + 1)

    tested = np.vstack([path(*fold) for fold in _folds(DEVELOPMENT_ROWS)])
    fitted = path(np.arange(DEVELOPMENT_ROWS), np.arange(len(y)))
    return tested, fitted[:DEVELOPMENT_ROWS], fitted[DEVELOPMENT_ROWS:]


class NoisyDiabetes:
    """Cross-validated predictions from the ten standardised inputs and p columns of N(0, 1).

    `y` is in units of its standard deviation. `least_squares` has a row for each p from 0.
    """

    def __init__(self, seed: int) -> None:
        X, y = shuffled("diabetes", seed)
        self.y = y / y.std()
        noise = np.random.default_rng([seed, 1]).standard_normal((len(y), TOP_NOISE))
        self._real, self._folds = X.shape[1], []
        fits, constants = [], []
        for training, test in _folds(len(y)):
            Z = np.hstack([(X - X[training].mean(axis=0)) / X[training].std(axis=0), noise])
            Z -= Z[training].mean(axis=0)
            Z, queries, known = Z[training], Z[test], self.y[training]
            self._folds.append((Z, queries, known))
            # A leading block of a Cholesky factor is the factor of the model with fewer inputs.
            factor = linalg.cholesky(Z.T @ Z, lower=True, check_finite=False)
            sides = np.column_stack([Z.T @ known, queries.T])
            solved = linalg.solve_triangular(factor, sides, lower=True, check_finite=False)
            fits.append(known.mean() + (solved[:, :1] * solved[:, 1:]).cumsum(axis=0))
            constants.append(np.full(len(test), known.mean()))
        self.least_squares = np.hstack(fits)[self._real - 1 :]
        self.constant = np.concatenate(constants)

    def knn(self, p: int, k: int) -> Array:
        width, parts = self._real + p, []
        for Z, queries, known in self._folds:
            squares = _squared_distances(queries[:, :width], Z[:, :width])
            near = squares <= np.partition(squares, k - 1, axis=1)[:, k - 1, None]
            parts.append(near @ known / near.sum(axis=1))
        return np.concatenate(parts)

    def error(self, predictions: Array) -> Array:
        return np.mean((predictions - self.y) ** 2, axis=-1)


class GrowingDigits:
    """Predictions for TEST_DIGITS held-out images from the first n of the others."""

    def __init__(self, seed: int) -> None:
        X, y = shuffled("digits", seed)
        self.X_test, self.y_test = X[:TEST_DIGITS], y[:TEST_DIGITS]
        self.X, self.y = X[TEST_DIGITS:], y[TEST_DIGITS:]
        self.squares = _squared_distances(self.X_test.astype("f4"), self.X.astype("f4"))
        self._indicators = np.eye(10, dtype="f4")[self.y]

    def knn(self, n: int, k: int) -> Array:
        """Whole numbers throughout, so tied images share their weight alike on every platform."""
        squares, indicators = self.squares[:, :n], self._indicators[:n]
        kth = np.partition(squares, k - 1, axis=1)[:, k - 1, None]
        nearer, tied = (squares < kth) @ indicators, (squares == kth) @ indicators
        votes = nearer * tied.sum(axis=1)[:, None] + tied * (k - nearer.sum(axis=1))[:, None]
        return votes.argmax(axis=1)

    def least_squares(self, n: int) -> Array:
        seen = np.unique(self.y[:n])
        intercepts, coefficients = _solve(self.X[:n], self.y[:n, None] == seen)
        return seen[(self.X_test @ coefficients.T + intercepts).argmax(axis=1)]
