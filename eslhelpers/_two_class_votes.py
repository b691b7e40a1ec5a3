"""The k-NN vote between two classes, for every k, as a continuous function of the query."""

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

    def __init__(self, X: Array, y: Array, queries: Array, dtype: DTypeLike = float) -> None:
        # |q - x|² less |q|², which cancels in a lead. Centring keeps the digits that matter.
        centre = X.mean(axis=0)
        X = X - centre
        queries = np.column_stack([queries - centre, np.ones(len(queries))]).astype(dtype)
        terms = np.column_stack([-2 * X, np.sum(X**2, axis=1)])
        self._sorted = []
        for code in (0, 1):
            missing = max(0, len(X) // 2 + 1 - np.sum(y == code))
            own = np.vstack([terms[y == code], np.tile([0, 0, _FAR], (missing, 1))])
            self._sorted.append(queries @ own.T.astype(dtype))
            self._sorted[-1].sort(axis=1)

    def leads(self, ks: Array) -> Array:
        """Positive where class 1 wins: shape (len(ks), queries)."""
        needed = ks // 2 + 1
        zeros, ones = self._sorted
        return (zeros.take(ks - needed, axis=1) - ones.take(needed - 1, axis=1)).T.copy()
