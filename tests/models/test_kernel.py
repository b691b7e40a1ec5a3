import numpy as np
import pytest
from sklearn.linear_model import LinearRegression

import eslhelpers as esl


def by_definition(X, y, x0, bandwidth, degree):
    kernel = np.exp(-np.sum((X - x0) ** 2, axis=1) / (2 * bandwidth**2))
    if degree == 0:
        return np.average(y, weights=kernel)
    return LinearRegression().fit(X, y, sample_weight=kernel).predict([x0])[0]


@pytest.mark.parametrize("degree", [0, 1])
@pytest.mark.parametrize("p", [1, 3])
@pytest.mark.parametrize("offset", [0, 2**30])
def test_is_weighted_least_squares_on_unsorted_and_repeated_inputs(degree, p, offset):
    rng = np.random.default_rng(p)
    X, y, queries = rng.integers(8, size=(40, p)) / 4, rng.normal(size=40), rng.random((6, p))
    queries = np.round(queries * 64) / 32
    model = esl.KernelRegressor(0.6, degree).fit(X + offset, y)
    expected = [by_definition(X, y, x0, 0.6, degree) for x0 in queries]
    assert model.predict(queries + offset) == pytest.approx(expected)
    assert model.weights(queries + offset) @ y == pytest.approx(expected)
    own = [by_definition(X, unit, x0, 0.6, degree) for unit, x0 in zip(np.eye(40), X, strict=True)]
    assert model.degrees_of_freedom_ == pytest.approx(sum(own))


def test_a_large_sample_is_taken_in_blocks():
    rng = np.random.default_rng(0)
    X, y = rng.random((1500, 1)), rng.normal(size=1500)
    kernel = np.exp(-((X - X.T) ** 2) / 0.02)
    S = kernel / kernel.sum(axis=1, keepdims=True)
    model = esl.KernelRegressor(0.1).fit(X, y)
    assert model.predict(X) == pytest.approx(S @ y)
    assert model.degrees_of_freedom_ == pytest.approx(np.trace(S))


@pytest.mark.parametrize("far", [50, 1e6, 1e20, 1e200])
def test_where_every_weight_underflows_the_nearest_points_decide(far):
    X, y = [[1], [3], [0], [3], [2]], [7, 1, 5, 3, 4]
    queries = [[-far], [far]]
    assert esl.KernelRegressor(0.1).fit(X, y).predict(queries) == pytest.approx([5, 2])
    through_the_last_two = [5 - 2 * far, 2 - 2 * (far - 3)]
    assert esl.KernelRegressor(0.1, 1).fit(X, y).predict(queries) == pytest.approx(
        through_the_last_two
    )


def test_the_ends_of_the_bandwidth():
    X, y, queries = [[0], [1], [3]], [0, 4, 5], [[0.25], [1], [2.5]]
    for narrow in (1e-3, 1e-200):
        assert esl.KernelRegressor(narrow).fit(X, y).predict(queries) == pytest.approx([0, 4, 5])
        joined = esl.KernelRegressor(narrow, 1).fit(X, y).predict(queries)
        assert joined == pytest.approx([1, 4, 4.75])
    line = np.polyval(np.polyfit([0, 1, 3], y, 1), np.ravel(queries))
    for wide in (1e6, np.inf):
        assert esl.KernelRegressor(wide).fit(X, y).predict(queries) == pytest.approx([3, 3, 3])
        assert esl.KernelRegressor(wide, 1).fit(X, y).predict(queries) == pytest.approx(line)


def test_a_line_with_no_slope_to_go_by_is_level():
    model = esl.KernelRegressor(1, 1).fit([[2], [2]], [1, 5])
    assert model.predict([[2], [9]]) == pytest.approx([3, 3])


def test_bias_at_the_edge():
    x = (np.arange(20_000) + 0.5) / 20_000
    average, line = (esl.KernelRegressor(0.05, d).fit(x[:, None], x).predict([[0]]) for d in (0, 1))
    assert average == pytest.approx(0.05 * np.sqrt(2 / np.pi))
    assert line == pytest.approx(0)


@pytest.mark.parametrize(
    "bad", [{"bandwidth": 0}, {"bandwidth": np.nan}, {"bandwidth": "wide"}, {"degree": 2}]
)
def test_a_bad_parameter_is_named(bad):
    with pytest.raises(ValueError, match=f"{next(iter(bad))} must be"):
        esl.KernelRegressor(**bad).fit([[0], [1]], [0, 1])
