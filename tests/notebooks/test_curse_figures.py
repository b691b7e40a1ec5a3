"""Figures 2.7 to 2.9, as lesson 4 and its explorers compute them, against reference values.

The tolerances come from a separate simulation here, so that a wrong result cannot widen its own.
"""

from functools import cache
from pathlib import Path
from unittest import mock

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pytest

from eslhelpers import explore

LESSON = Path(__file__).parents[2] / "notebooks" / "04_curse_of_dimensionality.ipynb"
PS = range(1, 11)

# 1-NN at the origin with n = 1000 and no noise, for each p, by quadrature.
PARTS = {
    "bump": {
        "MSE": [
            *[1.5204e-09, 0.00020073, 0.014781, 0.11938, 0.3527],
            *[0.6151, 0.80803, 0.91607, 0.96664, 0.98762],
        ],
        "bias²": [
            *[2.5445e-10, 0.00010147, 0.010543, 0.10093, 0.32673],
            *[0.59642, 0.79929, 0.91298, 0.96573, 0.98738],
        ],
        "variance": [
            *[1.2659e-09, 9.9256e-05, 0.0042383, 0.018445, 0.025965],
            *[0.018681, 0.0087456, 0.0030877, 0.00090637, 0.00023645],
        ],
        "mean distance": [
            *[0.000999, 0.031611, 0.11077, 0.21625, 0.33086],
            *[0.44619, 0.5586, 0.66663, 0.76986, 0.86834],
        ],
    },
    "cubic": {
        "MSE": [
            *[4.4866e-06, 0.0014355, 0.010628, 0.029898, 0.056917],
            *[0.088875, 0.12358, 0.15947, 0.19551, 0.23099],
        ],
        "bias²": [
            *[8.9462e-12, 9.1007e-07, 4.8223e-05, 0.00035783, 0.0011945],
            *[0.0026666, 0.0047265, 0.0072516, 0.010105, 0.013165],
        ],
        "variance": [
            *[4.4866e-06, 0.0014346, 0.01058, 0.02954, 0.055723],
            *[0.086208, 0.11885, 0.15222, 0.1854, 0.21782],
        ],
    },
}
# EPE of 1-NN over EPE of least squares with n = 500, by a simulation with this standard error.
RATIO_SE = 0.0002
RATIOS = {
    "linear": [1.996, 1.9973, 2.0033, 2.0138, 2.0263, 2.0392, 2.0517, 2.0633, 2.0739, 2.0836],
    "cubic": [1.5979, 1.6002, 1.6115, 1.6324, 1.6596, 1.6904, 1.7226, 1.7552, 1.7871, 1.818],
}

Z = 4.5  # standard errors; about 200 numbers are compared
FLOOR = 1e-6  # at p = 1 the errors are this small, and too skewed for a normal approximation

ERRORS = {
    "bump": lambda X: np.exp(-8 * np.sum(X**2, axis=-1)) - 1,
    "cubic": lambda X: (X[..., 0] + 1) ** 3 / 2 - 0.5,
    "linear": lambda X: X[..., 0],
}


@cache
def nearest_points(n, p):
    rng = np.random.default_rng([n, p])
    samples = (rng.uniform(-1, 1, (n, p)) for _ in range(4000))
    return np.array([X[np.einsum("ij,ij->i", X, X).argmin()] for X in samples])


def one_nn_errors(target, n, p, pooled):
    """A row for each training set. The lesson pools every coordinate, with either sign."""
    points = nearest_points(n, p)
    return ERRORS[target](np.hstack([points, -points])[..., None] if pooled else points[:, None])


def margin(draws, repeats):
    return Z * np.std(draws) / np.sqrt(repeats)


def assert_parts_agree(found, target, p, repeats, pooled=False):
    errors = one_nn_errors(target, 1000, p, pooled)
    bias, bias_margin = errors.mean(), margin(errors.mean(axis=1), repeats)
    margins = {
        "MSE": margin(np.mean(errors**2, axis=1), repeats),
        "bias²": 2 * abs(bias) * bias_margin + bias_margin**2,
        "variance": margin(np.mean((errors - bias) ** 2, axis=1), repeats),
        "mean distance": margin(np.linalg.norm(nearest_points(1000, p), axis=1), repeats),
    }
    for name, values in PARTS[target].items():
        assert found[name] == pytest.approx(values[p - 1], abs=margins[name] + FLOOR), (name, p)


def assert_ratio_agrees(found, truth, p, repeats, pooled=False):
    knn = 2 + np.mean(one_nn_errors(truth, 500, p, pooled) ** 2, axis=1)
    X = np.random.default_rng(p).uniform(-1, 1, (300, 500, p))
    weights = np.linalg.pinv(np.insert(X, 0, 1, axis=2))[:, 0]
    line = 1 + np.sum(weights * ERRORS[truth](X), axis=1) ** 2 + np.sum(weights**2, axis=1)
    expected = RATIOS[truth][p - 1]
    # The sum of two margins bounds the margin of a difference, whatever the correlation.
    ours = (margin(knn, repeats) + expected * margin(line, repeats)) / line.mean()
    assert found == pytest.approx(expected, abs=np.hypot(ours, Z * RATIO_SE)), p


@pytest.fixture(scope="module")
def lesson():
    """The lesson's variables, and under "curves" the lines of each figure by title and label."""
    curves = {}

    def record():
        for ax in [ax for number in plt.get_fignums() for ax in plt.figure(number).axes]:
            curves.setdefault(ax.get_title().partition(":")[0], {}).update(
                {line.get_label(): dict(line.get_xydata().tolist()) for line in ax.lines}
            )
        plt.close("all")

    namespace = {}
    plt.switch_backend("agg")
    with plt.rc_context(), mock.patch.object(plt, "show", record):
        for cell in nbformat.read(LESSON, as_version=4).cells:
            if cell.cell_type == "code" and not cell.source.startswith("explore."):
                exec(cell.source, namespace)
    return namespace | {"curves": curves}


@pytest.mark.parametrize(("figure", "target"), [("Figure 2.7", "bump"), ("Figure 2.8", "cubic")])
@pytest.mark.slow
def test_lesson_draws_bias_and_variance(lesson, figure, target):
    for p in PS:
        found = {name: lesson["curves"][figure][name][p] for name in PARTS[target]}
        assert_parts_agree(found, target, p, len(lesson["nearest"][p]), pooled=target == "cubic")


@pytest.mark.parametrize("truth", RATIOS)
@pytest.mark.slow
def test_lesson_draws_the_ratio(lesson, truth):
    for p in PS:
        found = lesson["curves"]["Figure 2.9"][truth][p]
        assert_ratio_agrees(found, truth, p, len(lesson["at_origin"][truth, p]), pooled=True)


@pytest.mark.slow
def test_the_line_wins_where_the_lesson_says(lesson):
    def line_wins(truth):
        knn, line = lesson["race"][lesson[truth]].T
        return dict(zip(lesson["many_ps"], line < knn, strict=True))

    assert all(line_wins("linear").values())
    assert [line_wins("cubic")[p] for p in (1, 2, 10, 20)] == [False, False, True, True]


@pytest.mark.parametrize("target", PARTS)
@pytest.mark.slow
def test_curse_explorer(target):
    explorer = explore.curse(n=1000, k=1, target=target)
    for p in PS:
        explorer.controls["p"].value = p
        assert_parts_agree(explorer.readout, target, p, repeats=400)


@pytest.mark.parametrize("truth", RATIOS)
@pytest.mark.slow
def test_structure_explorer(truth):
    explorer = explore.structure(n=500, truth=truth)
    for p in PS:
        explorer.controls["p"].value = p
        assert_ratio_agrees(explorer.readout["ratio"], truth, p, repeats=200)
