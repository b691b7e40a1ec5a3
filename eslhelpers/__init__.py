"""Helpers for a course on chapter 2 of The Elements of Statistical Learning."""

from . import book, explore, plots
from ._bias_variance import bias_variance, bias_variance_path
from ._compare import compare
from ._data import load_mixture
from ._knn import KNNClassifier, KNNRegressor
from ._least_squares import LeastSquares, LeastSquaresClassifier
from ._mixture_population import MixturePopulation
from ._regression_population import RegressionPopulation

__all__ = [
    "KNNClassifier",
    "KNNRegressor",
    "LeastSquares",
    "LeastSquaresClassifier",
    "MixturePopulation",
    "RegressionPopulation",
    "bias_variance",
    "bias_variance_path",
    "book",
    "compare",
    "explore",
    "load_mixture",
    "plots",
]
