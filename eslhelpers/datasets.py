"""The course's own sample from the two-class mixture."""

from pathlib import Path

import numpy as np

from ._validation import Array
from .populations import MixturePopulation

__all__ = ["DATA_FOLDER", "load_mixture"]

_IN_WHEEL = Path(__file__).with_name("_data")
DATA_FOLDER = _IN_WHEEL if _IN_WHEEL.is_dir() else Path(__file__).parents[1] / "data"


def load_mixture() -> tuple[Array, Array, MixturePopulation]:
    """The course's 200 points, their classes (100 of each), and the population they came from."""
    sample = np.loadtxt(DATA_FOLDER / "mixture_sample.csv", delimiter=",", skiprows=1)
    means = np.loadtxt(DATA_FOLDER / "mixture_means.csv", delimiter=",", skiprows=1)
    population = MixturePopulation(means[:, :2].reshape(2, 10, 2))
    return sample[:, :2], sample[:, 2].astype(int), population
