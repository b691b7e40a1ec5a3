"""The authors' files give the published numbers."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

import eslhelpers as esl

pytestmark = pytest.mark.usefixtures("book_data")

KS = [1, 3, 5, 7, 11, 15, 21, 31, 45, 69, 101, 151]
TRAINING_ERRORS = [0, 0.13, 0.13, 0.145, 0.185, 0.155, 0.175, 0.18, 0.21, 0.25, 0.305, 0.305]
RISKS = [0.292, 0.24, 0.227, 0.222, 0.247, 0.25, 0.25, 0.257, 0.262, 0.285, 0.308, 0.327]


def lattice_risk(predictions):
    _, weights, posterior = esl.book.load_lattice()
    return weights @ np.where(predictions == 1, 1 - posterior, posterior)


@pytest.mark.slow
def test_bayes_rule():
    _, _, population = esl.book.load_mixture()
    lattice, _, their_posterior = esl.book.load_lattice()
    posterior = population.posterior(lattice)
    assert posterior[:, 1] == pytest.approx(their_posterior, abs=1e-12)
    assert population.bayes_risk() == pytest.approx(0.2076, abs=1e-4)
    assert lattice_risk(posterior.argmax(axis=1)) == pytest.approx(0.2101, abs=5e-5)


@pytest.mark.slow
def test_least_squares():
    X, y, population = esl.book.load_mixture()
    plane, rule = esl.LeastSquares().fit(X, y), esl.LeastSquaresClassifier().fit(X, y)
    expected = [0.3290614, -0.022636, 0.2495983]
    assert [plane.intercept_, *plane.coef_] == pytest.approx(expected, abs=1e-7)
    assert np.mean(rule.predict(X) != y) == 0.27
    assert population.risk(rule) == pytest.approx(0.2841, abs=1e-4)
    assert lattice_risk(rule.predict(esl.book.load_lattice()[0])) == pytest.approx(0.2863, abs=5e-5)


@pytest.mark.slow
def test_logistic_regression():
    X, y, population = esl.book.load_mixture()
    rule = LogisticRegression(C=1e12, tol=1e-10).fit(X, y)
    expected = [-0.97804, -0.13437, 1.39807]
    assert [*rule.intercept_, *rule.coef_[0]] == pytest.approx(expected, abs=1e-5)
    assert np.mean(rule.predict(X) != y) == 0.27
    assert population.risk(rule) == pytest.approx(0.2859, abs=1e-4)


@pytest.mark.slow
def test_nearest_neighbours():
    X, y, population = esl.book.load_mixture()
    rule = esl.KNNClassifier().fit(X, y)
    assert np.mean(rule.predict_path(X, KS) != y, axis=1).tolist() == TRAINING_ERRORS
    assert population.risk_path(rule, KS) == pytest.approx(RISKS, abs=6e-4)


@pytest.mark.slow
def test_the_explorer_opens_on_the_authors_points():
    X, y, population = esl.book.load_mixture()
    explorer = esl.explore.decision_boundary(X=X, y=y, population=population)
    for k, training_error, risk in zip(KS, TRAINING_ERRORS, RISKS, strict=True):
        explorer.controls["k"].value = k
        assert explorer.readout["training error"] == training_error
        assert explorer.readout["k-NN risk"] == pytest.approx(risk, abs=2e-3)


def test_twos_against_threes():
    X_train, y_train, X_test, y_test = esl.book.load_zip()
    train, test = (
        (X[np.isin(y, [2, 3])], y[np.isin(y, [2, 3])])
        for X, y in [(X_train, y_train), (X_test, y_test)]
    )
    assert [len(train[1]), len(test[1])] == [1389, 364]

    def mistakes(rule):
        rule.fit(*train)
        return [np.sum(rule.predict(X) != y) for X, y in (train, test)]

    assert mistakes(esl.LeastSquaresClassifier()) == [8, 15]
    expected = {1: [0, 9], 3: [7, 11], 5: [8, 11], 7: [9, 12], 15: [13, 14]}
    assert {k: mistakes(esl.KNNClassifier(k)) for k in expected} == expected
