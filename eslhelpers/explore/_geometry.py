"""Explorers for lesson 4: how far away the neighbours are."""

from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Circle, Rectangle

from .. import plots
from .._validation import Array
from ..plots import _Style
from ._canvas import Readout
from ._controls import slider
from ._explorer import Explorer
from ._shared import draw_points, mark

_TOP_P = 100
_CHOSEN = {**plots.DATA, "color": plots.GREEN, "marker": "D"}


def neighborhood(p: int = 2, r: float = 0.1, seed: int = 0) -> Explorer:
    """The corner subcube of [0, 1]ᵖ that holds a fraction r of it, and 1,000 uniform points."""
    fractions = np.linspace(0, 1, 400) ** 4  # dense near 0, where the curves are steep

    @lru_cache(maxsize=1)
    def sample(seed: int) -> Array:
        return np.random.default_rng(seed).random((_TOP_P, 1000))

    def frame(left: Axes, right: Axes) -> None:
        plots.frame(left, "x₁", "x₂", (0, 1), (0, 1))
        left.set_aspect("equal")
        plots.legend(left, {"in the subcube": _CHOSEN, "outside it": plots.DATA})
        plots.frame(right, "fraction r of the volume", "edge of the subcube", (-0.02, 1), (0, 1.03))
        others: _Style = {"color": "#BBBBBB", "linewidth": 1.5}
        plots.legend(right, {"this p": plots.KNN, "p = 1, 2, 3, 10": others})
        for p in (1, 2, 3, 10):
            right.plot(fractions, fractions ** (1 / p), **others)

    def draw(left: Axes, right: Axes, p: int, r: float, seed: int) -> Readout:
        X, edge = sample(seed), r ** (1 / p)
        inside = X[:p].max(axis=0) <= edge
        height = edge if p > 1 else 1  # with one input, x₂ only spreads the points out
        left.add_patch(Rectangle((0, 0), edge, height, facecolor=plots.GREEN, alpha=0.13))
        left.plot([0, edge, edge], [height, height, 0], **plots.KNN)
        draw_points(left, *X[:2, ~inside])
        left.plot(*X[:2, inside], **_CHOSEN)
        right.plot(fractions, fractions ** (1 / p), **plots.KNN)
        mark(right, r, edge, color=plots.GREEN)
        return {"edge": edge, "share of the points inside": inside.mean(), "expected share": r}

    return Explorer(
        "Left: uniform points seen along their first two inputs, with those in the subcube marked. "
        "Right: the edge of the subcube against the fraction of the volume it holds.",
        {"p": slider("p (inputs)", p, 1, _TOP_P), "r": slider("fraction r", r, 0.01, 0.99, 0.01)},
        [frame, draw],
        panels=2,
        seed=seed,
    )


def nearest_distance(p: int = 10, n: int = 500, seed: int = 0) -> Explorer:
    """The distance from the centre of the unit ball to the nearest of n uniform points."""
    top_n, repeats, radii = 5000, 400, np.linspace(0, 1, 1001) ** 2
    simulated = {**plots.KNN, "linewidth": 4}
    any_point: _Style = {"color": plots.GREY, "linestyle": ":", "linewidth": 2.5}

    @lru_cache(maxsize=1)
    def sample(seed: int) -> tuple[Array, Array]:
        """Rᵖ is uniform, so a radius is a uniform number to the power 1/p."""
        generator = np.random.default_rng(seed)
        return generator.random((top_n, repeats)), generator.uniform(0, 2 * np.pi, top_n)

    def frame(left: Axes, right: Axes) -> None:
        plots.frame(left, "each point at its true distance", "", (-1.03, 1.03), (-1.03, 1.03))
        left.set(aspect="equal", xticks=[], yticks=[])
        left.spines[:].set_visible(False)
        left.add_patch(Circle((0, 0), 1, fill=False, color=plots.BLACK, linewidth=1.5))
        plots.legend(left, {"one sample": plots.DATA, "nearest point": _CHOSEN})
        plots.frame(right, "distance r", "P(distance < r)", (-0.02, 1.02), (-0.02, 1.02))
        curves = {"nearest, simulated": simulated, "nearest, exact": plots.TRUTH}
        plots.legend(right, curves | {"any one point": any_point})

    def draw(left: Axes, right: Axes, p: int, n: int, seed: int) -> Readout:
        volumes, angles = sample(seed)
        nearest = volumes[:n].min(axis=0) ** (1 / p)
        spots = volumes[:n, 0] ** (1 / p) * np.array([np.cos(angles[:n]), np.sin(angles[:n])])
        left.add_patch(Circle((0, 0), nearest[0], facecolor=plots.GREEN, alpha=0.15))
        draw_points(left, *spots)
        left.plot(0, 0, "+", color=plots.BLACK, markersize=12)
        left.plot(*spots[:, volumes[:n, 0].argmin()], **{**_CHOSEN, "markersize": 9})

        right.plot(radii, radii**p, **any_point)
        steps = np.concatenate([[0], np.sort(nearest), [1]])
        right.step(
            steps, np.minimum(np.arange(repeats + 2) / repeats, 1), where="post", **simulated
        )
        right.plot(radii, 1 - (1 - radii**p) ** n, **plots.TRUTH)
        median = (1 - 0.5 ** (1 / n)) ** (1 / p)
        mark(right, median, 0.5)
        return {
            "nearest in this sample": nearest[0],
            "simulated median": float(np.median(nearest)),
            "exact median": median,
        }

    return Explorer(
        "Left: a disc with each sample point at its true distance from the centre. Right: the "
        "distribution function of the nearest distance, simulated and exact, with its median.",
        {"p": slider("p (inputs)", p, 1, _TOP_P), "n": slider("n (points)", n, 10, top_n, 10)},
        [frame, draw],
        panels=2,
        seed=seed,
    )
