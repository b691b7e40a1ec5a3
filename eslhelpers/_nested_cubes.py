"""Predicting at the centre of [-1, 1]ᵖ for every p at once.

Dimension p uses the first p coordinates of the same points, and sample size n the first n of
them. With the random numbers shared, a curve over p is smooth and moves steadily with n.
"""

import numpy as np

from ._validation import Array

TOP_P = 10


def bump(x1: Array, squared_norm: Array) -> Array:
    return np.exp(-8 * squared_norm)


def cubic(x1: Array, squared_norm: Array) -> Array:
    return (x1 + 1) * (x1 + 1) * (x1 + 1) / 2


def linear(x1: Array, squared_norm: Array) -> Array:
    return x1


def _columns_of_smallest(values: Array, k: int) -> Array:
    if k == 1:
        return values.argmin(axis=1)[:, None]
    # Several times faster than argpartition, which is needed only after a tie at the k-th place.
    places = np.flatnonzero(values <= np.partition(values, k - 1, axis=1)[:, k - 1, None])
    if len(places) != k * len(values):
        return np.argpartition(values, k - 1, axis=1)[:, :k]
    return places.reshape(-1, k) - np.arange(0, values.size, values.shape[1])[:, None]


class NestedCubes:
    """`repeats` training sets of `size` points. `X` has shape (TOP_P, repeats, size)."""

    def __init__(self, size: int, repeats: int, seed: int) -> None:
        self.X = np.random.default_rng(seed).random((TOP_P, repeats, size), np.float32)
        self.X *= 2
        self.X -= 1
        self.squared_norms = np.square(self.X)
        for p in range(1, TOP_P):
            self.squared_norms[p] += self.squared_norms[p - 1]

    def neighbours(self, p: int, n: int, k: int) -> tuple[Array, Array]:
        """The first coordinate and squared norm of the k nearest points: each (repeats, k)."""
        norms = self.squared_norms[p - 1]
        nearest = _columns_of_smallest(norms[:, :n], k)
        places = nearest + np.arange(0, norms.size, norms.shape[1])[:, None]
        return self.X[0].take(places), norms.take(places)

    def least_squares(self, values: Array, top_p: int) -> tuple[Array, Array]:
        """For p = 1, …, top_p: the fit to `values` (repeats, n) at the centre, and the variance
        that unit noise in them would add. Each has shape (top_p, repeats).
        """
        repeats, n = values.shape
        columns = np.ones((repeats, top_p + 2, n), np.float32)
        columns[:, 1:-1] = self.X[:top_p, :, :n].transpose(1, 0, 2)
        columns[:, -1] = values
        products = (columns @ columns.transpose(0, 2, 1)).astype(float)
        # A leading block of a Cholesky factor is the factor of the model with fewer inputs.
        factor = np.linalg.cholesky(products[:, :-1, :-1])
        sides = np.zeros((repeats, top_p + 1, 2))
        sides[:, 0, 0], sides[:, :, 1] = 1, products[:, :-1, -1]
        centre, scores = np.linalg.solve(factor, sides).T
        return (centre * scores).cumsum(axis=0)[1:], (centre**2).cumsum(axis=0)[1:]
