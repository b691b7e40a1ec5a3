"""Lesson 2 in the plane: k-NN and least squares between two classes, with their true risks."""

from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .._validation import Array, points
from ..models import KNNClassifier, LeastSquaresClassifier
from ..populations import MixturePopulation, balanced_sample
from ._shortcuts.lattice import Lattice, lattice_side

MAX_N = 1000


class Errors(NamedTuple):
    """Each has an entry for each k."""

    training: Array
    risk: Array
    lead: Array  # over the grid: positive where class 1 wins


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


class MixtureFits:
    def __init__(self, X: ArrayLike, y: ArrayLike, population: MixturePopulation) -> None:
        self._samples = GrowingSample(population, X, y)
        if len(population.priors) != 2:
            raise ValueError(
                "The population must have two classes. Use explore.classifier for more."
            )
        self._lattices = cache(partial(Lattice, population))
        self.grid, self.first_n = self._lattices(lattice_side(10)).grid, self._samples.first_n
        self.bayes_boundary = self.grid, population.posterior(self.grid)
        self.bayes_risk = population.bayes_risk()

    def draw(self, n: int, seed: int) -> None:
        """Make `X` and `y` this sample, and fit it."""
        self.X, self.y = self._samples.first(n, seed)
        path = KNNClassifier(1).fit(self.X, self.y).predict_path(self.X, np.arange(1, n + 1))
        self._training = np.mean(path != self.y, axis=1)
        self._lattice = self._lattices(lattice_side(n))
        self.grid, self._on_lattice = self._lattice.grid, self._lattice.fit(self.X, self.y)

    def knn(self, ks: Array) -> Errors:
        leads, risks = self._on_lattice(ks)
        return Errors(self._training[ks - 1], risks, leads)

    def line_risk(self) -> float:
        fits = LeastSquaresClassifier().fit(self.X, self.y)
        if len(fits.classes_) == 1:
            return self._samples.population.risk(fits)
        return float(self._lattice.risks(np.diff(fits.predict_indicators(self.grid)).T)[0])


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
