"""The numbers behind each labelled curve, against scikit-learn, quadrature or a closed form."""

import numpy as np
import pytest
from pytest import approx
from scipy import integrate, stats
from sklearn import datasets
from sklearn.linear_model import LinearRegression, LogisticRegression, RidgeClassifier
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import eslhelpers as esl
from eslhelpers import explore
from eslhelpers.experiments.curse import NestedCubes
from eslhelpers.experiments.wave import inputs_and_noise, wave_sample
from tests.explore.picture import LEFT, RIGHT, Picture, edges, sample

LINE = np.linspace(-1, 1, 8001)
TRUTH = "truth, sin 4x"


def fit(model, x, y, at):
    return model.fit(x[:, None], y).predict(np.asarray(at)[:, None])


def follows(curve, function, **tolerance):
    x, y = curve
    return y == approx(function(x), **tolerance)


def wave(x):
    return np.sin(4 * x)


def gap(model, x, y):
    return np.mean((fit(model, x, y, LINE) - wave(LINE)) ** 2)


def shuffled(name):
    X, y = getattr(datasets, f"load_{name}")(return_X_y=True)
    order = np.random.default_rng(0).permutation(len(y))
    return X[order], y[order]


@pytest.mark.parametrize(("name", "loss"), [("squared", np.square), ("absolute", np.abs)])
def test_loss(name, loss):
    law, picture = stats.betabinom(10, 2, 4), Picture(explore.loss(7, 0.5, name))
    values = np.arange(11)
    a, expected = picture.curve(RIGHT, "expected loss")
    assert expected == approx(law.pmf(values) @ loss(values[:, None] - a))
    best = law.mean() if name == "squared" else law.median()
    assert picture.curve(RIGHT, "its minimum").ravel() == approx([best, expected.min()], abs=2e-3)
    centres = [picture.curve(LEFT, one)[0, 0] for one in ("mean", "median", "mode")]
    assert centres == approx([law.mean(), law.median(), law.pmf(values).argmax()])
    assert picture.curve(LEFT, "prediction a")[0] == approx(7)
    tops = [bar[1, 1] for bar in picture.axes[LEFT].collections[0].get_segments()]
    assert tops == approx(law.pmf(values))


def test_conditional_mean():
    (x, y), picture = wave_sample(30, 0), Picture(explore.conditional_mean(0.3, 4, 30))
    ks, averages = picture.curve(RIGHT, "average of k nearest")
    assert averages == approx([fit(KNeighborsRegressor(int(k)), x, y, [0.3])[0] for k in ks])
    assert picture.level(RIGHT, "E(Y | X = x₀)") == approx(np.sin(1.2))
    assert picture.level(LEFT, "their average") == approx(averages[3])
    assert set(picture.curve(LEFT, "k nearest")[0]) == set(x[np.abs(x - 0.3).argsort()[:4]])
    assert follows(picture.curve(LEFT, TRUTH), wave)


def test_empirical_risk():
    (x, y), picture = wave_sample(20, 0), Picture(explore.empirical_risk(20))
    thetas, risks = picture.curve(RIGHT, "empirical risk")
    assert risks == approx([np.mean((y - np.sin(theta * x)) ** 2) for theta in thetas])
    for theta, epe in picture.curve(RIGHT, "EPE").T[::100]:
        excess, _ = integrate.quad(lambda t, w=theta: (np.sin(w * t) - wave(t)) ** 2, 0, 1)
        assert epe == approx(0.25 + excess)
    best = thetas[risks.argmin()]
    assert follows(picture.curve(LEFT, "best fit to the sample"), lambda t: np.sin(best * t))


def test_knn_regression():
    (x, y), picture = wave_sample(20, 0, 0.3), Picture(explore.knn_regression(3, 20, 0.3))
    ks, training = picture.curve(RIGHT, "k-NN training")
    models = [KNeighborsRegressor(int(k)) for k in ks]
    assert training == approx([np.mean((fit(one, x, y, x) - y) ** 2) for one in models])
    epes = [0.09 + gap(one, x, y) for one in models]
    assert picture.curve(RIGHT, "k-NN EPE") == approx(np.array([ks, epes]), abs=1e-3)
    assert picture.level(RIGHT, "σ²") == approx(0.09)
    line = 0.09 + gap(LinearRegression(), x, y)
    assert picture.level(RIGHT, "least squares EPE") == approx(line, abs=1e-3)
    assert picture.marks(RIGHT) == approx(np.array([[3, 3], [epes[2], training[2]]]), abs=1e-3)
    for label, model in [("k-NN", models[2]), ("least squares", LinearRegression())]:
        assert follows(picture.curve(LEFT, label), lambda at, model=model: fit(model, x, y, at))


def test_consistency():
    picture, at = Picture(explore.consistency(50, 0.5)), (np.arange(100) + 0.5) / 50 - 1
    for label in ("k-NN", "least squares"):
        sizes, gaps = picture.curve(RIGHT, f"{label}, average")
        for n, drawn in [(int(sizes[place]), gaps[place]) for place in (7, 9)]:
            k, found = round(n**0.5), []
            for x in inputs_and_noise(n, 0, 20_000 // n)[0]:
                if label == "k-NN":
                    near = np.abs(at[:, None] - x).argsort(axis=1)[:, :k]
                    found.append((wave(x)[near].mean(axis=1) - wave(at)) ** 2 + 0.25 / k)
                else:
                    weights = np.vander(at, 2) @ np.linalg.pinv(np.vander(x, 2))
                    found.append((weights @ wave(x) - wave(at)) ** 2 + 0.25 * (weights**2).sum(1))
            assert drawn == approx(np.mean(found))
    (x, y), knn = wave_sample(50, 0), KNeighborsRegressor(7)
    assert picture.curve(RIGHT, "this sample").ravel() == approx([50, gap(knn, x, y)], rel=2e-3)
    assert follows(picture.curve(LEFT, "k-NN"), lambda at: fit(knn, x, y, at))


@pytest.mark.parametrize("rounded", [False, True])
@pytest.mark.slow
def test_decision_boundary(rounded):
    X, y, population = esl.load_mixture()
    X, y = ((2 * X).round() / 2 if rounded else X)[60:140], y[60:140]
    explorer = explore.decision_boundary(1, X=X, y=y, population=population)
    picture, model = Picture(explorer), esl.KNNClassifier(1).fit(X, y)
    assert sorted(map(tuple, np.c_[*sample(picture)])) == sorted(map(tuple, np.c_[X, y]))
    assert explorer.readout["training error"] == np.mean(model.predict(X) != y)
    freedom, training = picture.curve(RIGHT, "k-NN training")
    ks = (80 / freedom).round().astype(int)
    assert training == approx([np.mean(esl.KNNClassifier(k).fit(X, y).predict(X) != y) for k in ks])
    assert picture.curve(RIGHT, "k-NN risk")[1, :8] == approx(
        population.risk_path(model, ks[:8]), abs=1e-3
    )
    line = population.risk(RidgeClassifier(1e-9).fit(X, y))
    assert picture.curve(RIGHT, "least squares risk").ravel() == approx([3, line], abs=1e-3)
    assert picture.level(RIGHT, "Bayes risk") == approx(0.214, abs=5e-4)
    edge = picture.curve(LEFT, "Bayes boundary").T
    assert population.posterior(edge[np.isfinite(edge[:, 0])]) == approx(0.5, abs=0.02)
    points = population.sample(1000, 0)[0]
    assert np.mean(picture.region(LEFT, "class 1", points) == model.predict(points)) > 0.96


def test_bayes_rule():
    picture = Picture(explore.bayes_rule(3, 0.2, 2))
    zero, one = (lambda x: 0.8 * stats.norm.pdf(x, -1.5)), (lambda x: 0.2 * stats.norm.pdf(x, 1.5))
    assert follows(picture.curve(LEFT, "class 0"), zero)
    assert follows(picture.curve(LEFT, "class 1"), one)
    assert follows(picture.curve(RIGHT, "posterior"), lambda x: one(x) / (zero(x) + one(x)))
    assert picture.level(RIGHT, "cut-off") == approx(1 / 3)
    (threshold,) = set(picture.curve(RIGHT, "threshold")[0])
    assert zero(threshold) == approx(2 * one(threshold))
    for label, density, ends in [
        ("false alarms", zero, [threshold, 6]),
        ("misses", one, [-6, threshold]),
    ]:
        x, _, top = picture.band(LEFT, label)
        assert x[[0, -1]] == approx(ends) and top == approx(density(x))


@pytest.mark.parametrize("method", ["k-NN", "least squares", "logistic"])
def test_plug_in(method):
    explorer = explore.plug_in(method, 5, 40)
    picture = Picture(explorer)
    (X, y), (at, estimate) = sample(picture), picture.curve(LEFT, method)
    if method == "logistic":
        expected = LogisticRegression(C=1e4, tol=1e-8).fit(X[:, :1], y).predict_proba(at[:, None])
        assert estimate == approx(expected[:, 1], abs=1e-4)
    else:
        model = KNeighborsRegressor(5) if method == "k-NN" else LinearRegression()
        assert estimate == approx(fit(model, X[:, 0], y, at))
    assert follows(picture.curve(LEFT, "true posterior"), lambda x: 1 / (1 + np.exp(-2 * x)))
    assert picture.level(RIGHT, "Bayes risk") == approx(stats.norm.cdf(-1))
    assert picture.bars(RIGHT) == {
        "true risk\nof the rule": explorer.readout["risk of the rule"],
        "its own estimate\nof the Bayes risk": explorer.readout["estimated Bayes risk"],
    }


def test_neighborhood():
    picture = Picture(explore.neighborhood(2, 0.25))
    assert follows(picture.curve(RIGHT, "this p"), np.sqrt)
    for p, (r, edge) in zip([1, 2, 3, 10], picture.curves(RIGHT, "p = 1, 2, 3, 10"), strict=True):
        assert edge**p == approx(r)
    assert picture.curve(LEFT, "in the subcube").max() <= 0.5
    assert picture.curve(LEFT, "outside it").max(axis=0).min() > 0.5


def test_nearest_distance():
    picture, law = Picture(explore.nearest_distance(3, 20)), stats.beta(1, 20)
    assert follows(picture.curve(RIGHT, "any one point"), lambda d: d**3)
    assert follows(picture.curve(RIGHT, "nearest, exact"), lambda d: law.cdf(d**3), abs=1e-9)
    within = stats.ksone(400).isf(1e-4)
    assert follows(picture.curve(RIGHT, "nearest, simulated"), lambda d: law.cdf(d**3), abs=within)
    radii = np.hypot(*picture.curve(LEFT, "one sample"))
    assert np.hypot(*picture.curve(LEFT, "nearest point")) == approx(radii.min())


def cubes(repeats, p, n):
    return NestedCubes(repeats, 0).X[:p, :, :n].astype(float).transpose(1, 2, 0)


@pytest.mark.slow
@pytest.mark.parametrize("target", ["bump", "cubic"])
def test_curse(target):
    def f(X):
        return np.exp(-8 * np.sum(X**2, -1)) if target == "bump" else (X[..., 0] + 1) ** 3 / 2

    picture, sets, fits = Picture(explore.curse(3, 50, 2, target)), cubes(400, 10, 50), []
    for p in range(1, 11):
        nearest = np.sum(sets[..., :p] ** 2, axis=2).argsort(axis=1)[:, :2]
        fits.append(np.take_along_axis(f(sets[..., :p]), nearest, axis=1).mean(axis=1))
    errors = fits - f(np.zeros(1))
    for label, expected in [
        ("bias²", errors.mean(1) ** 2),
        ("variance", errors.var(1)),
        ("MSE", np.mean(errors**2, 1)),
    ]:
        assert picture.curve(RIGHT, label) == approx(np.array([range(1, 11), expected]), abs=1e-6)
    assert picture.curve(LEFT, "one training set")[1] == approx(fits[2], abs=1e-6)
    assert picture.level(LEFT, "mean estimate") == approx(fits[2].mean(), abs=1e-6)
    assert follows(picture.curve(LEFT, "f"), lambda x: f(x[:, None]))
    assert picture.curve(LEFT, "f(0)").ravel() == approx([0, f(np.zeros(1))])


def test_structure():
    picture, sets = Picture(explore.structure(1, 10, "cubic")), cubes(200, 5, 10)
    gaps, knn, line = (sets[..., 0] + 1) ** 3 / 2 - 0.5, [], []
    for p in range(1, 6):
        weights = np.linalg.pinv(np.dstack([np.ones((200, 10)), sets[..., :p]]))[:, 0]
        line.append(1 + np.mean(np.sum(weights * gaps, 1) ** 2 + np.sum(weights**2, 1)))
        knn.append(2 + np.mean(gaps[range(200), np.sum(sets[..., :p] ** 2, 2).argmin(1)] ** 2))
    assert picture.curve(RIGHT, "1-NN")[1] == approx(knn, rel=1e-5)
    assert picture.curve(RIGHT, "least squares")[1] == approx(line, rel=1e-5)
    assert picture.level(RIGHT, "σ²") == 1
    x, y = next(one for one in picture.axes[LEFT].lines if one.get_label() == "sample").get_data()
    assert follows(picture.curve(LEFT, "least squares"), lambda t: fit(LinearRegression(), x, y, t))
    assert follows(picture.curve(LEFT, "truth"), lambda t: (t + 1) ** 3 / 2)
    assert picture.curve(LEFT, "nearest to 0")[0] == x[np.abs(x).argmin()]


def test_bias_variance():
    picture, at = Picture(explore.bias_variance(4, 20, 0.6)), (np.arange(80) + 0.5) / 40 - 1
    x, noise = inputs_and_noise(20, 0, 200)
    order = np.abs(at[:, None] - x[:, None]).argsort(axis=2)
    running = np.take_along_axis(wave(x)[:, None], order, axis=2).cumsum(axis=2)
    ks = picture.band(RIGHT, "bias²")[0].astype(int)
    fits = running[..., ks - 1] / ks
    parts = {
        "noise σ²": np.full(len(ks), 0.36),
        "bias²": np.mean((fits.mean(axis=0).T - wave(at)) ** 2, axis=1),
        "variance: σ²/k": 0.36 / ks,
        "variance: inputs": fits.var(axis=0).mean(axis=0),
    }
    floor = 0 * ks
    for label, part in parts.items():
        assert np.array(picture.band(RIGHT, label)[1:]) == approx(np.array([floor, floor + part]))
        floor = floor + part
    assert picture.marks(RIGHT).ravel() == approx([4, floor[3]])
    assert picture.curve(LEFT, "mean fit")[1] == approx(fits[..., 3].mean(axis=0))
    places, shown = picture.curve(LEFT, "12 of the fits").reshape(2, 12, -1)[..., :-1]
    last = fit(KNeighborsRegressor(4), x[11], wave(x[11]) + 0.6 * noise[11], places[11])
    assert shown[11] == approx(last)


def test_overfitting():
    (x, y), picture = wave_sample(30, 0), Picture(explore.overfitting(15, 30))
    fits = [np.polynomial.Chebyshev.fit(x, y, degree) for degree in range(21)]
    assert picture.curve(RIGHT, "training")[1] == approx([np.mean((f(x) - y) ** 2) for f in fits])
    excess = [integrate.simpson((f(LINE) - wave(LINE)) ** 2, x=LINE) / 2 for f in fits]
    assert picture.curve(RIGHT, "EPE")[1] == approx(0.25 + np.array(excess), rel=1e-4)
    assert picture.level(RIGHT, "σ²") == 0.25
    assert follows(picture.curve(LEFT, "polynomial"), fits[15], rel=1e-5)
    # At this degree the EPE is off the chart.
    ax = picture.axes[RIGHT]
    (arrowhead,) = (line for line in ax.lines if line.get_label() == "off the chart")
    assert arrowhead.get_xydata().ravel() == approx([15, ax.get_ylim()[1]])
    assert [text.get_text() for text in ax.texts] == [f"{0.25 + excess[15]:.0f}"]


def test_choose_k():
    (X, y), picture = shuffled("breast_cancer"), Picture(explore.choose_k(8))
    for k in (1, 40, 8):
        model = make_pipeline(StandardScaler(), KNeighborsClassifier(k))
        wrong = cross_val_predict(model, X[:400], y[:400], cv=KFold(5)) != y[:400]
        model.fit(X[:400], y[:400])
        errors = wrong.mean(), 1 - model.score(X[:400], y[:400]), 1 - model.score(X[400:], y[400:])
        for label, error in zip(["cross-validated", "training", "held out"], errors, strict=True):
            assert picture.curve(RIGHT, label)[:, k - 1] == approx([k, error])
    _, low, high = edges(picture.axes[RIGHT].collections[0])
    assert [low[7], high[7]] == approx(wrong.mean() + np.array([-1, 1]) * stats.sem(wrong))
    assert picture.curve(LEFT, "wrong in cross-validation")[0] == approx(X[:400][wrong, 23])
    assert picture.curve(LEFT, "malignant")[0] == approx(X[:400][y[:400] == 0, 23])


def test_noise_columns():
    (X, y), picture = shuffled("diabetes"), Picture(explore.noise_columns(10, 7))
    noise, y = np.random.default_rng([0, 1]).standard_normal((len(y), 200)), y / y.std()

    def predictions(model, p):
        parts = []
        for fit, test in KFold(5).split(X):
            Z = np.hstack([StandardScaler().fit(X[fit]).transform(X), noise[:, :p]])
            parts.append(model.fit(Z[fit], y[fit]).predict(Z[test]))
        return np.concatenate(parts)

    for label, model in [("k-NN", KNeighborsRegressor(7)), ("least squares", LinearRegression())]:
        errors = dict(picture.curve(RIGHT, label).T)
        for p in (0, 100):
            assert errors[p] == approx(np.mean((predictions(model, p) - y) ** 2))
        assert picture.curve(LEFT, label) == approx(np.array([y, predictions(model, 10)]))
    means = [np.full(len(test), y[fit].mean()) for fit, test in KFold(5).split(X)]
    assert picture.level(RIGHT, "constant") == approx(np.mean((np.concatenate(means) - y) ** 2))


def test_learning_curve():
    (X, y), picture = shuffled("digits"), Picture(explore.learning_curve(200, 3))
    for label, model in [("k-NN", esl.KNNClassifier(3)), ("least squares", RidgeClassifier(1e-7))]:
        errors = dict(picture.curve(RIGHT, label).T)
        for n in (200, 1000):
            model.fit(X[500 : 500 + n], y[500 : 500 + n])
            assert errors[n] == approx(1 - model.score(X[:500], y[:500]))
