"""k nearest neighbours, for regression and for classification."""

from collections.abc import Callable
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin

from ._inputs import classification_data, query_data, regression_data
from ._local_means import local_means
from ._search import NeighbourSearch
from ._validation import Array, fits_in_memory, neighbour_counts


class _KNN(BaseEstimator):
    def __init__(self, k: int = 5) -> None:
        self.k = k

    def _remember(self, X: Array, y: Array, targets: Array) -> Self:
        neighbour_counts([self.k], len(X))
        # Tied neighbours are summed in stored order: sorting by y frees it from the rows' order.
        order = np.argsort(y)
        self._search, self._targets = NeighbourSearch(X[order]), targets.take(order, axis=1)
        return self

    def _path(self, X: ArrayLike, ks: ArrayLike, finish: Callable[[Array], Array]) -> Array:
        """`finish` turns a block's local means into predictions of shape (ks, block, ...)."""
        queries = query_data(self, X)
        counts = neighbour_counts(ks, self._search.n)
        fits_in_memory("A prediction for every k and row", len(counts) * len(queries))
        path = None
        for block, means in local_means(self._search, self._targets, queries, counts):
            part = finish(means)
            if path is None:
                path = np.empty((len(counts), len(queries), *part.shape[2:]), part.dtype)
            path[:, block] = part
        return np.asarray(path)

    def predict_path(self, X: ArrayLike, ks: ArrayLike) -> Array:
        """Predictions for every k in `ks`, from one search: shape (len(ks), len(X))."""
        return self._path(X, ks, self._decide)

    def predict(self, X: ArrayLike) -> Array:
        """One prediction for each row of X."""
        return self.predict_path(X, [self.k])[0]

    def _decide(self, means: Array) -> Array:
        raise NotImplementedError


class KNNRegressor(RegressorMixin, _KNN):
    """Predicts the mean y of the k nearest training points, by Euclidean distance.

    Points tied at the k-th distance share the remaining weight equally.
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X, y = regression_data(self, X, y)
        return self._remember(X, y, y[None])

    def _decide(self, means: Array) -> Array:
        return means[0].T


class KNNClassifier(ClassifierMixin, _KNN):
    """Predicts the commonest class among the k nearest training points.

    Points tied at the k-th distance share the remaining weight equally.
    A tied vote goes to the first class in sorted order.
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X, self.classes_, codes = classification_data(self, X, y)
        return self._remember(X, codes, codes == np.arange(len(self.classes_))[:, None])

    def predict_proba(self, X: ArrayLike) -> Array:
        """Each class's share of the vote: shape (len(X), classes)."""
        return self._path(X, [self.k], np.transpose)[0]

    def _decide(self, means: Array) -> Array:
        # argmax over so short an axis is several times slower than this loop.
        winners, best = np.zeros(means.shape[1:], np.intp), means[0]
        for code, shares in enumerate(means[1:], start=1):
            np.maximum(winners, code * (shares > best), out=winners)
            best = np.maximum(best, shares)
        return self.classes_.take(winners).T
