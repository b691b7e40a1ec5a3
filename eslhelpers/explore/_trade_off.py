"""Explorers for lesson 5: overfitting and the bias–variance trade-off."""

from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes

from .. import plots
from .._on_a_line import SortedSamples, midpoints, polynomial_fits, uniform_and_normal, wave
from .._validation import Array
from ..plots import _Style
from ._canvas import Readout
from ._controls import K_FOLLOWS_N, MAX_N, k_and_n, slider
from ._explorer import Explorer
from ._shared import (
    NOISE_SD,
    X_GRID,
    draw_points,
    draw_wave,
    mark,
    spread_of_ks,
    wave_frame,
    wave_sample,
)

_TOP_DEGREE = 20


def bias_variance(
    k: int | None = None, n: int = 100, noise: float = NOISE_SD, seed: int = 0
) -> Explorer:
    """k-NN (k = 10 at first) on 200 training sets, and its error split into parts."""
    repeats, shown, at = 200, 12, midpoints(80)
    one_fit: _Style = {"color": plots.GREEN, "linewidth": 1, "alpha": 0.35}
    mean_fit = {**plots.BIAS, "linestyle": "-", "linewidth": 3.5}
    colours = {
        "noise σ²": "#CCCCCC",
        "bias²": plots.ORANGE,
        "variance: σ²/k": plots.SKY,
        "variance: inputs": plots.BLUE,
    }

    @lru_cache(maxsize=1)
    def samples(n: int, seed: int) -> tuple[SortedSamples, Array, Array, Array]:
        x, unit_noise = uniform_and_normal(n, seed, repeats)
        ordered = SortedSamples(x)
        return ordered, ordered.running_sums(wave(x)), x[:shown], unit_noise[:shown]

    @lru_cache(maxsize=64)
    def without_noise(k: int, n: int, seed: int) -> tuple[float, float, Array]:
        """Bias², the variance due to the inputs, and the mean fit. Noise only adds σ²/k."""
        ordered, sums, _, _ = samples(n, seed)
        fits = ordered.local_means(sums, at, k)
        mean = fits.mean(axis=0)
        return np.mean((mean - wave(at)) ** 2), np.mean((fits - mean) ** 2), mean

    def parts(k: int, n: int, noise: float, seed: int) -> list[float]:
        bias2, from_inputs, _ = without_noise(k, n, seed)
        return [noise**2, bias2, noise**2 / k, from_inputs]

    def frame(left: Axes, right: Axes) -> None:
        wave_frame(left, {f"{shown} of the fits": {**one_fit, "alpha": 1}, "mean fit": mean_fit})
        left.set_ylim(-2, 2)
        plots.frame(right, "k", "expected test error", (0.9, 1.1 * MAX_N), (0, 1.5), log="x")
        plots.legend(right, {name: {"facecolor": colour} for name, colour in colours.items()})

    def bands(left: Axes, right: Axes, n: int, noise: float, seed: int) -> None:
        ks = spread_of_ks(n, 28)
        heights = np.transpose([parts(int(k), n, noise, seed) for k in ks])
        plots._stack(right, ks, list(heights), list(colours.values()))
        right.plot(ks, heights.sum(axis=0), **{**plots.TOTAL, "linewidth": 2})

    def fits(left: Axes, right: Axes, k: int, n: int, noise: float, seed: int) -> Readout:
        _, _, x, unit_noise = samples(n, seed)
        few, places = SortedSamples(x), X_GRID[1::3]
        curves = few.local_means(few.running_sums(wave(x) + noise * unit_noise), places, k)
        left.plot(places, curves.T, **one_fit)
        left.plot(at, without_noise(k, n, seed)[2], **mean_fit)
        draw_wave(left)
        floor, bias2, from_noise, from_inputs = heights = parts(k, n, noise, seed)
        mark(right, k, sum(heights))
        return {
            "noise σ²": floor,
            "bias²": bias2,
            "variance": from_noise + from_inputs,
            "of which σ²/k": from_noise,
            "expected test error": sum(heights),
        }

    return Explorer(
        "Left: k-NN fits from twelve training sets, the mean fit and the truth. Right: expected "
        "test error against k, as stacked bands of noise, squared bias and variance.",
        {**k_and_n(k, 10, n), "noise": slider("noise σ", noise, 0, 0.8, 0.05)},
        [frame, bands, fits],
        panels=2,
        limits=K_FOLLOWS_N,
        seed=seed,
    )


def overfitting(degree: int = 3, n: int = 30, seed: int = 0) -> Explorer:
    """A least-squares polynomial, beside its training error and EPE for every degree below n."""
    nodes, weights = np.polynomial.legendre.leggauss(40)
    fitted = {**plots.LEAST_SQUARES, "linestyle": "-"}
    low, high = 0.01, 100

    def top_degree(n: int) -> int:
        return min(_TOP_DEGREE, n - 1)

    @lru_cache(maxsize=1)
    def errors(n: int, seed: int) -> tuple[list, Array, Array]:
        x, y = wave_sample(n, seed)
        fits = polynomial_fits(x, y, top_degree(n))
        training = np.array([np.mean((fit(x) - y) ** 2) for fit in fits])
        excess = np.array([weights @ (fit(nodes) - wave(nodes)) ** 2 / 2 for fit in fits])
        return fits, training, NOISE_SD**2 + excess

    def frame(left: Axes, right: Axes) -> None:
        wave_frame(left, {"polynomial": fitted})
        limits = (-0.5, _TOP_DEGREE + 0.5), (low, high)
        plots.frame(right, "degree", "mean squared error", *limits, log="y")
        plots.legend(right, {"EPE": plots.TEST, "training": plots.TRAINING, "σ²": plots.TRUTH}, 3)
        right.axhline(NOISE_SD**2, **plots.TRUTH)

    def draw(left: Axes, right: Axes, degree: int, n: int, seed: int) -> Readout:
        fits, training, epe = errors(n, seed)
        draw_points(left, *wave_sample(n, seed))
        left.plot(X_GRID, fits[degree](X_GRID), **fitted)
        draw_wave(left)
        right.plot(training, **plots.TRAINING)
        right.plot(epe, **plots.TEST)
        mark(right, degree, training[degree], epe[degree])
        return {
            "training error": training[degree],
            "EPE": epe[degree],
            "noise σ²": NOISE_SD**2,
            "best degree": int(epe.argmin()),
        }

    n_slider = slider("n (points)", n, 10, MAX_N, 5)
    return Explorer(
        "Left: a sample around a sine curve with a fitted polynomial. "
        "Right: training error and EPE against the degree, on a log axis.",
        {"degree": slider("degree", degree, 0, top_degree(n)), "n": n_slider},
        [frame, draw],
        panels=2,
        limits={"degree": top_degree},
        seed=seed,
    )
