"""Least squares on the first 0, 1, 2, … columns of X, all from one factorisation."""

import numpy as np

from ..._validation import Array


def nested_fits(X: Array, y: Array, queries: Array) -> tuple[Array, Array]:
    """The fits at `queries`, and the variance that unit noise in y would give them.

    X is (…, n, p) with independent columns, y is (…, n), and `queries` is (m, p).
    Each result is (…, p + 1, m): its row j uses an intercept and the first j columns.
    """
    table = np.concatenate([X, y[..., None]], axis=-1, dtype=float)
    means = table.mean(axis=-2, keepdims=True)
    table -= means
    # A leading block of R is the R of the model with fewer columns, and its last column is Qᵀy.
    R = np.asarray(np.linalg.qr(table, mode="r"))[..., : X.shape[-1], :]
    lower = R[..., :-1].swapaxes(-1, -2)
    gaps = (queries - means[..., :-1]).swapaxes(-1, -2)
    leverage = np.linalg.solve(lower, gaps)
    from_none = [(0, 0)] * (X.ndim - 2) + [(1, 0), (0, 0)]
    fits = means[..., -1:] + np.pad((R[..., -1:] * leverage).cumsum(axis=-2), from_none)
    return fits, 1 / X.shape[-2] + np.pad((leverage**2).cumsum(axis=-2), from_none)
