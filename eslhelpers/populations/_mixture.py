"""A classification problem whose truth is known."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist
from scipy.special import softmax

from .._validation import Array, Rng, as_fitted, count, fits_in_memory, loss_matrix, points
from ._quadrature import lattice
from ._subclasses import refuse_overrides

_BLOCK = 20_000
_MONTE_CARLO_POINTS = 200_000


class MixturePopulation:
    """Classes 0, 1, …, each an equal mixture of Gaussians N(mean, variance · I).

    `means` has shape (classes, components, p). `variance` is one number, or one for each class.
    `priors` are the classes' probabilities, equal by default.
    A `loss` is a matrix indexed [true class, predicted class], 0–1 loss by default.
    Risks come from quadrature for p ≤ 2, and from 200,000 fixed random points above that.
    """

    def __init__(
        self, means: ArrayLike, variance: ArrayLike = 0.2, priors: ArrayLike | None = None
    ) -> None:
        self.means = np.array(means, dtype=float)
        if self.means.ndim != 3 or self.means.size == 0:
            raise ValueError(
                f"means must have shape (classes, components, p); got {self.means.shape}. "
                "Two classes on a line, with one component each, are [[[-1]], [[1]]]."
            )
        if not np.isfinite(self.means).all():
            raise ValueError("means contains NaN or infinity. Replace those entries.")
        classes, _, self.p = self.means.shape
        variances = np.array(variance, dtype=float)
        positive = (variances > 0) & np.isfinite(variances)
        if variances.shape not in [(), (classes,)] or not positive.all():
            raise ValueError(
                f"variance must be finite and above 0: one number, or one for each of the "
                f"{classes} classes; got {variances}."
            )
        self.variance: Any = variances if variances.shape else variance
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
        spreads = np.sqrt(self._variances[y, None])
        return centres + spreads * generator.standard_normal(centres.shape)

    @property
    def _variances(self) -> Array:
        return np.broadcast_to(self.variance, len(self.means))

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
            total += _total_cost(costs, fitted_model.predict(as_fitted(fitted_model, X)))
        return float(total)

    def risk_path(self, fitted_knn: Any, ks: ArrayLike, loss: ArrayLike | None = None) -> Array:
        """`risk` of a fitted KNNClassifier for every k in `ks`, from one neighbour search."""
        totals = []
        for X, costs in self._costs(loss):
            path = fitted_knn.predict_path(as_fitted(fitted_knn, X), ks)
            totals.append([_total_cost(costs, predictions) for predictions in path])
        return np.sum(totals, axis=0)

    def _log_joint(self, X: Array) -> Array:
        """log P(Y = j) + log density of X in class j. Logs keep far points from giving 0/0."""
        fits_in_memory("A probability for every class and row", len(X) * len(self.priors))
        logs = np.empty((len(X), len(self.priors)))
        for start in range(0, len(X), _BLOCK):
            for j, (means, variance) in enumerate(zip(self.means, self._variances, strict=True)):
                powers = cdist(means, X[start : start + _BLOCK], "sqeuclidean") / -(2 * variance)
                top = powers.max(axis=0)  # SciPy's logsumexp takes three times as long
                logs[start : start + _BLOCK, j] = top + np.log(np.exp(powers - top).sum(axis=0))
        with np.errstate(divide="ignore"):
            weights = np.log(self.priors / self.means.shape[1])
        return logs + weights - self.p / 2 * np.log(2 * np.pi * self._variances)

    def _costs(self, loss: ArrayLike | None) -> Iterator[tuple[Array, Array]]:
        """Blocks of nodes, with what predicting each class there adds to the risk."""
        matrix = loss_matrix(loss, range(len(self.priors)))
        nodes, masses = quadrature(self)
        for start in range(0, len(nodes), _BLOCK):
            yield nodes[start : start + _BLOCK], masses[start : start + _BLOCK] @ matrix


def quadrature(population: MixturePopulation) -> tuple[Array, Array]:
    """Points to integrate over, and the probability of each class at each. They sum to 1."""
    cure = "Use that class itself, with your own means=, variance= and priors=."
    refuse_overrides(population, MixturePopulation, ["sample", "posterior"], cure)
    means = population.means
    variances = population._variances
    priors = population.priors
    return _by_value(tuple(means.flat), means.shape, tuple(variances), tuple(priors))


@lru_cache(maxsize=3)
def _by_value(means: tuple, shape: tuple, variances: tuple, priors: tuple) -> tuple[Array, Array]:
    population = MixturePopulation(np.reshape(means, shape), variances, priors)
    if population.p > 2:
        nodes, _ = population.sample(_MONTE_CARLO_POINTS, rng=0)
        return nodes, population.posterior(nodes) / len(nodes)
    # The classes of each variance get a lattice as fine as they need, which carries their share
    # of the density of X. The posterior then divides each point's mass among all the classes.
    all_nodes = []
    all_masses = []
    for variance in np.unique(population._variances[population.priors > 0]):
        own = population._variances == variance
        nodes = lattice(population.means[own].reshape(-1, population.p), np.sqrt(variance))
        logs = population._log_joint(nodes)
        density = np.exp(logs[:, own]).sum(axis=1, keepdims=True)
        all_nodes.append(nodes)
        all_masses.append(softmax(logs, 1) * density * population.priors[own].sum() / density.sum())
    return np.concatenate(all_nodes), np.concatenate(all_masses)


def balanced_sample(population: MixturePopulation, n: int, rng: Rng) -> tuple[Array, Array]:
    """n points of two classes, of which any first few have the priors' proportions.

    More classes are drawn as usual.
    """
    generator = np.random.default_rng(rng)
    if len(population.priors) != 2:
        return population.sample(n, generator)
    y = np.diff(np.floor(np.arange(n + 1) * population.priors[1])).astype(int)
    return population._sample_inputs(y, generator), y


def _total_cost(costs: Array, predictions: ArrayLike) -> float:
    chosen = np.asarray(predictions) == np.arange(costs.shape[1])[:, None]
    if chosen.sum() != len(costs):
        raise ValueError(
            f"The model must predict one class from 0 to {costs.shape[1] - 1} for each row. "
            "Fit a classifier to labels numbered as in population.sample."
        )
    return float(np.einsum("ji,ij->", chosen, costs))
