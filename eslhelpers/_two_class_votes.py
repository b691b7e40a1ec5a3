"""The k-NN vote between two classes, for every k, as a continuous function of the query."""

import numpy as np
from scipy.spatial.distance import cdist

from ._validation import Array

_BLOCK_NUMBERS = 2**17
_FAR = 1e6  # stands for the distance to a neighbour that a class does not have


class TwoClassVotes:
    """For inputs without ties.

    Class 1 wins with a = k // 2 + 1 votes, which it has exactly when its a-th nearest point is
    nearer than the (k - a + 1)-th of class 0. The difference of those two squared distances is
    continuous, so a coarse grid locates the boundary to well within a cell.
    """

    def __init__(self, X: Array, y: Array, queries: Array) -> None:
        depth = len(X) // 2 + 1
        self._sorted = [_sorted_squares(queries, X[y == code], depth) for code in (0, 1)]

    def lead(self, k: Array | int) -> Array:
        """Positive where class 1 wins: shape (queries,), or (queries, len(k))."""
        needed = k // 2 + 1
        return self._sorted[0].take(k - needed, axis=1) - self._sorted[1].take(needed - 1, axis=1)


def _sorted_squares(queries: Array, X: Array, depth: int) -> Array:
    squares = np.full((len(queries), max(depth, len(X))), _FAR, np.float32)
    size = _BLOCK_NUMBERS // squares.shape[1]
    for start in range(0, len(queries), size):
        block = squares[start : start + size, : len(X)]
        block[:] = cdist(queries[start : start + size], X, "sqeuclidean")
        block.sort(axis=1)
    return squares
