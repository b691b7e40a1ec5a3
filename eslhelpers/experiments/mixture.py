"""Samples from a mixture in the plane, which several explorers share."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._validation import Array, points
from ..populations import MixturePopulation, balanced_sample

MAX_N = 1000


class GrowingSample:
    """Samples of up to MAX_N points, in which a larger n extends a smaller one.

    Sample 0 begins with X and y, if they are given.
    """

    def __init__(self, population: MixturePopulation, X: Any = None, y: Any = None) -> None:
        if not isinstance(population, MixturePopulation) or population.p != 2:
            raise ValueError("population must be a MixturePopulation with p = 2; or leave it out.")
        self.population = population
        self._given = None if X is None else _classes_in_turn(X, y, len(population.priors))
        self.first_n = 0 if self._given is None else len(self._given[1])

    def first(self, n: int, seed: int) -> tuple[Array, Array]:
        X, y = balanced_sample(self.population, MAX_N, seed)
        if seed == 0 and self._given:
            X[: self.first_n], y[: self.first_n] = self._given
        return X[:n], y[:n]


def _classes_in_turn(X: ArrayLike, y: ArrayLike, classes: int) -> tuple[Array, Array]:
    """The sample in an order in which any first n rows keep the classes' proportions."""
    X, y = points("X", X, 2), np.asarray(y)
    if y.shape != (len(X),) or not np.isin(y, range(classes)).all() or not 10 <= len(y) <= MAX_N:
        raise ValueError(
            f"With a population, X needs 10 to {MAX_N} rows and y a class 0, 1, … for each; "
            "or leave the population out."
        )
    turns = np.empty(len(y))
    for code in range(classes):
        turns[y == code] = np.linspace(0, 1, np.sum(y == code), endpoint=False)
    order = np.lexsort([y, turns])
    return X[order], y[order]
