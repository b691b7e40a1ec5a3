"""Distributions whose truth is known."""

from ._mixture import MixturePopulation, balanced_sample, quadrature
from ._regression import RegressionPopulation, centre, noise_variance

__all__ = [
    "MixturePopulation",
    "RegressionPopulation",
    "balanced_sample",
    "centre",
    "noise_variance",
    "quadrature",
]
