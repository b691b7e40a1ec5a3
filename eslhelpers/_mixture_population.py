"""A classification problem whose truth is known."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist
from scipy.special import logsumexp, softmax

from ._validation import Array, Rng, count, fits_in_memory, points

_BLOCK = 20_000
_REACH = 5.5  # standard deviations; less than 3e-7 of a component lies further out
_STEPS_PER_SD = {1: 4000, 2: 25}
_MONTE_CARLO_POINTS = 200_000


class MixturePopulation:
    """Classes 0, 1, …, each an equal mixture of Gaussians N(mean, variance · I).

    `means` has shape (classes, components, p). `priors` are the classes' probabilities, equal by
    default. A `loss` is a matrix indexed [true class, predicted class], 0–1 loss by default.
    Risks come from quadrature for p ≤ 2, and from 200,000 fixed random points above that.
    """

    def __init__(
        self, means: ArrayLike, variance: float = 0.2, priors: ArrayLike | None = None
    ) -> None:
        self.means = np.array(means, dtype=float)
        if self.means.ndim != 3 or self.means.size == 0:
            raise ValueError(
                f"means must have shape (classes, components, p); got {self.means.shape}. "
                "Two classes on a line, with one component each, are [[[-1]], [[1]]]."
            )
        if not np.isfinite(self.means).all():
            raise ValueError("means contains NaN or infinity. Replace those entries.")
        if not 0 < variance < np.inf:
            raise ValueError(f"variance must be finite and above 0; got {variance}.")
        self.variance = variance
        classes, _, self.p = self.means.shape
        self.priors = np.full(classes, 1 / classes) if priors is None else np.array(priors, float)
        if self.priors.shape != (classes,):
            raise ValueError(f"priors must have one entry for each of the {classes} classes.")
        if not (self.priors >= 0).all() or abs(self.priors.sum() - 1) > 1e-8:
            raise ValueError(
                f"priors must be at least 0 and sum to 1; {self.priors} sum to "
                f"{self.priors.sum():.9g}. Divide non-negative weights by their sum."
            )

    def sample(self, n: int, rng: Rng = None) -> tuple[Array, Array]:
        """n independent pairs: X of shape (n, p) and classes y of shape (n,)."""
        n = count("n", n)
        fits_in_memory(f"A sample with n = {n:,} and p = {self.p:,}", n * (self.p + 1))
        generator = np.random.default_rng(rng)
        y = generator.choice(len(self.priors), n, p=self.priors)
        return self._sample_inputs(y, generator), y

    def _sample_inputs(self, y: Array, generator: np.random.Generator) -> Array:
        centres = self.means[y, generator.integers(self.means.shape[1], size=len(y))]
        return centres + np.sqrt(self.variance) * generator.standard_normal(centres.shape)

    def posterior(self, X: ArrayLike) -> Array:
        """P(Y = j | X = x): shape (len(X), classes)."""
        return softmax(self._log_joint(points("X", X, self.p)), axis=1)

    def density(self, X: ArrayLike) -> Array:
        """The density of X, over all classes, at each row."""
        return np.exp(self._log_joint(points("X", X, self.p))).sum(axis=1)

    def bayes_risk(self, loss: ArrayLike | None = None) -> float:
        """The smallest expected loss that any rule can have."""
        return float(sum(costs.min(axis=1).sum() for _, costs in self._costs(loss)))

    def risk(self, fitted_model: Any, loss: ArrayLike | None = None) -> float:
        """The expected loss of a fitted classifier on a new point."""
        total = 0.0
        for X, costs in self._costs(loss):
            total += _total_cost(costs, fitted_model.predict(_as_fitted(fitted_model, X)))
        return float(total)

    def risk_path(self, fitted_knn: Any, ks: ArrayLike, loss: ArrayLike | None = None) -> Array:
        """`risk` of a fitted KNNClassifier for every k in `ks`, from one neighbour search."""
        totals = []
        for X, costs in self._costs(loss):
            path = fitted_knn.predict_path(_as_fitted(fitted_knn, X), ks)
            totals.append([_total_cost(costs, predictions) for predictions in path])
        return np.sum(totals, axis=0)

    def _log_joint(self, X: Array) -> Array:
        """log P(Y = j) + log density of X in class j. Logs keep far points from giving 0/0."""
        logs = np.empty((len(X), len(self.priors)))
        for start in range(0, len(X), _BLOCK):
            for j, means in enumerate(self.means):
                squares = cdist(means, X[start : start + _BLOCK], "sqeuclidean")
                logs[start : start + _BLOCK, j] = logsumexp(squares / -(2 * self.variance), axis=0)
        with np.errstate(divide="ignore"):
            weights = np.log(self.priors / self.means.shape[1])
        return logs + weights - self.p / 2 * np.log(2 * np.pi * self.variance)

    def _costs(self, loss: ArrayLike | None) -> Iterator[tuple[Array, Array]]:
        """Blocks of nodes, with what predicting each class there adds to the risk."""
        J = len(self.priors)
        matrix = 1 - np.eye(J) if loss is None else np.asarray(loss, dtype=float)
        if matrix.shape != (J, J):
            raise ValueError(
                f"loss has shape {matrix.shape}; expected ({J}, {J}). "
                "Give a row for each true class and a column for each predicted class."
            )
        if not np.isfinite(matrix).all():
            raise ValueError("loss contains NaN or infinity. Use a large finite cost instead.")
        nodes, masses = _nodes(
            tuple(self.means.flat), self.means.shape, self.variance, tuple(self.priors)
        )
        for start in range(0, len(nodes), _BLOCK):
            yield nodes[start : start + _BLOCK], masses[start : start + _BLOCK] @ matrix


@lru_cache(maxsize=2)
def _nodes(means: tuple, shape: tuple, variance: float, priors: tuple) -> tuple[Array, Array]:
    """Points to integrate over, and the probability of each class at each. Keyed by value."""
    population = MixturePopulation(np.reshape(means, shape), variance, priors)
    if population.p > 2:
        nodes, _ = population.sample(_MONTE_CARLO_POINTS, rng=0)
        return nodes, population.posterior(nodes) / len(nodes)
    nodes = _lattice(population.means.reshape(-1, population.p), np.sqrt(variance))
    masses = np.exp(population._log_joint(nodes))
    return nodes, masses / masses.sum()


def _lattice(centres: Array, sd: float) -> Array:
    """An even lattice within reach of the centres, however far apart they are."""
    p = centres.shape[1]
    # A tilted lattice has no row along a horizontal or vertical boundary, so errors cancel.
    tilt = np.eye(1) if p == 1 else np.array([[np.cos(1), np.sin(1)], [-np.sin(1), np.cos(1)]])
    centres = centres @ tilt.T / sd

    def cube(ticks: Array) -> Array:
        return np.stack(np.meshgrid(*[ticks] * p), axis=-1).reshape(-1, p)

    around = cube(np.arange(-np.ceil(_REACH), np.ceil(_REACH) + 1))
    cells = np.unique((np.round(centres)[:, None] + around).reshape(-1, p), axis=0)
    cells = cells[KDTree(centres).query(cells)[0] < _REACH + 0.5]
    within = cube((np.arange(_STEPS_PER_SD[p]) + 0.5) / _STEPS_PER_SD[p] - 0.5)
    return (cells[:, None] + within).reshape(-1, p) * sd @ tilt


def _as_fitted(model: Any, X: Array) -> Any:
    names = getattr(model, "feature_names_in_", None)
    return X if names is None else pd.DataFrame(X, columns=names)


def _total_cost(costs: Array, predictions: ArrayLike) -> float:
    chosen = np.asarray(predictions) == np.arange(costs.shape[1])[:, None]
    if chosen.sum() != len(costs):
        raise ValueError(
            f"The model must predict one class from 0 to {costs.shape[1] - 1} for each row. "
            "Fit a classifier to labels numbered as in population.sample."
        )
    return float(np.einsum("ji,ij->", chosen, costs))
