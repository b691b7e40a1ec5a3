"""Explorers for lesson 4: what distant neighbours cost, and what structure saves."""

from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes

from .. import plots
from .._nested_cubes import TOP_P, NestedCubes, bump, cubic, linear
from .._validation import Array
from ..plots import _Style
from ._canvas import Readout
from ._controls import K_FOLLOWS_N, MAX_N, choice, k_and_n, slider
from ._explorer import Explorer
from ._shared import draw_points, mark

_PS = np.arange(1, TOP_P + 1)
_CENTRE = np.zeros(1)
_X1 = np.linspace(-1, 1, 200)
_AT_CENTRE: _Style = {
    "color": plots.BLACK,
    "marker": "*",
    "markersize": 17,
    "linestyle": "",
    "zorder": 6,
}
_NEAREST = {**plots.DATA, "color": plots.GREEN, "marker": "D"}


def _over_p(ax: Axes, ylabel: str, ylim: tuple[float, float]) -> None:
    plots.frame(ax, "p", ylabel, (0.7, TOP_P + 0.3), ylim)
    ax.set_xticks(_PS)


def curse(
    p: int = 4, n: int = 1000, k: int | None = None, target: str = "bump", seed: int = 0
) -> Explorer:
    """k-NN (k = 1 at first) at the centre of [-1, 1]ᵖ, without noise, on 400 training sets.

    The target "bump" is exp(-8‖x‖²), and "cubic" is (x₁ + 1)³/2.
    """
    targets = {"bump": bump, "cubic": cubic}
    cubes = lru_cache(maxsize=1)(lambda seed: NestedCubes(MAX_N, 400, seed))

    @lru_cache(maxsize=TOP_P)
    def simulate(p: int, n: int, k: int, target: str, seed: int) -> tuple[Array, Array, Readout]:
        x1, squares = cubes(seed).neighbours(p, n, k)
        estimates = targets[target](x1, squares).mean(axis=1, dtype=float)
        truth, distances = targets[target](_CENTRE, _CENTRE)[0], np.sqrt(squares)
        numbers = {
            "truth": truth,
            "mean estimate": estimates.mean(),
            "bias²": (estimates.mean() - truth) ** 2,
            "variance": estimates.var(),
            "MSE": np.mean((estimates - truth) ** 2),
            "mean distance": distances.mean(dtype=float),
        }
        return (distances if target == "bump" else x1).mean(axis=1), estimates, numbers

    def frame(left: Axes, right: Axes, target: str) -> None:
        if target == "bump":
            plots.frame(left, "neighbours' distance from 0", "estimate", (-0.05, 2), (-0.05, 1.08))
            left.plot(_X1 + 1, bump(_X1, (_X1 + 1) ** 2), **plots.TRUTH)
        else:
            plots.frame(left, "neighbours' x₁", "estimate", (-1, 1), (-0.2, 4))
            left.plot(_X1, cubic(_X1, _X1), **plots.TRUTH)
        keys = {"f": plots.TRUTH, "f(0)": _AT_CENTRE, "one training set": _NEAREST}
        plots.legend(left, keys | {"mean estimate": {**plots.BIAS, "linestyle": "-"}})
        _over_p(right, "squared error at 0", (-0.03, 1.08))
        plots.legend(
            right, {"MSE": plots.TOTAL, "bias²": plots.BIAS, "variance": plots.VARIANCE}, 3
        )

    def curves(left: Axes, right: Axes, n: int, k: int, target: str, seed: int) -> None:
        numbers = [simulate(int(p), n, k, target, seed)[2] for p in _PS]
        right.plot(_PS, [one["MSE"] for one in numbers], **plots.TOTAL)
        right.plot(_PS, [one["bias²"] for one in numbers], **plots.BIAS)
        right.plot(_PS, [one["variance"] for one in numbers], **plots.VARIANCE)

    def here(left: Axes, right: Axes, p: int, n: int, k: int, target: str, seed: int) -> Readout:
        places, estimates, numbers = simulate(p, n, k, target, seed)
        left.plot(places, estimates, **_NEAREST, alpha=0.4)
        left.axhline(numbers["mean estimate"], **{**plots.BIAS, "linestyle": "-"})
        left.plot(0, numbers["truth"], **_AT_CENTRE)
        mark(right, p, numbers["MSE"])
        return numbers

    return Explorer(
        "Left: the k-NN estimate at the centre from each of 400 training sets, on the target "
        "function. Right: its mean squared error, squared bias and variance against p.",
        {
            "p": slider("p (inputs)", p, 1, TOP_P),
            **k_and_n(k, 1, n),
            "target": choice("target", target, list(targets)),
        },
        [frame, curves, here],
        panels=2,
        limits=K_FOLLOWS_N,
        seed=seed,
    )


def structure(p: int | None = None, n: int = 500, truth: str = "linear", seed: int = 0) -> Explorer:
    """The EPE of 1-NN and of least squares at the centre of [-1, 1]ᵖ, with N(0, 1) noise.

    Both are averages over 200 training sets.
    The truth "linear" is x₁, and "cubic" is (x₁ + 1)³/2. p (5 at first) stays within n/2.
    """
    truths = {"linear": linear, "cubic": cubic}
    cubes = lru_cache(maxsize=1)(lambda seed: NestedCubes(MAX_N, 200, seed))

    def top_p(n: int) -> int:
        return min(TOP_P, n // 2)

    @lru_cache(maxsize=1)
    def epes(n: int, truth: str, seed: int) -> tuple[Array, Array]:
        """The noise is integrated out: 1-NN pays for it twice."""
        f, sets = truths[truth], cubes(seed)
        nearest = np.array([f(*sets.neighbours(p, n, 1))[:, 0] for p in range(1, top_p(n) + 1)])
        fits, spreads = sets.least_squares(f(sets.X[0, :, :n], _CENTRE), top_p(n))
        target = f(_CENTRE, _CENTRE)
        return 2 + ((nearest - target) ** 2).mean(1), 1 + ((fits - target) ** 2 + spreads).mean(1)

    def frame(left: Axes, right: Axes) -> None:
        plots.frame(left, "x₁ (other inputs not shown)", "y", (-1, 1), (-4, 6))
        left.set_xticks([-1, -0.5, 0, 0.5, 1])
        keys = {"truth": plots.TRUTH, "least squares": plots.LEAST_SQUARES}
        plots.legend(left, keys | {"f(0)": _AT_CENTRE, "nearest to 0": _NEAREST})
        _over_p(right, "EPE at 0", (0, 3.3))
        keys = {"1-NN": plots.KNN, "least squares": plots.LEAST_SQUARES, "σ²": plots.TRUTH}
        plots.legend(right, keys, 3)

    def draw(left: Axes, right: Axes, p: int, n: int, truth: str, seed: int) -> Readout:
        f, X = truths[truth], cubes(seed).X[:p, 0, :n].astype(float)
        y = f(X[0], _CENTRE) + np.random.default_rng([seed, 1]).standard_normal(n)
        intercept, slope = np.linalg.lstsq(np.vstack([np.ones(n), X]).T, y)[0][:2]
        nearest = np.sum(X**2, axis=0).argmin()
        draw_points(left, X[0], y)
        left.plot(_X1, intercept + slope * _X1, **plots.LEAST_SQUARES)
        left.plot(_X1, f(_X1, _CENTRE), **plots.TRUTH)
        left.plot(0, f(_CENTRE, _CENTRE), **_AT_CENTRE)
        left.plot(X[0, nearest], y[nearest], **{**_NEAREST, "markersize": 11}, zorder=7)

        knn, line = epes(n, truth, seed)
        right.plot(_PS[: len(knn)], knn, **plots.KNN)
        right.plot(_PS[: len(line)], line, **plots.LEAST_SQUARES)
        right.axhline(1, **{**plots.TRUTH, "linewidth": 1.2}, zorder=1)
        mark(right, p, knn[p - 1], line[p - 1])
        return {
            "1-NN EPE": knn[p - 1],
            "least squares EPE": line[p - 1],
            "ratio": knn[p - 1] / line[p - 1],
            "noise σ²": 1.0,
        }

    n_slider = slider("n (points)", n, 10, MAX_N, 10)
    return Explorer(
        "Left: one noisy sample along its first input, with the least-squares fit and the point "
        "nearest the centre. Right: the EPE of 1-NN and of least squares at the centre against p.",
        {
            "p": slider("p (inputs)", 5 if p is None else p, 1, top_p(n)),
            "n": n_slider,
            "truth": choice("truth", truth, list(truths)),
        },
        [frame, draw],
        panels=2,
        limits={"p": top_p},
        seed=seed,
    )
