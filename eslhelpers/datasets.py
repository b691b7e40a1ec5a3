"""The course's own sample from the two-class mixture."""

from pathlib import Path

import numpy as np
import pandas as pd

from ._validation import Array
from .populations import MixturePopulation, balanced_sample

__all__ = ["DATA_FOLDER", "load_mixture"]

_IN_WHEEL = Path(__file__).with_name("_data")
DATA_FOLDER = _IN_WHEEL if _IN_WHEEL.is_dir() else Path(__file__).parents[1] / "data"
_SEED = 43
_DECIMALS = 6  # the same text on every platform


def load_mixture() -> tuple[Array, Array, MixturePopulation]:
    """The course's 200 points, their classes (100 of each), and the population they came from."""

    sample = np.loadtxt(DATA_FOLDER / "mixture_sample.csv", delimiter=",", skiprows=1)
    means = np.loadtxt(DATA_FOLDER / "mixture_means.csv", delimiter=",", skiprows=1)
    population = MixturePopulation(means[:, :2].reshape(2, 10, 2))
    return sample[:, :2], sample[:, 2].astype(int), population


def _draw_mixture(seed: int) -> tuple[Array, Array, MixturePopulation]:
    """Ten means a class around (1, 0) and (0, 1), then 100 points a class around those."""
    generator = np.random.default_rng(seed)
    means = np.eye(2)[:, None] + generator.standard_normal((2, 10, 2))
    population = MixturePopulation(means.round(_DECIMALS))
    return *balanced_sample(population, 200, generator, np.repeat([0, 1], 100)), population


def _write_mixture(folder: str | Path) -> None:
    """Write the two files that `load_mixture` reads."""
    X, y, population = _draw_mixture(_SEED)
    means = population.means.reshape(-1, 2)
    for name, rows, classes in [("sample", X, y), ("means", means, np.repeat([0, 1], 10))]:
        table = pd.DataFrame({"x1": rows[:, 0], "x2": rows[:, 1], "y": classes})
        table.to_csv(
            Path(folder) / f"mixture_{name}.csv",
            index=False,
            float_format=f"%.{_DECIMALS}f",
            lineterminator="\n",
        )
