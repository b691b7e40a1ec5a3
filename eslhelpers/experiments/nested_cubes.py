"""Lesson 4: predicting at the centre of [-1, 1]ᵖ, for every p.

Dimension p uses the first p coordinates of the same points, and sample size n the first n of
them. With the random numbers shared, a curve over p is smooth and moves steadily with n.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from .._validation import Array
from ..models import LeastSquares
from ._shortcuts.distance_table import Nearest
from ._shortcuts.nested_columns import nested_fits

TOP_P, TOP_N = 10, 1000
# Each is a function of x₁ and ‖x‖².
TARGETS: dict[str, Callable[[Any, Any], Any]] = {
    "bump": lambda x1, squared_norm: np.exp(-8 * squared_norm),
    "cubic": lambda x1, squared_norm: (x1 + 1) * (x1 + 1) * (x1 + 1) / 2,
    "linear": lambda x1, squared_norm: x1,
}


class Estimates(NamedTuple):
    """Each array has an entry for each training set, and is a mean over its neighbours."""

    values: Array
    x1: Array
    distance: Array
    numbers: dict[str, float]


class OneSample(NamedTuple):
    x1: Array
    y: Array
    line: Array  # the least-squares fit at x₁ = -1 and 1, with the other inputs at 0
    nearest: int


class NestedCubes:
    """`repeats` training sets. `X` has shape (TOP_P, repeats, TOP_N)."""

    def __init__(self, repeats: int, seed: int) -> None:
        self._seed = seed
        self.X = np.random.default_rng(seed).random((TOP_P, repeats, TOP_N), np.float32)
        self.X *= 2
        self.X -= 1
        self._squared_norms = np.square(self.X)
        for p in range(1, TOP_P):  # cumsum over the first axis is several times slower
            self._squared_norms[p] += self._squared_norms[p - 1]

    def knn(self, target: str, p: int, n: int, k: int) -> Estimates:
        """Without noise."""
        f, norms = TARGETS[target], self._squared_norms[p - 1]
        near = Nearest(norms[:, :n], k)
        places = near.columns + np.arange(0, norms.size, TOP_N)[:, None]
        x1, squares = self.X[0].take(places), norms.take(places)
        values, distance, truth = (
            near.mean(f(x1, squares)),
            near.mean(np.sqrt(squares)),
            f(0.0, 0.0),
        )
        numbers = {
            "truth": truth,
            "mean estimate": values.mean(),
            "bias²": (values.mean() - truth) ** 2,
            "variance": values.var(),
            "MSE": np.mean((values - truth) ** 2),
            "mean distance": distance.mean(),
        }
        return Estimates(values, near.mean(x1), distance, numbers)

    def epes(self, target: str, top_p: int, n: int) -> tuple[Array, Array]:
        """Of 1-NN and of least squares, for p = 1, …, top_p and a target that depends on x₁ alone.

        Unit noise is integrated out: 1-NN pays for it twice.
        """
        f, X = TARGETS[target], self.X[:top_p, :, :n].transpose(1, 2, 0)
        knn = [2 + self.knn(target, p, n, 1).numbers["MSE"] for p in range(1, top_p + 1)]
        fits, spreads = nested_fits(X, f(X[..., 0], None), np.zeros((1, top_p)))
        return np.array(knn), 1 + ((fits - f(0.0, 0.0)) ** 2 + spreads).mean(axis=0)[1:, 0]

    def first_sample(self, target: str, p: int, n: int) -> OneSample:
        """With unit noise."""
        X = self.X[:p, 0, :n].T.astype(float)
        noise = np.random.default_rng([self._seed, 1]).standard_normal(n)
        y = TARGETS[target](X[:, 0], None) + noise
        line = LeastSquares().fit(X, y).predict(np.outer([-1, 1], np.eye(p)[0]))
        return OneSample(X[:, 0], y, line, int(self._squared_norms[p - 1, 0, :n].argmin()))
