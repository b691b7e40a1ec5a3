"""Experiments with one input, where the k nearest neighbours are a run of the sorted sample."""

import numpy as np
from numpy.polynomial import Legendre

from ._validation import Array


def wave(x: Array) -> Array:
    """The regression function of the one-dimensional explorers, for X uniform on [-1, 1]."""
    return np.sin(4 * x)


def midpoints(size: int) -> Array:
    """Nodes at which a plain mean is an expectation over X uniform on [-1, 1]."""
    return (np.arange(size) + 0.5) * 2 / size - 1


def uniform_and_normal(n: int, seed: int, repeats: int = 1) -> tuple[Array, Array]:
    """Inputs and unit noise, each (repeats, n). A larger n extends the same samples."""
    inputs, noise = np.random.default_rng(seed).spawn(2)
    return inputs.uniform(-1, 1, (n, repeats)).T, noise.standard_normal((n, repeats)).T


class SortedSamples:
    """k-NN on many samples at once. Each row of `x` is a sample in [-1, 1], without ties."""

    def __init__(self, x: Array) -> None:
        self._order = x.argsort(axis=1)
        # Set end to end, all the samples can be searched in one call.
        self._shifts = 4.0 * np.arange(len(x))[:, None]
        self._x = np.take_along_axis(x, self._order, axis=1) + self._shifts

    def running_sums(self, values: Array) -> Array:
        """Prepare `values`, one for each x, for `local_means`."""
        ordered = np.take_along_axis(values, self._order, axis=1)
        return np.pad(ordered.cumsum(axis=1), ((0, 0), (1, 0)))

    def local_means(self, sums: Array, at: Array, k: int) -> Array:
        """The mean over the k nearest to each point of `at`, shape (..., samples, points).

        `at` is one row for all samples, or a row for each. `sums` may stack several quantities.
        """
        # The run moves up a place each time the query passes midway between its two ends.
        passed = np.searchsorted(
            (self._x[:, :-k] + self._x[:, k:]).ravel(), 2 * (at + self._shifts)
        )
        first = passed + (k + 1) * np.arange(len(self._x))[:, None]
        flat = sums.reshape(*sums.shape[:-2], -1)
        return (flat.take(first + k, axis=-1) - flat.take(first, axis=-1)) / k


def knn_gaps_to_wave(x: Array, y: Array, ks: list[int]) -> Array:
    """E(f̂(X) - sin 4X)² for each k. The fit is a step function, so the integral is exact."""
    order = x.argsort()
    x, sums = x[order], np.append(0, y[order].cumsum())

    def gap(k: int) -> float:
        edges = np.concatenate([[-1], (x[:-k] + x[k:]) / 2, [1]])
        steps = (sums[k:] - sums[:-k]) / k
        cross = steps @ np.diff(np.cos(4 * edges)) / 2
        return (steps**2 @ np.diff(edges) + cross + 1 - np.sin(8) / 8) / 2

    return np.array([gap(k) for k in ks])


def polynomial_fits(x: Array, y: Array, top_degree: int) -> list[Legendre]:
    """The least-squares polynomial of every degree up to `top_degree`, from one factorisation."""
    Q, R = np.linalg.qr(np.polynomial.legendre.legvander(x, top_degree))
    scores = Q.T @ y
    return [Legendre(np.linalg.solve(R[:d, :d], scores[:d])) for d in range(1, top_degree + 2)]
