import pickle
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy.interpolate import CubicSpline, make_smoothing_spline
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import eslhelpers as esl


def exact_smoother(x, penalty):
    """S in rational arithmetic, from f = a + bx + Σcᵢ|x - xᵢ|³/12 with Σcᵢ = Σcᵢxᵢ = 0."""
    x, n, penalty = np.array([Fraction(one) for one in x]), len(x), Fraction(penalty)
    identity, line = np.eye(n + 2, dtype=int), np.column_stack([x**0, x])
    cubes = abs(x[:, None] - x) ** 3 / 12 + penalty * identity[:n, :n]
    rows = np.hstack([np.block([[cubes, line], [line.T, 0 * line[:2]]]), identity])
    for i in range(n + 2):
        pivot = i + np.flatnonzero(rows[i:, i])[0]
        rows[[i, pivot]] = rows[[pivot, i]]
        rows[i] /= rows[i, i]
        rows -= np.outer(rows[:, i] - identity[i], rows[i])
    return (identity[:n, :n] - penalty * rows[:n, n + 2 : -2]).astype(float)


@pytest.mark.parametrize("penalty", [1e-30, 1e-14, 1e-4, 1, 1e12])
@pytest.mark.parametrize(
    "x",
    [
        [0.9, 0.1, 0.5, 0.1, 0.3, 0.9, 0.7],
        [0, 1e-12, 0.3, 0.1 + 0.2, 0.6, 0.6 + 1e-7, 1],
        [1e9 + one for one in (0, 1, 2, 4, 8, 9)],
        [1, 0],
        [0, 0, 5],
    ],
    ids=["unsorted and repeated", "nearly repeated", "offset", "two", "two places"],
)
def test_agrees_with_exact_arithmetic(x, penalty):
    S, y = exact_smoother(x, penalty), np.random.default_rng(0).normal(size=len(x))
    model = esl.SmoothingSpline(penalty).fit(x, y)
    assert model.predict(x) == pytest.approx(S @ y, abs=1e-9)
    assert model.degrees_of_freedom_ == pytest.approx(np.trace(S))


@pytest.mark.parametrize(("penalty", "trace"), [(1e-4, 8.727), (1e-3, 5.383), (1e-2, 3.474)])
def test_is_scipys_spline_inside_and_its_tangent_outside(penalty, trace):
    x, y = np.linspace(0, 1, 21), np.random.default_rng(1).normal(size=21)
    model, spline = esl.SmoothingSpline(penalty).fit(x, y), make_smoothing_spline(x, y, lam=penalty)
    between = np.linspace(0, 1, 97)
    assert model.predict(between) == pytest.approx(spline(between))
    tangents = spline([0, 1]) + np.array([-3, 1e6]) * spline([0, 1], 1)
    assert model.predict([-3, 1e6 + 1]) == pytest.approx(tangents)
    assert model.degrees_of_freedom_ == pytest.approx(trace, abs=5e-4)


def test_the_ends_of_the_penalty():
    rng = np.random.default_rng(2)
    x, y, between = np.sort(rng.random(30)), rng.normal(size=30), np.linspace(0.1, 0.9, 50)
    rough = esl.SmoothingSpline(0).fit(x, y)
    assert rough.predict(between) == pytest.approx(CubicSpline(x, y, bc_type="natural")(between))
    assert rough.degrees_of_freedom_ == pytest.approx(30)
    x, y = rng.random(20_000), rng.normal(size=20_000)
    for penalty in (1e14, np.inf):
        stiff = esl.SmoothingSpline(penalty).fit(x, y)
        assert stiff.predict(between) == pytest.approx(np.polyval(np.polyfit(x, y, 1), between))
        assert stiff.degrees_of_freedom_ == pytest.approx(2)


def test_one_distinct_input_gives_the_mean():
    model = esl.SmoothingSpline().fit([[2], [2]], [1, 5])
    assert (model.predict([[0], [2]]).tolist(), model.degrees_of_freedom_) == ([3, 3], 1)


def test_a_grid_search_on_a_table_finds_a_good_penalty():
    wave = esl.RegressionPopulation(lambda X: np.sin(4 * X[:, 0]), noise_sd=0.5)
    X, y = wave.sample(100, rng=0)
    pipeline = make_pipeline(StandardScaler(), esl.SmoothingSpline())
    search = GridSearchCV(pipeline, {"smoothingspline__penalty": [1e-9, 0.1, 1e4]})
    assert search.fit(pd.DataFrame(X), y).best_params_ == {"smoothingspline__penalty": 0.1}


@pytest.mark.parametrize(
    ("penalty", "X", "message"),
    [
        (-1, [0, 1], "penalty must be a number at least 0"),
        (1, [[0, 1], [1, 2]], "one input, and X has 2 columns"),
        (1, [0, np.nan], "NaN.*fill them in"),
    ],
)
def test_bad_input_names_the_cause(penalty, X, message):
    with pytest.raises(ValueError, match=message):
        esl.SmoothingSpline(penalty).fit(X, [0, 1])


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_scikit_learn_conventions():
    # Most of check_estimator needs several columns, and is skipped; the rest is done by hand.
    model, x, y = esl.SmoothingSpline(0.1), np.array([[2.0], [0], [1]]), np.array([1.0, 0, 3])
    check_estimator(model)
    with pytest.raises(NotFittedError):
        model.predict(x)
    x.flags.writeable = y.flags.writeable = False
    first = model.fit(x, y).predict(x)
    assert (model.get_params(), model.n_features_in_) == ({"penalty": 0.1}, 1)
    for other in (pickle.loads(pickle.dumps(model)), model.fit(x + 1, -y).fit(x, y)):
        assert other.predict(x).tolist() == first.tolist()
    with pytest.raises(ValueError, match="2 features"):
        model.predict([[0, 1]])
