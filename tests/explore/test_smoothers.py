"""Lesson 9's explorers, against NumPy, SciPy and scikit-learn."""

import numpy as np
import pytest
from scipy.interpolate import make_smoothing_spline
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import SplineTransformer

from eslhelpers import explore
from eslhelpers.experiments.smoothers import KS, cube_sample, smoother_with_df
from eslhelpers.experiments.wave import wave_sample
from tests.explore.picture import LEFT, RIGHT, Picture

FINE = (np.arange(400) + 0.5) / 200 - 1


def local_polynomial(x, y, x0, bandwidth, degree):
    return np.polyfit(x - x0, y, degree, w=np.exp(-((x - x0) ** 2) / (4 * bandwidth**2)))


def kernel_weights(x, at, bandwidth, degree):
    return np.array([local_polynomial(x, np.eye(len(x)), x0, bandwidth, degree)[-1] for x0 in at])


def spline_weights(x, at, penalty):
    order, inside = x.argsort(), at.clip(x.min(), x.max())
    splines = [make_smoothing_spline(x[order], unit[order], lam=penalty) for unit in np.eye(len(x))]
    return np.column_stack([one(inside) + one(inside, 1) * (at - inside) for one in splines])


WEIGHTS = {
    "k-NN": lambda x, at, shown: (
        KNeighborsRegressor(shown["k"]).fit(x[:, None], np.eye(len(x))).predict(at[:, None])
    ),
    "kernel average": lambda x, at, shown: kernel_weights(x, at, shown["bandwidth"], 0),
    "local line": lambda x, at, shown: kernel_weights(x, at, shown["bandwidth"], 1),
    "smoothing spline": lambda x, at, shown: spline_weights(x, at, shown["penalty"]),
}


def epe(fit):
    return 0.25 + np.mean((fit - np.sin(4 * FINE)) ** 2)


@pytest.mark.parametrize(("degree", "x0"), [(0, 0.4), (1, 0.95)])
def test_kernel(degree, x0):
    explorer = explore.kernel(bandwidth=0.1, degree=degree, x0=x0, seed=2)
    curve, (x, y) = Picture(explorer).curve, wave_sample(100, 2)
    (at, fit), (near, local) = curve(LEFT, "fit"), curve(LEFT, "fitted at x₀")
    (weights,) = kernel_weights(x, [x0], 0.1, degree)
    assert fit == pytest.approx(kernel_weights(x, at, 0.1, degree) @ y)
    assert local == pytest.approx(np.polyval(local_polynomial(x, y, x0, 0.1, degree), near - x0))
    tops = curve(RIGHT, "weight of each y in the estimate")[:, 1::3]
    assert tops == pytest.approx(np.array([x, weights / weights.max()]))
    assert explorer.readout == pytest.approx(
        {
            "estimate": weights @ y,
            "truth": np.sin(4 * x0),
            "bias": weights @ np.sin(4 * x) - np.sin(4 * x0),
            "largest weight": weights.max(),
            "sd": 0.5 * np.linalg.norm(weights),
            "degrees of freedom": np.trace(kernel_weights(x, x, 0.1, degree)),
            "EPE": epe(kernel_weights(x, FINE, 0.1, degree) @ y),
        },
        abs=5e-4,
    )


@pytest.mark.slow
@pytest.mark.parametrize("df", [3, 10])
@pytest.mark.parametrize("method", WEIGHTS)
def test_smoothers(method, df):
    explorer = explore.smoothers(method, df, n=60, seed=1)
    curve, shown = Picture(explorer).curve, explorer.readout
    (x, y), (at, fit) = wave_sample(60, 1), curve(LEFT, "fit")
    on_grid, S, fine = np.split(
        WEIGHTS[method](x, np.r_[at, x, FINE], shown), [len(at), len(at) + len(x)]
    )
    assert fit == pytest.approx(on_grid @ y, abs=1e-5)
    assert curve(RIGHT, "at the edge")[1] == pytest.approx(on_grid[:, x.argmin()], abs=1e-5)
    assert curve(RIGHT, "in the middle")[1] == pytest.approx(on_grid[:, abs(x).argmin()], abs=1e-5)
    assert shown["degrees of freedom"] == pytest.approx(np.trace(S), abs=1e-4)
    assert shown["degrees of freedom"] == pytest.approx(df, rel=2e-3)  # the search stops there
    assert shown["EPE"] == pytest.approx(epe(fine @ y), abs=1e-3)


@pytest.mark.parametrize("method", WEIGHTS)
def test_every_sample_can_be_given_the_fewest_and_the_most_degrees_of_freedom(method):
    for seed in range(30):
        x, _ = wave_sample(50, seed)
        assert smoother_with_df(method, 3, x)[1] == pytest.approx(3, rel=0.02)
        assert smoother_with_df(method, 30, x)[1] == pytest.approx(
            25 if method == "k-NN" else 30, 0.02
        )


@pytest.mark.parametrize(
    ("truth", "f"),
    [
        ("sum", lambda X: np.sin(np.pi * X).sum(axis=1) / np.sqrt(2)),
        ("product", lambda X: 3 * X[:, 0] * X[:, 1]),
    ],
)
def test_additive(truth, f):
    explorer, (X, y, X_new) = explore.additive(4, 300, truth, 1), cube_sample(4, 300, truth, 1)
    assert np.std(y - f(X)) == pytest.approx(0.5, abs=3 * 0.5 / np.sqrt(600))
    knots = np.tile(np.linspace(-1, 1, 5)[:, None], 4)
    splines = make_pipeline(SplineTransformer(knots=knots, include_bias=False), LinearRegression())
    by_k = {k: KNeighborsRegressor(k).fit(X, y).predict(X_new) for k in KS}
    best_k = min(KS, key=lambda k: np.mean((by_k[k] - f(X_new)) ** 2))
    fits = {
        "additive": splines.fit(X, y).predict(X_new),
        "k-NN": by_k[best_k],
        "constant": y.mean(),
    }
    errors = {f"{name} MSE": np.mean((fit - f(X_new)) ** 2) for name, fit in fits.items()}

    picture = Picture(explorer)
    at, best = picture.curve(LEFT, "best possible")
    assert best == pytest.approx(np.sin(np.pi * at) / np.sqrt(2) * (truth == "sum"))
    drawn = picture.curve(LEFT, "fitted, one for each input")[1].reshape(4, -1)[:, :-1]
    for component, direction in zip(drawn, np.eye(4), strict=True):
        along = splines.predict(np.outer(at, direction))
        assert component == pytest.approx(along - along.mean())
    bars = dict(zip(["additive", "best k-NN", "constant"], errors.values(), strict=True))
    assert picture.bars(RIGHT) == pytest.approx(bars)
    assert explorer.readout == pytest.approx(errors | {"best k": best_k})
