"""Units and origins change no prediction, as far as each method's definition has it."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import eslhelpers as esl

RNG = np.random.default_rng(0)
X, QUERIES = (RNG.integers(64, size=(n, 3)) / 16 for n in (60, 20))  # exact after any shift below
Y = X[:, 0] - X[:, 1] ** 2 + RNG.normal(size=60)
# Each method, with its parameter in a given unit of x.
METHODS = {
    "line": lambda unit: esl.LeastSquares(),
    "line for classes": lambda unit: esl.LeastSquaresClassifier(),
    "k-NN": lambda unit: esl.KNNRegressor(),
    "k-NN for classes": lambda unit: esl.KNNClassifier(),
    "kernel average": lambda unit: esl.KernelRegressor(unit),
    "local line": lambda unit: esl.KernelRegressor(unit, 1),
    "spline": lambda unit: esl.SmoothingSpline(unit**3),
    "widest local line": lambda unit: esl.KernelRegressor(np.inf, 1),
}


def predictions(name, change=lambda X: X, unit=1.0):
    y, p = np.median(Y) < Y if "classes" in name else Y, 1 if name == "spline" else 3
    return 1.0 * METHODS[name](unit).fit(change(X)[:, :p], y).predict(change(QUERIES)[:, :p])


@pytest.mark.parametrize("name", METHODS)
def test_each_columns_origin(name):
    shifted = predictions(name, lambda X: X + [2**31, 0, -(2**20)])
    assert shifted == approx(predictions(name), abs=1e-5)


@pytest.mark.parametrize("unit", [1e-90, 1e-3, 1e90])
@pytest.mark.parametrize("name", METHODS)
def test_a_unit_that_all_columns_share(name, unit):
    assert predictions(name, lambda X: X * unit, unit) == approx(predictions(name))


@pytest.mark.parametrize("name", ["line", "line for classes", "widest local line"])
def test_each_columns_own_unit_where_no_distance_mixes_them(name):
    assert predictions(name, lambda X: X * [1e20, 1, 1e-20]) == approx(predictions(name))


def test_a_local_line_sees_a_column_in_small_units():
    X, y = [[0, 0], [1e8, 0], [0, 1], [1e8, 1]], [0, 0, 10, 10]
    assert esl.KernelRegressor(1e8, 1).fit(X, y).predict(X) == approx(y, abs=1e-9)


def test_a_million_unix_times_within_a_second():
    times = 1.7e9 + np.linspace(0, 1, 10**6)
    assert esl.LeastSquares().fit(times[:, None], 3 * (times - 1.7e9)).coef_ == approx([3])


@pytest.mark.parametrize("years", [np.arange(1990, 2025.0), np.linspace(1990, 2025, 20_000)])
def test_raw_years_to_the_fifth_power(years):
    X, y = years[:, None] ** np.arange(1, 6), np.sin(years / 4)
    exact = np.polynomial.Legendre.fit(years, y, 5)(years)
    # The powers are themselves rounded to 16 digits, of which the fit cancels about 13.
    assert esl.LeastSquares().fit(X, y).predict(X) == approx(exact, abs=0.005)


def test_many_rows_do_not_hide_collinearity():
    classes = np.arange(300_000) % 7 // 3
    assert esl.LeastSquares().fit(np.eye(3)[classes], classes).coef_ == approx([-1, 0, 1])


DATES = np.arange("2020-01-01", "2020-01-07", dtype="datetime64[D]").astype("datetime64[us]")[
    :, None
]


@pytest.mark.parametrize("name", METHODS)
@pytest.mark.parametrize(
    "dates", [DATES, DATES - DATES[0], pd.DataFrame(pd.to_datetime(DATES[:, 0], utc=True))]
)
def test_dates_are_refused_because_their_unit_is_an_accident(name, dates):
    model, y = METHODS[name](1), [0, 0, 0, 1, 1, 1]
    with pytest.raises(ValueError, match="dates or durations.*Timedelta"):
        model.fit(dates, y)
    with pytest.raises(ValueError, match="dates or durations"):
        model.fit(np.arange(6)[:, None], y).predict(dates)
