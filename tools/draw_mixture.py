"""Write the two files that `eslhelpers.load_mixture` reads. data/README.md gives the recipe."""

from pathlib import Path

import numpy as np
import pandas as pd

SEED = 43
DECIMALS = 6  # the same text on every platform


def write_mixture(folder: Path) -> None:
    generator = np.random.default_rng(SEED)
    means = (np.eye(2)[:, None] + generator.standard_normal((2, 10, 2))).round(DECIMALS)
    y = np.repeat([0, 1], 100)
    centres = means[y, generator.integers(10, size=len(y))]
    X = centres + np.sqrt(0.2) * generator.standard_normal(centres.shape)
    _write(folder / "mixture_means.csv", means.reshape(-1, 2), np.repeat([0, 1], 10))
    _write(folder / "mixture_sample.csv", X, y)


def _write(path: Path, X: np.ndarray, y: np.ndarray) -> None:
    table = pd.DataFrame({"x1": X[:, 0], "x2": X[:, 1], "y": y})
    table.to_csv(path, index=False, float_format=f"%.{DECIMALS}f", lineterminator="\n")


if __name__ == "__main__":
    write_mixture(Path(__file__).parents[1] / "data")
