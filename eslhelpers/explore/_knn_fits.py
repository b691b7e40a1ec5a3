"""Explorers for lesson 2: least squares against k-NN, with one input."""

from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes

from .. import plots
from .._on_a_line import SortedSamples, knn_gaps_to_wave, midpoints, uniform_and_normal, wave
from .._validation import Array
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

_METHODS = {"k-NN": plots.KNN, "least squares": plots.LEAST_SQUARES}


def _knn(x: Array, y: Array, at: Array, ks: list[int]) -> Array:
    sample = SortedSamples(x[None])
    sums = sample.running_sums(y[None])
    return np.array([sample.local_means(sums, at, k)[0] for k in ks])


def _line(x: Array, y: Array) -> Array:
    return np.polyval(np.polyfit(x, y, 1), X_GRID)


def _excess(fit: Array) -> float:
    """How far the EPE of a fit on X_GRID is above the noise."""
    return float(np.mean((fit - wave(X_GRID)) ** 2))


def _draw_fits(ax: Axes, x: Array, y: Array, knn: Array, line: Array) -> None:
    draw_points(ax, x, y)
    ax.plot(X_GRID, line, **plots.LEAST_SQUARES)
    ax.plot(X_GRID, knn, **{**plots.KNN, "linewidth": 2})
    draw_wave(ax)


def knn_regression(
    k: int | None = None, n: int = 100, noise: float = NOISE_SD, seed: int = 0
) -> Explorer:
    """k-NN (k = 10 at first) and a least-squares line on one sample, with their true errors."""

    def frame(left: Axes, right: Axes) -> None:
        wave_frame(left, _METHODS)
        plots.frame(right, "k", "mean squared error", (0.9, 1.1 * MAX_N), (0, 1.5), log="x")
        curves = {"k-NN EPE": plots.TEST, "k-NN training": plots.TRAINING}
        plots.legend(right, curves | {"least squares EPE": plots.LEAST_SQUARES, "σ²": plots.TRUTH})

    def draw(left: Axes, right: Axes, k: int, n: int, noise: float, seed: int) -> Readout:
        x, y = wave_sample(n, seed, noise)
        ks = sorted({k, *spread_of_ks(n, 60)})
        here, line = ks.index(k), _line(x, y)
        epe, line_epe = noise**2 + knn_gaps_to_wave(x, y, ks), noise**2 + _excess(line)
        training = np.mean((_knn(x, y, x, ks) - y) ** 2, axis=1)
        _draw_fits(left, x, y, _knn(x, y, X_GRID, [k])[0], line)
        right.axhline(noise**2, **plots.TRUTH)
        right.axhline(line_epe, **plots.LEAST_SQUARES)
        right.plot(ks, training, **plots.TRAINING)
        right.plot(ks, epe, **plots.TEST)
        mark(right, k, epe[here], training[here])
        return {
            "training error": training[here],
            "k-NN EPE": epe[here],
            "least squares EPE": line_epe,
            "noise σ²": noise**2,
            "n/k": n / k,
        }

    return Explorer(
        "Left: a sample around a sine curve with the k-NN fit and the least-squares line. "
        "Right: training error and EPE against k, with the current k marked.",
        {**k_and_n(k, 10, n), "noise": slider("noise σ", noise, 0, 0.8, 0.05)},
        [frame, draw],
        panels=2,
        limits=K_FOLLOWS_N,
        seed=seed,
    )


def consistency(n: int = 100, a: float = 0.5, seed: int = 0) -> Explorer:
    """k-NN with k = nᵃ, rounded, as n grows: its mean squared distance from the truth."""
    sizes, at = np.geomspace(10, 10_000, 13).round().astype(int), midpoints(100)

    @lru_cache(maxsize=len(sizes))
    def samples(size: int) -> tuple[SortedSamples, Array, float]:
        """Many samples for a small n, where the error varies most between them."""
        x, _ = uniform_and_normal(size, 0, repeats=int(np.clip(20_000 // size, 4, 200)))
        centred, f = x - x.mean(axis=1, keepdims=True), wave(x)
        gaps, spread = at - x.mean(axis=1, keepdims=True), np.sum(centred**2, 1, keepdims=True)
        line = f.mean(axis=1, keepdims=True) + gaps * np.sum(centred * f, 1, keepdims=True) / spread
        line_error = np.mean((line - wave(at)) ** 2 + NOISE_SD**2 * (1 / size + gaps**2 / spread))
        ordered = SortedSamples(x)
        return ordered, ordered.running_sums(f), line_error

    def average_error(size: int, a: float) -> float:
        """The noise is integrated out: it adds σ²/k."""
        (ordered, sums, _), k = samples(size), round(size**a)
        return np.mean((ordered.local_means(sums, at, k) - wave(at)) ** 2) + NOISE_SD**2 / k

    def frame(left: Axes, right: Axes) -> None:
        wave_frame(left, _METHODS)
        plots.frame(right, "n", "mean squared gap to truth", (9, 11_000), (2e-4, 2), log="xy")
        averages = {f"{name}, average": style for name, style in _METHODS.items()}
        this = {**plots.DATA, "color": plots.GREEN, "markersize": 10}
        plots.legend(right, averages | {"this sample": this})
        right.set_yticks([1e-3, 1e-2, 0.1, 1], [".001", ".01", ".1", "1"])
        right.plot(sizes, [samples(size)[2] for size in sizes], **plots.LEAST_SQUARES)

    def curve(left: Axes, right: Axes, a: float) -> None:
        right.plot(sizes, [average_error(size, a) for size in sizes], **plots.KNN)

    def fit(left: Axes, right: Axes, n: float, a: float, seed: int) -> Readout:
        x, y = wave_sample(round(n), seed)
        k = round(len(x) ** a)
        knn, line = _knn(x, y, X_GRID, [k])[0], _line(x, y)
        _draw_fits(left, x, y, knn, line)
        (gap,) = knn_gaps_to_wave(x, y, [k])
        mark(right, len(x), gap, color=plots.GREEN)
        slope = 3 * np.mean(X_GRID * wave(X_GRID))
        return {
            "k": k,
            "k/n": k / len(x),
            "k-NN gap": gap,
            "least squares gap": _excess(line),
            "gap of the best line": _excess(slope * X_GRID),
        }

    return Explorer(
        "Left: the k-NN fit with k equal to n to the power a, and the least-squares line. "
        "Right: each method's mean squared distance from the truth against n, on log axes.",
        {
            "n": slider("n (points)", n, 10, 10_000, 0.05, log=True),
            "a": slider("a in k = nᵃ", a, 0, 1, 0.05),
        },
        [frame, curve, fit],
        panels=2,
        seed=seed,
    )
