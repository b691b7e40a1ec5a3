"""The methods, each defined once, as scikit-learn estimators."""

from ._all_k import knn_path
from ._copies import seeded_copy
from ._knn import KNNClassifier, KNNRegressor, neighbour_weights, share_path
from ._least_squares import LeastSquares, LeastSquaresClassifier
from ._search import TIED

__all__ = [
    "TIED",
    "KNNClassifier",
    "KNNRegressor",
    "LeastSquares",
    "LeastSquaresClassifier",
    "knn_path",
    "neighbour_weights",
    "seeded_copy",
    "share_path",
]
