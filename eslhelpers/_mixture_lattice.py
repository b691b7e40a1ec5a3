"""A grid over a two-class mixture in the plane, on which a rule's risk is a quick sum."""

from itertools import product

import numpy as np

from ._mixture_population import MixturePopulation
from ._validation import Array

_SIDE = 141
_WITHIN_CELL = [1 / 6, 1 / 2, 5 / 6]
# Each row interpolates from a cell's four corners to one of nine points inside it.
_BILINEAR = np.array(
    [np.outer([1 - s, s], [1 - t, t]).ravel() for s, t in product(_WITHIN_CELL, repeat=2)],
    np.float32,
)


def _inside_cells(values: Array) -> Array:
    """From a value at each grid point to nine in each cell."""
    square = values.reshape(_SIDE, _SIDE)
    corners = np.stack([square[:-1, :-1], square[:-1, 1:], square[1:, :-1], square[1:, 1:]])
    return (_BILINEAR @ corners.reshape(4, -1)).ravel()


def _ticks(means: Array, variance: float) -> Array:
    """Closest where the points crowd, since that is where a boundary has its detail."""
    reach = 3.2 * np.sqrt(variance)
    even = np.linspace(means.min() - reach, means.max() + reach, 1000)
    crowd = np.exp(-((even - means.reshape(-1, 1)) ** 2) / (2 * variance)).sum(axis=0)
    passed = np.cumsum(crowd / crowd.mean() + 0.15)
    return np.interp(np.linspace(passed[0], passed[-1], _SIDE), passed, even)


class MixtureLattice:
    def __init__(self, population: MixturePopulation) -> None:
        x1, x2 = (_ticks(means, population.variance) for means in population.means.T)
        self.grid = np.stack(np.meshgrid(x1, x2), axis=-1).reshape(-1, 2)
        nodes = np.column_stack([_inside_cells(column) for column in self.grid.T])
        areas = np.tile(np.outer(np.diff(x2), np.diff(x1)).ravel(), len(_BILINEAR))
        masses = areas[:, None] * np.exp(population._log_joint(nodes))
        masses /= masses.sum()
        self.bayes_risk = masses.min(axis=1).sum()
        self._always_zero = masses[:, 1].sum()
        self._cost_of_one = (masses[:, 0] - masses[:, 1]).astype(np.float32)

    def risk(self, lead: Array) -> float:
        """The error rate of predicting 1 where `lead`, continuous over the grid, is positive."""
        return self._always_zero + float((_inside_cells(lead) > 0) @ self._cost_of_one)
