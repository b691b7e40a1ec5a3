"""Turns what an estimator is given into arrays, by scikit-learn's conventions."""

from numbers import Real

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils import assert_all_finite
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from .._validation import Array, fits_in_memory, with_cures


def regression_data(model: BaseEstimator, X: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
    with with_cures():
        inputs, outputs = validate_data(model, _without_dates(X), y, dtype=np.float64)
        outputs = outputs.astype(np.float64)
        assert_all_finite(outputs, input_name="y")  # None becomes NaN only in the line above
    return inputs, outputs


def classification_data(
    model: BaseEstimator, X: ArrayLike, y: ArrayLike
) -> tuple[Array, Array, Array]:
    """The inputs, the sorted classes, and each row's place among them."""
    with with_cures():
        # Among text labels, NumPy would turn a missing one into the class "nan".
        if y is not None and np.any(pd.isna(np.asarray(y, dtype=object))):
            raise ValueError("Input y contains NaN")
        inputs, labels = validate_data(model, _without_dates(X), y, dtype=np.float64)
    check_classification_targets(labels)
    classes, codes = np.unique(labels, return_inverse=True)
    fits_in_memory("An indicator for every class and row", len(classes) * len(codes))
    return inputs, classes, codes


def query_data(model: BaseEstimator, X: ArrayLike) -> Array:
    check_is_fitted(model)
    with with_cures():
        return validate_data(model, _without_dates(X), dtype=np.float64, reset=False)


def _without_dates(X: ArrayLike) -> ArrayLike:
    """scikit-learn would read a date as a count of seconds or of nanoseconds, as it was stored."""
    types = X.dtypes if isinstance(X, pd.DataFrame) else [np.asarray(X).dtype]
    if any(one.kind in "mM" for one in types):
        raise ValueError(
            "X holds dates or durations. Turn them into numbers in a unit of your choice, as in "
            '(dates - pd.Timestamp("2020-01-01")) / pd.Timedelta(days=1).'
        )
    return X


def tuning_parameter(name: str, value: object, *, may_be_zero: bool) -> float:
    """`value` as a float, if it is a positive number."""
    if not isinstance(value, Real) or not (float(value) > 0 or (may_be_zero and value == 0)):
        least = "at least 0" if may_be_zero else "above 0"
        raise ValueError(f"{name} must be a number {least}; got {name} = {value!r}.")
    return float(value)
