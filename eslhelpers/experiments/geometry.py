"""Lesson 4: how far away the neighbours are."""

from typing import NamedTuple

import numpy as np

from .._validation import Array

TOP_P, TOP_N, REPEATS = 100, 5000, 400


def edge(r: Array | float, p: int) -> Array:
    """Of the subcube that holds a fraction r of [0, 1]ᵖ."""
    return np.power(r, 1 / p)


def cube_points(seed: int) -> Array:
    """1,000 uniform points, with a row for each input."""
    return np.random.default_rng(seed).random((TOP_P, 1000))


def in_subcube(X: Array, p: int, r: float) -> tuple[Array, dict[str, float]]:
    inside = X[:p].max(axis=0) <= edge(r, p)
    numbers = {"edge": float(edge(r, p)), "share of the points inside": inside.mean()}
    return inside, numbers | {"expected share": r}


def nearest_within(r: Array, p: int, n: int) -> Array:
    """P(the nearest of n uniform points in the unit ball is within r of its centre)."""
    return 1 - (1 - r**p) ** n


class NearestDistances(NamedTuple):
    spots: Array  # the first sample, in the plane at its true distances: shape (2, n)
    closest: int  # among those
    distances: Array  # from 0 to 1, through each sample's nearest distance
    shares: Array  # of the samples whose nearest is within each of them
    numbers: dict[str, float]


class BallSamples:
    """REPEATS samples. Rᵖ is uniform, so a radius is a uniform number to the power 1/p."""

    def __init__(self, seed: int) -> None:
        generator = np.random.default_rng(seed)
        self._volumes = generator.random((TOP_N, REPEATS))
        self._angles = generator.uniform(0, 2 * np.pi, TOP_N)

    def nearest(self, p: int, n: int) -> NearestDistances:
        volumes, angles = self._volumes[:n], self._angles[:n]
        nearest = volumes.min(axis=0) ** (1 / p)
        return NearestDistances(
            spots=volumes[:, 0] ** (1 / p) * np.array([np.cos(angles), np.sin(angles)]),
            closest=int(volumes[:, 0].argmin()),
            distances=np.concatenate([[0], np.sort(nearest), [1]]),
            shares=np.minimum(np.arange(REPEATS + 2) / REPEATS, 1),
            numbers={
                "nearest in this sample": nearest[0],
                "simulated median": float(np.median(nearest)),
                "exact median": (1 - 0.5 ** (1 / n)) ** (1 / p),
            },
        )
