"""A subclass may draw its samples in its own way. Then its formulas must be checked on them."""

import numpy as np

from .._validation import Array

_BANDS, _MOST_COLUMNS = 8, 20


def overrides(population: object, base: type, *methods: str) -> bool:
    return any(
        getattr(getattr(population, name), "__func__", None) is not getattr(base, name)
        for name in methods
    )


def has_mean(
    values: Array, expected: Array, X: Array, slack: float = 0, floor: float = 1e-12
) -> bool:
    """Whether `values` average to `expected` in every band of every column of X.

    A gap counts if it is over six standard errors, `slack` times the expected value, and `floor`.
    """
    gaps = values - expected
    for column in X.T[:_MOST_COLUMNS]:
        for band in np.array_split(column.argsort(), _BANDS):
            chance = 6 * gaps[band].std() / np.sqrt(len(band))
            if abs(gaps[band].mean()) > max(chance, slack * np.abs(expected[band]).mean(), floor):
                return False
    return True
