import numpy as np
import pandas as pd
import pytest
from scipy.stats import multivariate_normal, norm

import eslhelpers as esl


class Threshold:
    def __init__(self, at):
        self.at = at

    def predict(self, X):
        return (X[:, 0] > self.at).astype(int)


def two_gaussians(p, separation=2.0, priors=None):
    means = np.zeros((2, 1, p))
    means[:, 0, 0] = -separation / 2, separation / 2
    return esl.MixturePopulation(means, variance=1, priors=priors)


# Above two dimensions: four standard errors of a mean of 200,000 numbers in [0, 1].
@pytest.mark.parametrize(("p", "tolerance"), [(1, 5e-5), (2, 5e-5), (4, 4 * 0.5 / 200_000**0.5)])
def test_risks_of_two_gaussians(p, tolerance):
    population = two_gaussians(p)
    assert population.bayes_risk() == pytest.approx(norm.cdf(-1), abs=tolerance)
    exact = (norm.cdf(0.7 - 1) + norm.sf(0.7 + 1)) / 2
    assert population.risk(Threshold(0.7)) == pytest.approx(exact, abs=tolerance)


def test_loss_is_indexed_by_truth_then_prediction():
    population, loss = two_gaussians(1, priors=[0.8, 0.2]), [[0, 1], [7, 0]]
    best = np.log(0.8 / (7 * 0.2)) / 2
    exact = 0.8 * norm.sf(best + 1) + 7 * 0.2 * norm.cdf(best - 1)
    assert population.bayes_risk(loss) == pytest.approx(exact, abs=1e-5)
    assert population.risk(Threshold(np.inf), loss) == pytest.approx(7 * 0.2)


def test_distant_clumps_are_each_resolved():
    population = esl.MixturePopulation([[[0, 0], [1e4, 5e3]], [[1, 0], [1e4 + 1, 5e3]]], variance=1)
    assert population.bayes_risk() == pytest.approx(norm.cdf(-0.5), abs=5e-5)


def test_posterior_and_density_follow_bayes_theorem():
    means, priors = np.random.default_rng(0).normal(size=(3, 4, 2)), [0.5, 0.3, 0.2]
    population = esl.MixturePopulation(means, 0.3, priors)
    X, _ = population.sample(20, 1)
    joint = priors * np.transpose(
        [np.mean([multivariate_normal(m, 0.3).pdf(X) for m in one], axis=0) for one in means]
    )
    assert population.density(X) == pytest.approx(joint.sum(axis=1))
    assert population.posterior(X) == pytest.approx(joint / joint.sum(axis=1, keepdims=True))


def test_posterior_far_away_and_with_an_impossible_class():
    assert two_gaussians(1).posterior([[1e3]]).tolist() == [[0, 1]]
    assert two_gaussians(1, priors=[1, 0]).posterior([[3]]).tolist() == [[1, 0]]


@pytest.mark.slow
def test_risk_agrees_with_the_error_on_a_large_sample():
    X, y, population = esl.load_mixture()
    population.priors = np.array([0.7, 0.3])
    model, ks = esl.KNNClassifier(9).fit(X, y), [1, 9, 50]
    X_test, y_test = population.sample(40_000, 0)
    errors = np.mean(model.predict_path(X_test, ks) != y_test, axis=1)
    risks = population.risk_path(model, ks)
    assert np.all(np.abs(risks - errors) < 4 * np.sqrt(errors * (1 - errors) / len(y_test)))
    named = esl.KNNClassifier(9).fit(pd.DataFrame(X, columns=["a", "b"]), y)
    assert population.risk(named) == pytest.approx(risks[1])


def test_regression_sample_has_the_stated_law():
    population = esl.RegressionPopulation(lambda X: X[:, 1] ** 2, p=2, noise_sd=3, low=1, high=5)
    n = 20_000
    X, y = population.sample(n, 0)
    assert 1 <= X.min() < 1.01 and 4.99 < X.max() <= 5
    noise = y - X[:, 1] ** 2
    assert noise.mean() == pytest.approx(0, abs=4 * 3 / n**0.5)
    assert noise.std() == pytest.approx(3, abs=4 * 3 / (2 * n) ** 0.5)


@pytest.mark.parametrize("population", [two_gaussians(1), esl.RegressionPopulation(np.ravel)])
def test_seeds_and_limits(population):
    by_seed, by_generator = population.sample(5, 3), population.sample(5, np.random.default_rng(3))
    assert np.array_equal(by_seed[0], by_generator[0])
    with pytest.raises(ValueError, match="the limit is 100,000,000"):
        population.sample(10**9, 0)
    with pytest.raises(ValueError, match="n must be a whole number, at least 1"):
        population.sample(0, 0)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: two_gaussians(1, priors=[0.5, 0.6]), "sum to 1.1. Divide"),
        (lambda: two_gaussians(1, priors=[1.5, -0.5]), "at least 0"),
        (lambda: two_gaussians(1, priors=[1]), "each of the 2 classes"),
        (lambda: two_gaussians(1, np.nan), "means contains NaN"),
        (lambda: esl.MixturePopulation([[0], [1]]), r"\(classes, components, p\)"),
        (lambda: esl.MixturePopulation([[[0]]], variance=0), "variance must be"),
        (lambda: two_gaussians(1).bayes_risk([0, 1]), r"expected \(2, 2\)"),
        (lambda: two_gaussians(1).posterior([[0, 1]]), "2 columns.*p = 1"),
        (lambda: two_gaussians(1).risk(esl.LeastSquares().fit([[0], [1]], [0, 1])), "classifier"),
        (lambda: esl.RegressionPopulation(np.sin).sample(4), r"shape \(4, 1\).*expected \(4,\)"),
        (lambda: esl.RegressionPopulation(lambda X: X[:, 0] * np.nan).sample(4), "returned NaN"),
        (lambda: esl.RegressionPopulation(np.ravel, noise_sd=-1), "noise_sd must be"),
        (lambda: esl.RegressionPopulation(np.ravel, low=2), "low must be below high"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()
