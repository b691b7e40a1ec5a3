"""The explorer of k-NN's decision boundary, for lesson 2."""

from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from .. import plots
from .._data import load_mixture
from .._least_squares import LeastSquares
from .._mixture_lattice import MixtureLattice
from .._mixture_population import MixturePopulation
from .._two_class_votes import TwoClassVotes
from .._validation import Array, points
from ..plots import _Style
from ._canvas import Readout
from ._controls import K_FOLLOWS_N, MAX_N, k_and_n
from ._explorer import Explorer
from ._shared import mark, spread_of_ks
from ._table_boundary import table_boundary

_LINE: _Style = {"color": plots.PURPLE, "marker": "s", "markersize": 10, "linestyle": ""}


def decision_boundary(
    k: int | None = None,
    n: int | None = None,
    seed: int = 0,
    X: ArrayLike | None = None,
    y: ArrayLike | None = None,
    population: MixturePopulation | None = None,
) -> Explorer:
    """The regions of k-NN (k = 15 at first), beside its errors against n/k.

    By default it opens on the course's 200 points; a larger n or a new sample draws from their
    population. Pass `X` (two columns) and `y` to see your own table, with cross-validated error.
    Pass their two-class `population` too, and the true error is shown. It is a sum over a
    lattice, good to about 0.001 for n = 200 and 0.003 for n = 1,000.
    """
    if X is None and y is None and population is None:
        X, y, population = load_mixture()
    if X is None or y is None:
        raise ValueError("Pass both X (two columns) and y (a class for each row).")
    if population is None:
        if n is not None:
            raise ValueError("n needs a population to draw from. Leave it out to use all rows.")
        return table_boundary(X, y, k, seed)
    first_X, first_y = _classes_in_turn(X, y, population)
    return _mixture_boundary(
        first_X, first_y, population, k, len(first_y) if n is None else n, seed
    )


def _classes_in_turn(X: ArrayLike, y: ArrayLike, pop: MixturePopulation) -> tuple[Array, Array]:
    """The sample in an order in which any first n rows keep the classes' proportions."""
    if pop.p != 2 or len(pop.priors) != 2:
        raise ValueError("The population must have two classes and p = 2; or leave it out.")
    X, y = points("X", X, 2), np.asarray(y)
    if y.shape != (len(X),) or not np.isin(y, [0, 1]).all() or not 10 <= len(y) <= MAX_N:
        raise ValueError(
            f"With a population, X needs 10 to {MAX_N} rows and y a 0 or 1 for each; "
            "or leave the population out."
        )
    turns = np.empty(len(y))
    for code in (0, 1):
        turns[y == code] = np.linspace(0, 1, np.sum(y == code), endpoint=False)
    order = np.lexsort([y, turns])
    return X[order], y[order]


def _mixture_boundary(
    first_X: Array, first_y: Array, population: MixturePopulation, k: int | None, n: int, seed: int
) -> Explorer:
    lattice = MixtureLattice(population)
    grid, risk = lattice.grid, lattice.risk
    grid_votes = TwoClassVotes(grid, MAX_N, np.float32)

    @lru_cache(maxsize=1)
    def fitted(n: int, seed: int) -> tuple[Array, Array, TwoClassVotes, TwoClassVotes]:
        y = np.diff(np.floor(np.arange(MAX_N + 1) * population.priors[1])).astype(int)
        X = population._sample_inputs(y, np.random.default_rng(seed))
        if seed == 0:
            X[: len(first_y)], y[: len(first_y)] = first_X, first_y
        X, y = X[:n], y[:n]
        return X, y, grid_votes.fit(X, y), TwoClassVotes(X, n).fit(X, y)

    def errors(ks: Array, n: int, seed: int) -> tuple[Array, list[float], Array]:
        _, y, on_grid, on_sample = fitted(n, seed)
        leads = on_grid.leads(ks)
        return np.mean((on_sample.leads(ks) > 0) != y, axis=1), list(map(risk, leads)), leads

    def frame(left: Axes, right: Axes) -> Readout:
        plots.frame(left, "x₁", "x₂", tuple(grid[[0, -1], 0]), tuple(grid[[0, -1], 1]))
        classes = {f"class {code}": plots._class_style(code, 9) for code in (0, 1)}
        outline = {"color": "#333333", "linewidth": 1.4}
        plots.legend(left, classes | {"k-NN boundary": outline, "Bayes boundary": plots.TRUTH})
        plots.frame(right, "n/k", "error rate", (0.9, 1.15 * MAX_N), (-0.015, 0.55), log="x")
        curves = {"k-NN test": plots.TEST, "k-NN training": plots.TRAINING}
        plots.legend(right, curves | {"least squares test": _LINE, "Bayes risk": plots.TRUTH})
        plots.boundary(left, grid, population.posterior(grid)[:, 1], linewidth=1.5)
        right.axhline(lattice.bayes_risk, **plots.TRUTH)
        return {"Bayes risk": lattice.bayes_risk}

    def curves(left: Axes, right: Axes, n: int, seed: int) -> Readout:
        X, y, _, _ = fitted(n, seed)
        ks = spread_of_ks(n, 30)
        training, test, _ = errors(ks, n, seed)
        right.plot(n / ks, training, **plots.TRAINING)
        right.plot(n / ks, test, **plots.TEST)
        line = LeastSquares().fit(X, y)
        line_risk = risk(grid @ line.coef_ + line.intercept_ - 0.5)
        right.plot(3, line_risk, **_LINE)
        return {"least squares test error": line_risk}

    def regions(left: Axes, right: Axes, k: int, n: int, seed: int) -> Readout:
        (training,), (test,), (lead,) = errors(np.array([k]), n, seed)
        plots.regions(left, grid, np.column_stack([np.zeros_like(lead), lead]))
        plots.classes(left, *fitted(n, seed)[:2])
        mark(right, n / k, training, test)
        return {"training error": training, "test error": test}

    return Explorer(
        "Left: two classes of points, the regions that k-NN gives each, and the Bayes boundary. "
        "Right: training and test error against n/k, with the current k marked.",
        k_and_n(k, 15, n),
        [frame, curves, regions],
        panels=2,
        limits=K_FOLLOWS_N,
        seed=seed,
    )
