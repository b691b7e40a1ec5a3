"""The methods, each defined once, as scikit-learn estimators."""

from ._all_k import knn_path
from ._copies import seeded_copy
from ._kernel import KernelRegressor
from ._knn import KNNClassifier, KNNRegressor, neighbour_weights, share_path
from ._least_squares import LeastSquares, LeastSquaresClassifier, best_line
from ._search import TIED, NeighbourSearch
from ._spline import SmoothingSpline

__all__ = [
    "TIED",
    "KNNClassifier",
    "KNNRegressor",
    "KernelRegressor",
    "LeastSquares",
    "LeastSquaresClassifier",
    "NeighbourSearch",
    "SmoothingSpline",
    "best_line",
    "knn_path",
    "neighbour_weights",
    "seeded_copy",
    "share_path",
]
