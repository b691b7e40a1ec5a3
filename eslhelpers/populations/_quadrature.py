"""The points over which a mixture of Gaussians is integrated, in one or two dimensions."""

import numpy as np
from scipy.spatial import KDTree

from .._validation import Array

_REACH = 5.5  # standard deviations; less than 3e-7 of a component lies further out
_STEPS_PER_SD = {1: 4000, 2: 25}


def lattice(centres: Array, sd: float) -> Array:
    """An even lattice within reach of the centres, however far apart they are."""
    p = centres.shape[1]
    # A tilted lattice has no row along a horizontal or vertical boundary, so errors cancel.
    tilt = np.eye(1) if p == 1 else np.array([[np.cos(1), np.sin(1)], [-np.sin(1), np.cos(1)]])
    centres = centres @ tilt.T / sd

    def cube(ticks: Array) -> Array:
        return np.stack(np.meshgrid(*[ticks] * p), axis=-1).reshape(-1, p)

    around = cube(np.arange(-np.ceil(_REACH), np.ceil(_REACH) + 1))
    cells = np.unique((np.round(centres)[:, None] + around).reshape(-1, p), axis=0)
    cells = cells[KDTree(centres).query(cells)[0] < _REACH + 0.5]
    within = cube((np.arange(_STEPS_PER_SD[p]) + 0.5) / _STEPS_PER_SD[p] - 0.5)
    return (cells[:, None] + within).reshape(-1, p) * sd @ tilt
