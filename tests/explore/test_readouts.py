"""Each explorer's numbers, against scikit-learn, quadrature or a closed form."""

import itertools

import numpy as np
import pytest
from scipy import integrate, optimize, stats
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

import eslhelpers as esl
from eslhelpers import explore, plots
from eslhelpers.experiments.curse import NestedCubes
from eslhelpers.experiments.wave import wave_sample

pytestmark = pytest.mark.slow

LINE = np.linspace(-1, 1, 80_001)[:, None]
WAVE = np.sin(4 * LINE[:, 0])
K_AND_N = [(1, 10), (10, 10), (14, 200), (1, 1000), (1000, 1000)]


def gap(model, x, y):
    return np.mean((model.fit(x[:, None], y).predict(LINE) - WAVE) ** 2)


@pytest.fixture
def drawn(monkeypatch):
    """Every sample that plots.classes is asked to draw."""
    samples, draw = [], plots.classes
    monkeypatch.setattr(plots, "classes", lambda ax, *s: (samples.append(s), draw(ax, *s)))
    return samples


@pytest.mark.parametrize(("skew", "a", "b"), [(-1, 4, 1), (0, 4, 4), (0.5, 2, 4), (1, 1, 4)])
def test_loss(skew, a, b):
    law, explorer = stats.betabinom(10, a, b), explore.loss(skew=skew)
    losses = {"squared": np.square, "absolute": np.abs, "0-1": lambda miss: miss != 0}
    for name, prediction in itertools.product(losses, [0, 3.5, 10]):
        explorer.controls["loss"].value, explorer.controls["prediction"].value = name, prediction
        guesses = np.append(np.arange(1001) / 100, prediction)
        risks = law.pmf(np.arange(11)) @ losses[name](np.arange(11)[:, None] - guesses)
        assert explorer.readout["expected loss"] == pytest.approx(risks[-1])
        assert explorer.readout["smallest possible"] == pytest.approx(risks.min(), abs=1e-4)
    assert [explorer.readout["mean"], explorer.readout["median"]] == pytest.approx(
        [law.mean(), law.median()]
    )


@pytest.mark.parametrize(("k", "n"), K_AND_N)
@pytest.mark.parametrize("x0", [-1, 1])
def test_conditional_mean(x0, k, n):
    x, y = wave_sample(n, 0)
    model = KNeighborsRegressor(k).fit(x[:, None], y)
    readout = explore.conditional_mean(x0, k, n).readout
    assert readout["estimate"] == pytest.approx(model.predict([[x0]])[0])
    assert readout["radius"] == pytest.approx(model.kneighbors([[x0]])[0].max())
    assert readout["truth"] == pytest.approx(np.sin(4 * x0))


@pytest.mark.parametrize("n", [5, 1000])
def test_empirical_risk(n):
    (x, y), readout = wave_sample(n, 0), explore.empirical_risk(n).readout
    theta = optimize.brute(lambda t: np.mean((y - np.sin(t * x)) ** 2), [(0, 16)], Ns=2000)[0]
    assert readout["fitted θ"] == pytest.approx(theta, abs=0.011)
    excess, _ = integrate.quad(
        lambda x: (np.sin(readout["fitted θ"] * x) - np.sin(4 * x)) ** 2, 0, 1
    )
    assert readout["EPE of the fit"] == pytest.approx(0.25 + excess)
    assert (readout["best θ"], readout["smallest EPE"]) == pytest.approx((4, 0.25))


@pytest.mark.parametrize(("k", "n"), K_AND_N)
@pytest.mark.parametrize("noise", [0, 0.8])
def test_knn_regression(k, n, noise):
    (x, y), readout = wave_sample(n, 0, noise), explore.knn_regression(k, n, noise).readout
    knn = KNeighborsRegressor(k, algorithm="kd_tree")
    assert readout["k-NN EPE"] == pytest.approx(noise**2 + gap(knn, x, y), abs=2e-3)
    assert readout["training error"] == pytest.approx(np.mean((knn.predict(x[:, None]) - y) ** 2))
    line = noise**2 + gap(LinearRegression(), x, y)
    assert readout["least squares EPE"] == pytest.approx(line, abs=1e-3)


@pytest.mark.parametrize(("n", "a", "k"), [(10, 0, 1), (10, 1, 10), (10_000, 0.5, 100)])
def test_consistency(n, a, k):
    (x, y), readout = wave_sample(n, 0), explore.consistency(n, a).readout
    assert readout["k"] == k
    assert readout["k-NN gap"] == pytest.approx(gap(KNeighborsRegressor(k), x, y), rel=0.01)
    assert readout["least squares gap"] == pytest.approx(gap(LinearRegression(), x, y), abs=1e-3)
    best = gap(LinearRegression(), LINE[:, 0], WAVE)
    assert readout["gap of the best line"] == pytest.approx(best, abs=1e-3)


@pytest.mark.parametrize(("k", "n"), K_AND_N)
def test_decision_boundary(k, n, drawn):
    readout, population = explore.decision_boundary(k, n).readout, esl.load_mixture()[2]
    X, y = drawn[-1]
    assert np.bincount(y).tolist() == [n // 2, n // 2]
    assert readout["training error"] == np.mean(KNeighborsClassifier(k).fit(X, y).predict(X) != y)
    knn, line = esl.KNNClassifier(k).fit(X, y), esl.LeastSquaresClassifier().fit(X, y)
    assert readout["k-NN risk"] == pytest.approx(population.risk(knn), abs=1e-3)
    assert readout["least squares risk"] == pytest.approx(population.risk(line), abs=1e-3)
    assert readout["Bayes risk"] == pytest.approx(population.bayes_risk(), abs=3e-4)


@pytest.mark.parametrize("make", [explore.decision_boundary, explore.plug_in])
def test_k_keeps_the_sample_and_n_extends_it(make, drawn):
    explorer = make(n=200)
    explorer.controls["k"].value = 3
    explorer.controls["n"].value = 300
    explorer.new_sample()
    first, same, longer, other = (X for X, _ in drawn)
    assert np.array_equal(first, same) and np.array_equal(first, longer[:200])
    assert len(other) == 300 and not np.isin(other[:, 0], longer[:, 0]).any()


def test_n_extends_the_wave_sample():
    assert np.array_equal(wave_sample(10, 3), np.array(wave_sample(50, 3))[:, :10])


def test_decision_boundary_opens_on_the_course_sample(drawn):
    explore.decision_boundary()
    assert sorted(map(tuple, drawn[0][0])) == sorted(map(tuple, esl.load_mixture()[0]))


def test_bayes_rule():
    explorer = explore.bayes_rule()
    for values in itertools.product([0, 2, 6], [0.05, 0.5, 0.95], [0.1, 10]):
        for control, value in zip(explorer.controls.values(), values, strict=True):
            control.value = value
        separation, prior, cost = values
        means = [[[-separation / 2]], [[separation / 2]]]
        exact = esl.MixturePopulation(means, 1, [1 - prior, prior]).bayes_risk([[0, 1], [cost, 0]])
        assert explorer.readout["Bayes risk"] == pytest.approx(exact, abs=1e-6)


def logistic(x, y, at):
    def deviance(b):
        return np.logaddexp(0, -(2 * y - 1) * (b[0] + b[1] * x[:, 0])).sum() + b[1] ** 2 / 2e4

    intercept, slope = optimize.minimize(deviance, [0, 0], tol=1e-10).x
    return stats.logistic.cdf(intercept + slope * at[:, 0])


@pytest.mark.parametrize(("k", "n"), K_AND_N)
@pytest.mark.parametrize("method", ["k-NN", "least squares", "logistic"])
def test_plug_in(method, k, n, drawn):
    readout = explore.plug_in(method, k, n).readout
    x, y, at = drawn[-1][0][:, :1], drawn[-1][1], 6 * LINE
    if method == "logistic":
        shares = logistic(x, y, at)
    else:
        model = KNeighborsRegressor(k) if method == "k-NN" else LinearRegression()
        shares = model.fit(x, y).predict(at).clip(0, 1)
    zero, one = stats.norm.pdf(at, [-1, 1]).T / 2 * (at[1] - at[0])
    risk, claimed = (
        np.where(shares > 0.5, zero, one).sum(),
        (zero + one) @ (0.5 - abs(shares - 0.5)),
    )
    assert readout["risk of the rule"] == pytest.approx(risk, abs=2e-3)
    assert readout["estimated Bayes risk"] == pytest.approx(claimed, abs=1e-3)
    assert readout["Bayes risk"] == pytest.approx(np.minimum(zero, one).sum(), abs=1e-5)


@pytest.mark.parametrize(
    ("p", "r", "edge"),
    [(10, 0.01, 0.63096), (10, 0.1, 0.79433), (1, 0.99, 0.99), (100, 0.01, 0.95499)],
)
def test_neighborhood(p, r, edge):
    readout = explore.neighborhood(p, r).readout
    assert readout["edge"] == pytest.approx(edge, abs=1e-5)
    assert abs(readout["share of the points inside"] - r) < 4 * np.sqrt(r * (1 - r) / 1000)


@pytest.mark.parametrize(("p", "n"), [(10, 500), *itertools.product([1, 100], [10, 5000])])
def test_nearest_distance(p, n):
    readout, volume = explore.nearest_distance(p, n).readout, stats.beta(1, n)
    assert readout["exact median"] == pytest.approx(volume.median() ** (1 / p))
    assert abs(volume.cdf(readout["simulated median"] ** p) - 0.5) < 4 * 0.5 / np.sqrt(400)


@pytest.mark.parametrize(
    ("p", "k", "n"), [(1, 1, 10), (10, 10, 10), (4, 7, 1000), (10, 1000, 1000)]
)
@pytest.mark.parametrize("target", ["bump", "cubic"])
def test_curse(p, k, n, target):
    def f(X):
        return np.exp(-8 * np.sum(X**2, axis=1)) if target == "bump" else (X[:, 0] + 1) ** 3 / 2

    centre, samples = np.zeros((1, p)), NestedCubes(400, 0).X[:p, :, :n].astype(float)
    fits = [
        f(X[np.argsort(np.linalg.norm(X, axis=1))[:k]]).mean() for X in samples.transpose(1, 2, 0)
    ]
    errors, readout = np.array(fits) - f(centre), explore.curse(p, n, k, target).readout
    expected = [errors.mean() ** 2, errors.var(), np.mean(errors**2)]
    assert [readout["bias²"], readout["variance"], readout["MSE"]] == pytest.approx(
        expected, rel=1e-4
    )


@pytest.mark.parametrize(("p", "n"), [(1, 10), (5, 10), (10, 1000)])
@pytest.mark.parametrize("truth", ["linear", "cubic"])
def test_structure(p, n, truth):
    knn, line = [], []
    for X in NestedCubes(200, 0).X[:p, :, :n].astype(float).transpose(1, 2, 0):
        gaps = X[:, 0] if truth == "linear" else (X[:, 0] + 1) ** 3 / 2 - 0.5
        weights = np.linalg.pinv(np.column_stack([np.ones(n), X]))[0]
        line.append(1 + (weights @ gaps) ** 2 + weights @ weights)
        knn.append(2 + gaps[np.linalg.norm(X, axis=1).argmin()] ** 2)
    readout = explore.structure(p, n, truth).readout
    assert readout["1-NN error at 0"] == pytest.approx(np.mean(knn), rel=1e-5)
    assert readout["least squares error at 0"] == pytest.approx(np.mean(line), rel=1e-4)


@pytest.mark.parametrize(("k", "n"), K_AND_N)
@pytest.mark.parametrize("noise", [0, 0.8])
def test_bias_variance(k, n, noise):
    population = esl.RegressionPopulation(lambda X: np.sin(4 * X[:, 0]), noise_sd=noise)
    result = esl.bias_variance_path([k], population, n, LINE[50::100], repeats=200, rng=1)
    readout = explore.bias_variance(k, n, noise).readout
    for label, field in [
        ("bias²", "bias2"),
        ("variance", "variance"),
        ("expected test error", "epe"),
    ]:
        # The mean of standard errors bounds the standard error of a mean; both sides simulate.
        tolerance = 4 * np.sqrt(2) * getattr(result, f"{field}_se").mean()
        assert readout[label] == pytest.approx(getattr(result, field).mean(), abs=tolerance)


@pytest.mark.parametrize(("degree", "n"), [(0, 10), (9, 10), (5, 30), (0, 1000), (20, 1000)])
def test_overfitting(degree, n):
    (x, y), readout = wave_sample(n, 0), explore.overfitting(degree, n).readout
    fit = np.polynomial.Chebyshev.fit(x, y, degree)
    excess, _ = integrate.quad(lambda t: (fit(t) - np.sin(4 * t)) ** 2 / 2, -1, 1)
    assert readout["training error"] == pytest.approx(np.mean((fit(x) - y) ** 2), abs=1e-9)
    assert readout["EPE"] == pytest.approx(0.25 + excess, rel=1e-4)
