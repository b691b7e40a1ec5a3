import numpy as np
import pytest
from sklearn import datasets
from sklearn.compose import make_column_transformer
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LinearRegression
from sklearn.metrics import pairwise_distances
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import eslhelpers as esl
from eslhelpers import explore
from eslhelpers.experiments.real_data import GrowingDigits


def shuffled(load, seed):
    X, y = load(return_X_y=True)
    order = np.random.default_rng(seed).permutation(len(y))
    return X[order], y[order]


@pytest.mark.parametrize(
    ("k", "inputs", "seed"), [(1, "raw", 0), (6, "standardised", 0), (100, "standardised", 2)]
)
def test_choose_k_matches_scikit_learn(k, inputs, seed):
    X, y = shuffled(datasets.load_breast_cancer, seed)
    model = make_pipeline(StandardScaler(with_std=inputs != "raw"), KNeighborsClassifier(k))
    wrong = cross_val_predict(model, X[:400], y[:400], cv=KFold(5)) != y[:400]
    model.fit(X[:400], y[:400])
    readout = explore.choose_k(k, inputs, seed).readout
    assert readout["cross-validated error"] == pytest.approx(wrong.mean())
    assert readout["standard error"] == pytest.approx(wrong.std(ddof=1) / 20)
    assert readout["training error"] == pytest.approx(1 - model.score(X[:400], y[:400]))
    assert readout["held-out error"] == pytest.approx(1 - model.score(X[400:], y[400:]))


def test_no_k_beats_the_best_k():
    explorer = explore.choose_k()
    errors = {}
    for k in [*range(1, 16), 40, explorer.readout["best k by cross-validation"]]:
        explorer.controls["k"].value = k
        errors[k] = explorer.readout["cross-validated error"]
    assert errors[k] == min(errors.values())


@pytest.mark.parametrize(("p", "k", "seed"), [(0, 15, 0), (37, 1, 1), (200, 100, 2)])
def test_noise_columns_matches_scikit_learn(p, k, seed):
    X, y = shuffled(datasets.load_diabetes, seed)
    X = np.hstack([X, np.random.default_rng([seed, 1]).standard_normal((len(y), 200))[:, :p]])
    scale = make_column_transformer((StandardScaler(), slice(10)), remainder="passthrough")
    readout = explore.noise_columns(p, k, seed).readout
    models = {"k-NN": KNeighborsRegressor(k), "least squares": LinearRegression()}
    for name, model in (models | {"constant": DummyRegressor()}).items():
        predictions = cross_val_predict(make_pipeline(scale, model), X, y, cv=KFold(5))
        assert readout[f"{name} error"] == pytest.approx(np.mean((predictions - y) ** 2) / y.var())


@pytest.mark.parametrize(("n", "k", "seed"), [(10, 1, 0), (100, 1, 0), (370, 4, 1), (1000, 100, 2)])
def test_learning_curve_matches_scikit_learn_up_to_ties(n, k, seed):
    X, y = shuffled(datasets.load_digits, seed)
    test, answers, X, y = X[:500], y[:500], X[500 : 500 + n], y[500 : 500 + n]
    distances = np.sort(pairwise_distances(test, X, "sqeuclidean"), axis=1)
    untied = distances[:, k - 1] < distances[:, k]
    ours = GrowingDigits(seed).knn(n, k)
    theirs = KNeighborsClassifier(k).fit(X, y).predict(test)
    np.testing.assert_array_equal(ours[untied], theirs[untied])
    np.testing.assert_array_equal(ours, esl.KNNClassifier(k).fit(X, y).predict(test))

    seen, centre = np.unique(y), X.mean(axis=0)
    indicators = y[:, None] == seen
    fits = (test - centre) @ np.linalg.pinv(X - centre, 1e-10) @ indicators + indicators.mean(0)
    readout = explore.learning_curve(n, k, seed).readout
    assert readout["k-NN error"] == np.mean(ours != answers)
    assert readout["least squares error"] == np.mean(seen[fits.argmax(axis=1)] != answers)
    assert readout["mean distance to nearest"] == pytest.approx(np.sqrt(distances[:, 0]).mean())
