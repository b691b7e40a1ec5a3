"""The k-NN vote between two classes, for every k, as a continuous function of the query."""

from typing import Self

import numpy as np
from numpy.typing import DTypeLike

from ._validation import Array

_FAR = 1e30  # stands for the distance to a neighbour that a class does not have


class TwoClassVotes:
    """For points in the plane, without ties.

    Class 1 wins with a = k // 2 + 1 votes, which it has exactly when its a-th nearest point is
    nearer than the (k - a + 1)-th of class 0. The difference of those two squared distances is
    continuous, so a coarse grid locates the boundary to well within a cell.
    """

    def __init__(self, queries: Array, most_points: int, dtype: DTypeLike = float) -> None:
        self._centre = queries.mean(axis=0)  # centring keeps the digits that matter
        padded = np.column_stack([queries - self._centre, np.ones(len(queries))])
        self._queries = padded.astype(dtype)
        # Every fit reuses this: touching fresh memory would take longer than the sort.
        self._room = np.empty((2, len(queries) * most_points), dtype)

    def fit(self, X: Array, y: Array) -> Self:
        X, queries = X - self._centre, self._queries
        terms = np.column_stack([-2 * X, np.sum(X**2, axis=1)])  # |q - x|², less |q|² which cancels
        self._sorted = []
        for code, room in enumerate(self._room):
            missing = max(0, len(X) // 2 + 1 - np.sum(y == code))
            own = np.vstack([terms[y == code], np.tile([0, 0, _FAR], (missing, 1))])
            squares = room[: len(queries) * len(own)].reshape(len(queries), -1)
            np.matmul(queries, own.T.astype(room.dtype), out=squares).sort(axis=1)
            self._sorted.append(squares)
        return self

    def leads(self, ks: Array) -> Array:
        """Positive where class 1 wins: shape (len(ks), queries)."""
        needed = ks // 2 + 1
        zeros, ones = self._sorted
        return (zeros.take(ks - needed, axis=1) - ones.take(needed - 1, axis=1)).T.copy()
