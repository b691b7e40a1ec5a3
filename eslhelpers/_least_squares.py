"""Least squares, for regression and for classification."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin

from ._inputs import classification_data, query_data, regression_data
from ._validation import Array


def _solve(X: Array, Y: Array) -> tuple[Array, Array]:
    """Intercepts and shortest coefficient vectors, one for each column of Y."""
    x_mean, y_mean = X.mean(axis=0), Y.mean(axis=0)
    # In these units every column is rounded alike, so the rank does not depend on the user's.
    units = np.abs(X).max(axis=0) * np.sqrt(len(X))
    units[units == 0] = 1
    U, s, Vt = np.linalg.svd((X - x_mean) / units, full_matrices=False)
    kept = s > np.finfo(float).eps * max(X.shape) * max(s[0], 1)
    scores = U[:, kept].T @ (Y - y_mean) / s[kept, None]

    # Every best fit solves (Vt * units) @ coef = scores; the shortest lies in that row space.
    coef = np.zeros((X.shape[1], Y.shape[1]))
    if kept.sum() == X.shape[1]:
        coef = Vt.T @ scores / units[:, None]
    elif kept.any():
        varies = np.flatnonzero(np.ptp(X, axis=0))
        order = varies[np.argsort(-units[varies])]  # QR is accurate with its large rows first
        Q, R, pivots = linalg.qr((Vt[kept] * units).T[order], mode="economic", pivoting=True)
        coef[order] = Q @ linalg.solve_triangular(R, scores[pivots], trans="T")
    return y_mean - x_mean @ coef, coef.T


class LeastSquares(RegressorMixin, BaseEstimator):
    """The linear function, with an intercept, that has the smallest sum of squared residuals.

    With collinear columns, or p > n, `coef_` is the shortest of the best-fitting vectors.
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X, y = regression_data(self, X, y)
        (self.intercept_,), (self.coef_,) = _solve(X, y[:, None])
        return self

    def predict(self, X: ArrayLike) -> Array:
        """One prediction for each row of X."""
        return query_data(self, X) @ self.coef_ + self.intercept_


class LeastSquaresClassifier(ClassifierMixin, BaseEstimator):
    """Fits each class's 0/1 indicator by least squares, and predicts the largest fit.

    `coef_` has a row and `intercept_` an entry for each class. A tie goes to the first class.
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X, self.classes_, codes = classification_data(self, X, y)
        self.intercept_, self.coef_ = _solve(X, codes[:, None] == np.arange(len(self.classes_)))
        return self

    def predict_indicators(self, X: ArrayLike) -> Array:
        """The fitted indicators, shape (len(X), classes). Rows sum to 1 but can leave [0, 1]."""
        return query_data(self, X) @ self.coef_.T + self.intercept_

    def predict(self, X: ArrayLike) -> Array:
        """One class for each row of X."""
        fits = self.predict_indicators(X)
        best = fits >= fits.max(axis=1, keepdims=True) - 1e-12  # rounding must not break a tie
        return self.classes_[best.argmax(axis=1)]
