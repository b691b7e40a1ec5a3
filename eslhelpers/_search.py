"""Exact nearest neighbours, by whichever of three methods suits the shape of the data."""

from functools import cached_property

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from ._validation import Array

_BLOCK_NUMBERS = 2**17  # a block's working arrays stay in the processor's cache
_SCREEN_NUMBERS = 2**21  # a matrix product needs taller blocks to reach its speed
_SPARE_CANDIDATES = 4


class NeighbourSearch:
    """Finds the m training points nearest to each query."""

    def __init__(self, X: Array) -> None:
        # A power of two rescales without rounding, and keeps squares from overflowing.
        self._scale = 2.0 ** -np.frexp(max(X.max(), -X.min()))[1]
        self._X = np.multiply(X, self._scale, order="C")
        self.n, self._p = X.shape

    def block_size(self, m: int) -> int:
        """How many queries to pass to `nearest` at a time, so that memory stays bounded."""
        if self._tree_wins(m):
            return max(1, _BLOCK_NUMBERS // m)
        return max(1, (_SCREEN_NUMBERS if self._screening_wins(m) else _BLOCK_NUMBERS) // self.n)

    def nearest(self, queries: Array, m: int) -> tuple[Array, Array]:
        """Squared distances (in a unit of their own) and row numbers, nearest first."""
        queries = queries * self._scale
        if self._tree_wins(m):
            distances, rows = self._tree.query(queries, k=m)
            if (rows < self.n).all():  # the tree gives no row at a distance that overflows
                return distances.reshape(-1, m) ** 2, rows.reshape(-1, m)
        elif self._screening_wins(m):
            return self._screen(queries, m)
        return self._exhaustive(queries, m)

    def _tree_wins(self, m: int) -> bool:
        return self._p <= 8 and 12 * m * 2 ** (self._p / 2) < self.n

    def _screening_wins(self, m: int) -> bool:
        return self._p > 8 and 8 * (m + _SPARE_CANDIDATES) < self.n

    @cached_property
    def _tree(self) -> KDTree:
        return KDTree(self._X, balanced_tree=False)

    def _exhaustive(self, queries: Array, m: int) -> tuple[Array, Array]:
        return _smallest(cdist(queries, self._X, "sqeuclidean"), m)

    @cached_property
    def _centred(self) -> tuple[Array, Array, Array]:
        centre = self._X.mean(axis=0)
        X = np.subtract(self._X, centre, out=np.empty(self._X.shape, np.float32))
        return centre, X, np.einsum("ij,ij->i", X, X)

    def _screen(self, queries: Array, m: int) -> tuple[Array, Array]:
        """Shortlist by |a|² - 2a·b + |b|², which is fast but rounds badly; then measure exactly."""
        centre, X, norms = self._centred
        shifted = queries - centre
        if np.abs(shifted).max() > 1e9:  # single precision would overflow
            return self._exhaustive(queries, m)
        rough = (-2 * shifted).astype(np.float32) @ X.T
        rough += norms
        shortlist, cutoff = _shortlist(rough, m + _SPARE_CANDIDATES)
        exact = np.empty(shortlist.shape)
        for column, candidates in enumerate(shortlist.T):
            gaps = self._X[candidates] - queries
            exact[:, column] = np.einsum("ij,ij->i", gaps, gaps)
        distances, order = _smallest(exact, m)
        rows = np.take_along_axis(shortlist, order, axis=1)

        # Where rounding could have kept a true neighbour off the list, search everything.
        query_norms = np.einsum("ij,ij->i", shifted, shifted)
        # A neighbour's norm is at most the query's plus its distance, so outliers do not matter.
        largest = np.minimum(norms.max(), (np.sqrt(query_norms) + np.sqrt(distances[:, -1])) ** 2)
        rounding = 2 * (self._p + 4) * np.finfo(np.float32).eps * (query_norms + largest)
        unsure = distances[:, -1] >= cutoff + query_norms - rounding
        if unsure.any():
            distances[unsure], rows[unsure] = self._exhaustive(queries[unsure], m)
        return distances, rows


def _shortlist(values: Array, m: int) -> tuple[Array, Array]:
    """Columns of each row's m smallest values, and a value that no other column is below."""
    if m > 24:
        columns = np.argpartition(values, m, axis=1)
        return columns[:, :m], np.take_along_axis(values, columns[:, m, None], axis=1)[:, 0]
    # For a short list, taking the minimum m times beats a partition. It overwrites `values`.
    rows, columns = np.arange(len(values)), np.empty((len(values), m), np.intp)
    for place in range(m):
        columns[:, place] = values.argmin(axis=1)
        values[rows, columns[:, place]] = np.inf
    return columns, values.min(axis=1)


def _smallest(values: Array, m: int) -> tuple[Array, Array]:
    """Each row's m smallest values in order, and their columns."""
    if 3 * m < values.shape[1]:
        columns = np.argpartition(values, m - 1, axis=1)[:, :m]
        smallest, order = _smallest(np.take_along_axis(values, columns, axis=1), m)
        return smallest, np.take_along_axis(columns, order, axis=1)
    columns = values.argsort(axis=1)[:, :m]
    return values.take(columns + np.arange(0, values.size, values.shape[1])[:, None]), columns
