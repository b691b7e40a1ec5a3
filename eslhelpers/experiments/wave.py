"""Lessons 1 and 2 with one input: Y = sin 4X + noise, for X uniform on [-1, 1]."""

from functools import cache

import numpy as np

from .._validation import Array
from ..models import LeastSquares
from ..populations import RegressionPopulation
from ._shortcuts.nested_columns import nested_fits
from ._shortcuts.on_a_line import SortedSamples

NOISE_SD = 0.5
SIZES = np.geomspace(10, 10_000, 13).round().astype(int)  # of the samples that show consistency


def wave(x: Array | float) -> Array:
    return np.sin(4 * x)


WAVE = RegressionPopulation(lambda X: wave(X[:, 0]), noise_sd=NOISE_SD)


def midpoints(size: int) -> Array:
    """Points at which a plain mean is an expectation over X."""
    return (np.arange(size) + 0.5) * 2 / size - 1


X_GRID = midpoints(800)


def inputs_and_noise(n: int, seed: int, repeats: int = 1) -> tuple[Array, Array]:
    """x and unit noise, each (repeats, n). A larger n extends the same samples."""
    inputs, noise = np.random.default_rng(seed).spawn(2)
    return inputs.uniform(-1, 1, (n, repeats)).T.copy(), noise.standard_normal((n, repeats)).T


def wave_sample(n: int, seed: int, noise: float = NOISE_SD) -> tuple[Array, Array]:
    (x,), (unit_noise,) = inputs_and_noise(n, seed)
    return x, wave(x) + noise * unit_noise


def spread_of_ks(n: int, size: int) -> Array:
    """Values of k from 1 to n, even on a log axis."""
    return np.unique(np.geomspace(1, n, size).round().astype(int))


def gap(fit: Array) -> float:
    """E(f̂(X) - sin 4X)², by which the EPE exceeds the noise, for a smooth fit on X_GRID."""
    return float(np.mean((fit - wave(X_GRID)) ** 2))


def line_fit(x: Array, y: Array) -> Array:
    """The least-squares line, on X_GRID."""
    return LeastSquares().fit(x[:, None], y).predict(X_GRID[:, None])


@cache
def best_line_gap() -> float:
    return gap(line_fit(X_GRID, wave(X_GRID)))


class WaveFits:
    """k-NN and least squares, fitted to one sample."""

    def __init__(self, x: Array, y: Array) -> None:
        self.x, self.y, self.line = x, y, line_fit(x, y)
        self._sorted = SortedSamples(x[None], y[None])

    def knn(self, k: int, at: Array = X_GRID) -> Array:
        return self._sorted.predict(at, k)[0]

    def training_error(self, k: int) -> float:
        return float(np.mean((self.knn(k, self.x) - self.y) ** 2))

    def knn_gap(self, k: int) -> float:
        """E(f̂(X) - sin 4X)². The fit is a step function, so the integral is exact."""
        edges = np.concatenate([[-1], self._sorted.steps(k), [1]])
        heights = self.knn(k, (edges[:-1] + edges[1:]) / 2)
        cross = heights @ np.diff(np.cos(4 * edges)) / 2
        return (heights**2 @ np.diff(edges) + cross + 1 - np.sin(8) / 8) / 2

    def line_epe(self, noise: float) -> float:
        return noise**2 + gap(self.line)

    def knn_curves(self, ks: Array, noise: float) -> tuple[Array, Array]:
        """The training error and the EPE for each k."""
        training, gaps = np.transpose([(self.training_error(k), self.knn_gap(k)) for k in ks])
        return training, noise**2 + gaps


def k_for(n: int, a: float) -> int:
    return round(n**a)


class GrowingSamples:
    """Each method's gap to the truth at each of SIZES, averaged over training sets.

    The noise is integrated out. A small n gets more sets, since its error varies most.
    """

    def __init__(self) -> None:
        self._at, self._sorted, self.line_gaps = midpoints(100), [], []
        for n in SIZES:
            x, _ = inputs_and_noise(n, 0, repeats=int(np.clip(20_000 // n, 4, 200)))
            f = wave(x)
            fits, spreads = (one[:, 1] for one in nested_fits(x[..., None], f, self._at[:, None]))
            self.line_gaps.append(np.mean((fits - wave(self._at)) ** 2 + NOISE_SD**2 * spreads))
            self._sorted.append(SortedSamples(x, f))

    def knn_gaps(self, a: float) -> list[float]:
        """With k = nᵃ."""
        return [
            np.mean((samples.predict(self._at, k) - wave(self._at)) ** 2) + NOISE_SD**2 / k
            for samples, k in zip(self._sorted, (k_for(n, a) for n in SIZES), strict=True)
        ]
