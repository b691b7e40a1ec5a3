"""The methods, each defined once, as scikit-learn estimators."""

from ._all_k import knn_path
from ._copies import seeded_copy
from ._kernel import KernelRegressor
from ._knn import KNNClassifier, KNNRegressor, neighbour_weights, share_path
from ._least_squares import LeastSquares, LeastSquaresClassifier
from ._search import TIED
from ._spline import SmoothingSpline

__all__ = [
    "TIED",
    "KNNClassifier",
    "KNNRegressor",
    "KernelRegressor",
    "LeastSquares",
    "LeastSquaresClassifier",
    "SmoothingSpline",
    "knn_path",
    "neighbour_weights",
    "seeded_copy",
    "share_path",
]
