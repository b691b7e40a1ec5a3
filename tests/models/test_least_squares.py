import numpy as np
import pytest
from sklearn.linear_model import LinearRegression

import eslhelpers as esl


def minimum_norm(X, y):
    return np.linalg.pinv(X - X.mean(axis=0), rtol=1e-9) @ (y - y.mean())


def test_agrees_with_scikit_learn_on_tame_data():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(50, 4)), rng.normal(size=50)
    ours, theirs = esl.LeastSquares().fit(X, y), LinearRegression().fit(X, y)
    assert ours.coef_ == pytest.approx(theirs.coef_)
    assert ours.intercept_ == pytest.approx(theirs.intercept_)


def test_raw_powers_keep_their_rank():
    x = np.linspace(0, 100, 50)
    X, y = x[:, None] ** np.arange(1, 6), np.sin(x / 15)
    fitted = esl.LeastSquares().fit(X, y).predict(X)
    assert fitted == pytest.approx(np.polynomial.Legendre.fit(x, y, 5)(x), abs=1e-9)
    assert np.mean((fitted - y) ** 2) == pytest.approx(7.4e-5, abs=5e-7)


@pytest.mark.parametrize(("slope", "shift"), [(1, 2), (1, 1e5), (1000, 0), (0, 0.1), (0, 0)])
def test_collinear_columns_get_the_shortest_fit(slope, shift):
    rng = np.random.default_rng(1)
    X, y = rng.normal(size=(30, 4)), rng.normal(size=30)
    X[:, 3] = slope * X[:, 2] + shift
    assert esl.LeastSquares().fit(X, y).coef_ == pytest.approx(minimum_norm(X, y), abs=1e-8)


def test_more_columns_than_rows():
    rng = np.random.default_rng(2)
    X, y = rng.normal(size=(6, 15)) * np.geomspace(0.01, 100, 15), rng.normal(size=6)
    model = esl.LeastSquares().fit(X, y)
    assert model.coef_ == pytest.approx(minimum_norm(X, y))
    assert model.predict(X) == pytest.approx(y)


def test_a_large_offset_is_not_collinearity():
    X = 1e8 + np.arange(4.0)[:, None]
    assert esl.LeastSquares().fit(X, [1, 3, 5, 7]).coef_ == pytest.approx([2])


def test_one_row_gives_a_constant():
    assert esl.LeastSquares().fit([[1, 2]], [5]).predict([[9, 9]]) == [5]


def test_classifier_regresses_on_indicators():
    rng = np.random.default_rng(3)
    X, y = rng.normal(size=(60, 2)), rng.integers(3, size=60)
    expected = LinearRegression().fit(X, np.eye(3)[y]).predict(X)
    model = esl.LeastSquaresClassifier().fit(X, y)
    assert model.predict_indicators(X) == pytest.approx(expected)
    assert np.array_equal(model.predict(X), expected.argmax(axis=1))


@pytest.mark.parametrize("labels", [["a", "b"], ["b", "a"]])
def test_a_tie_goes_to_the_first_class(labels):
    assert esl.LeastSquaresClassifier().fit([[0.1], [0.7]], labels).predict([[0.4]]) == ["a"]
