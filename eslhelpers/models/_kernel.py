"""Kernel regression: an average, or a line, with weights that fade with distance."""

from collections.abc import Iterator
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import gen_batches
from sklearn.utils.validation import check_is_fitted

from .._validation import Array, fits_in_memory
from ._inputs import query_data, regression_data, tuning_parameter

_NUMBERS_AT_ONCE = 2**20
_NEGLIGIBLE = 100  # a weight of exp(-100) changes no sum, and is still far from underflow


class KernelRegressor(RegressorMixin, BaseEstimator):
    """Fits around each x₀ by least squares, with the weights exp(-‖x - x₀‖²/(2·bandwidth²)).

    `degree=0` fits a constant, which is the weighted average of y; `degree=1` fits a line.
    """

    def __init__(self, bandwidth: float = 1.0, degree: int = 0) -> None:
        self.bandwidth, self.degree = bandwidth, degree

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """There is nothing to estimate until x₀ is known: keep the points."""
        tuning_parameter("bandwidth", self.bandwidth, may_be_zero=False)
        if self.degree not in (0, 1):
            raise ValueError(f"degree must be 0 (an average) or 1 (a line); got {self.degree!r}.")
        X, self._y = regression_data(self, X, y)
        self._X = X.copy()
        return self

    def predict(self, X: ArrayLike) -> Array:
        """One prediction for each row of X."""
        return np.concatenate([w @ self._y for _, w in self._weights(query_data(self, X))])

    def weights(self, X: ArrayLike) -> Array:
        """The weight of each training y in each prediction: shape (len(X), n). Rows sum to 1."""
        queries = query_data(self, X)
        fits_in_memory("A weight for every point and row", len(queries) * len(self._y))
        return np.concatenate([w for _, w in self._weights(queries)])

    @property
    def degrees_of_freedom_(self) -> float:
        """The trace of S: the weight of each y in its own fit, summed."""
        check_is_fitted(self)
        return float(sum(np.trace(w[:, rows]) for rows, w in self._weights(self._X)))

    def _weights(self, queries: Array) -> Iterator[tuple[slice, Array]]:
        numbers_in_a_row = self._X.size + self._X.shape[1] ** 2
        for rows in gen_batches(len(queries), max(1, _NUMBERS_AT_ONCE // numbers_in_a_row)):
            kernel = _gaussian_kernel(self._X, queries[rows], self.bandwidth)
            average = kernel / kernel.sum(axis=1, keepdims=True)
            yield rows, _local_line(self._X, queries[rows], average) if self.degree else average


def _local_line(X: Array, queries: Array, average: Array) -> Array:
    """The line's weights. Its value is ȳ + (x₀ - x̄)ᵀ Cov(x)⁻¹ Cov(x, y), all means weighted."""
    # Measured from the heaviest point, x̄ keeps the digits that far lighter points give it.
    origin = X[average.argmax(axis=1), None]
    x, x0 = X - origin, queries[:, None] - origin
    x_mean = average[:, None] @ x
    weighted = average[:, None] * (x - x_mean).swapaxes(1, 2)
    inverse = np.linalg.pinv(weighted @ (x - x_mean), 1e-13, hermitian=True)
    return average + ((x0 - x_mean) @ inverse @ weighted)[:, 0]


def _gaussian_kernel(X: Array, queries: Array, bandwidth: float) -> Array:
    """exp(-‖x - x₀‖²/(2h²)) over its largest value, so that a far query keeps some weights."""
    near = X[cdist(queries, X, "sqeuclidean").argmin(axis=1), None]
    # ‖x - x₀‖² - ‖near - x₀‖², factorised so that two huge squares are never subtracted.
    excess = np.sum((X - near) * ((X - near) + 2 * (near - queries[:, None])), axis=2)
    excess -= excess.min(axis=1, keepdims=True)
    # A line needs a second point, however light: lift the others until the next one registers.
    others = excess > 0
    second = np.min(excess, axis=1, keepdims=True, where=others, initial=excess.max())
    with np.errstate(over="ignore"):
        exponent = (excess - second) / bandwidth / bandwidth / 2
        exponent += np.minimum(second / bandwidth / bandwidth / 2, _NEGLIGIBLE)
    return np.exp(-exponent, where=others, out=np.ones_like(excess))
