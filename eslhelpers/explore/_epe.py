"""Explorers for lesson 1: setup and expected prediction error."""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes
from scipy.stats import betabinom

from .. import plots
from .._validation import Array
from ..plots import _Style
from ._canvas import Readout
from ._controls import K_FOLLOWS_N, MAX_N, choice, k_and_n, slider
from ._explorer import Explorer
from ._shared import NOISE_SD, X_GRID, draw_points, draw_wave, mark, wave_frame, wave_sample

_LOSSES: dict[str, tuple[Callable[[Array], Array], float]] = {
    "squared": (lambda gap: gap**2, 70),
    "absolute": (np.abs, 8.5),
    "0-1": (lambda gap: np.abs(gap) > 1e-9, 1.05),
}
_PREDICTION: _Style = {"color": plots.RED, "linestyle": "-", "linewidth": 2.5}
_BEST: _Style = {"color": plots.BLACK, "marker": "*", "markersize": 17, "linestyle": ""}


def loss(prediction: float = 5.0, skew: float = 0.8, loss: str = "squared") -> Explorer:
    """The expected loss of predicting one number, when Y is beta-binomial on 0, 1, …, 10."""
    values, candidates = np.arange(11), np.arange(101) / 10
    centres: dict[str, _Style] = {
        "mean": {"color": plots.BLACK, "marker": "v", "markersize": 11, "linestyle": ""},
        "median": {"color": plots.GREEN, "marker": "D", "markersize": 9, "linestyle": ""},
        "mode": {"color": plots.ORANGE, "marker": "s", "markersize": 9, "linestyle": ""},
    }

    def frame(left: Axes, right: Axes, loss: str) -> None:
        plots.frame(left, "y", "P(Y = y)", (-0.6, 10.6), (0, 0.37))
        plots.legend(left, {"prediction a": _PREDICTION} | centres)
        top = _LOSSES[loss][1]
        plots.frame(right, "prediction a", f"expected {loss} loss", (-0.6, 10.6), (0, top))
        plots.legend(right, {"expected loss": plots.TEST, "its minimum": _BEST})

    def draw(left: Axes, right: Axes, prediction: float, skew: float, loss: str) -> Readout:
        chances = betabinom.pmf(values, 10, 4 ** (1 - max(skew, 0)), 4 ** (1 + min(skew, 0)))
        summary = {
            "mean": chances @ values,
            "median": int(np.searchsorted(chances.cumsum(), 0.5)),
            "mode": int(chances.argmax()),
        }
        left.vlines(values, 0, chances, color=plots.SKY, linewidth=19)
        left.axvline(prediction, **_PREDICTION)
        for name, height in zip(centres, [0.355, 0.33, 0.305], strict=True):
            left.plot(summary[name], height, **centres[name])

        def expected(a: float) -> float:
            return chances @ _LOSSES[loss][0](values - a)

        best = summary[dict(zip(_LOSSES, centres, strict=True))[loss]]
        if loss == "0-1":  # a prediction between the whole numbers is always wrong
            right.plot([0, 10], [1, 1], **plots.TEST)
            right.vlines(values, 1 - chances, 1, color=plots.RED, linewidth=1, linestyle=":")
            right.plot(values, 1 - chances, "o", color=plots.RED)
        else:
            right.plot(candidates, [expected(a) for a in candidates], **plots.TEST)
        right.plot(best, expected(best), **_BEST, zorder=6)
        mark(right, prediction, expected(prediction), color=plots.RED)
        return {
            "expected loss": expected(prediction),
            "smallest possible": expected(best),
        } | summary

    return Explorer(
        "Left: the distribution of Y with its mean, median and mode. "
        "Right: the expected loss of every prediction, with the minimum starred.",
        {
            "prediction": slider("prediction a", prediction, 0, 10, 0.1),
            "skew": slider("skew", skew, -1, 1, 0.1),
            "loss": choice("loss", loss, list(_LOSSES)),
        },
        [frame, draw],
        panels=2,
    )


def conditional_mean(
    x0: float = 0.4, k: int | None = None, n: int = 200, seed: int = 0
) -> Explorer:
    """The mean y of the k points nearest x0 (10 at first), beside E(Y | X = x0)."""
    neighbour = {**plots.DATA, "color": plots.GREEN, "marker": "D"}

    def frame(left: Axes, right: Axes) -> None:
        wave_frame(left, {"k nearest": neighbour, "their average": plots.KNN})
        plots.frame(right, "k", "estimate at x₀", (0.9, 1.1 * MAX_N), (-2.5, 2.5), log="x")
        plots.legend(right, {"average of k nearest": plots.KNN, "E(Y | X = x₀)": plots.TRUTH}, 1)

    def draw(left: Axes, right: Axes, x0: float, k: int, n: int, seed: int) -> Readout:
        x, y = wave_sample(n, seed)
        order = np.argsort(np.abs(x - x0))
        near, ks = order[:k], np.arange(1, n + 1)
        averages = y[order].cumsum() / ks
        radius, estimate, truth = abs(x[near[-1]] - x0), averages[k - 1], np.sin(4 * x0)

        left.axvspan(x0 - radius, x0 + radius, color=plots.GREEN, alpha=0.13, linewidth=0)
        draw_points(left, x, y)
        left.plot(x[near], y[near], **{**neighbour, "markersize": np.clip(9 / k**0.2, 2.5, 6)})
        draw_wave(left)
        left.plot([x0 - radius, x0 + radius], [estimate] * 2, **plots.KNN, zorder=4)
        mark(left, x0, estimate, color=plots.GREEN)
        right.axhline(truth, **plots.TRUTH)
        right.plot(ks, averages, **plots.KNN)
        mark(right, k, estimate, color=plots.GREEN)
        return {"estimate": estimate, "truth": truth, "error": estimate - truth, "radius": radius}

    return Explorer(
        "Left: a sample around a sine curve, with the k points nearest x0 and their average. "
        "Right: that average for every k, beside the true conditional mean.",
        {"x0": slider("x₀", x0, -1, 1, 0.05), **k_and_n(k, 10, n)},
        [frame, draw],
        panels=2,
        limits=K_FOLLOWS_N,
        seed=seed,
    )


def empirical_risk(n: int = 10, seed: int = 0) -> Explorer:
    """The empirical risk of the family sin θx, 0 ≤ θ ≤ 16, over its EPE. The truth has θ = 4."""
    thetas = np.arange(801) / 50

    def mean_product(a: Array | float, b: Array | float) -> Array:
        """E(sin aX sin bX)."""
        return np.subtract(np.sinc((a - b) / np.pi), np.sinc((a + b) / np.pi)) / 2

    excess = mean_product(thetas, thetas) - 2 * mean_product(thetas, 4) + mean_product(4, 4)
    epe = NOISE_SD**2 + excess
    fitted: _Style = {"color": plots.BLUE, "linestyle": "-", "linewidth": 2.5}

    def frame(left: Axes, right: Axes) -> None:
        wave_frame(left, {"best fit to the sample": fitted})
        plots.frame(right, "θ in sin θx", "mean squared error", (0, 16), (0, 2.5))
        plots.legend(right, {"EPE": plots.TEST, "empirical risk": plots.TRAINING})
        right.plot(thetas, epe, **plots.TEST)
        right.plot(4, epe.min(), **{**_BEST, "color": plots.RED})

    def draw(left: Axes, right: Axes, n: int, seed: int) -> Readout:
        x, y = wave_sample(n, seed)
        risks = np.mean((y - np.sin(np.outer(thetas, x))) ** 2, axis=1)
        best = risks.argmin()
        draw_points(left, x, y)
        draw_wave(left)
        left.plot(X_GRID, np.sin(thetas[best] * X_GRID), **fitted)
        right.plot(thetas, risks, **plots.TRAINING)
        mark(right, thetas[best], risks[best], color=plots.BLUE)
        return {
            "fitted θ": thetas[best],
            "best θ": thetas[epe.argmin()],
            "empirical risk": risks[best],
            "EPE of the fit": epe[best],
            "smallest EPE": epe.min(),
            "largest gap between the curves": np.abs(risks - epe).max(),
        }

    return Explorer(
        "Left: a sample, the true sine curve and the best-fitting one. "
        "Right: the empirical risk and the EPE against the frequency, each with its minimum.",
        {"n": slider("n (points)", n, 5, MAX_N, 5)},
        [frame, draw],
        panels=2,
        seed=seed,
    )
