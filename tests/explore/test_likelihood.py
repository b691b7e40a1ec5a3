"""Lesson 8's explorer, against SciPy's densities and optimisers."""

import numpy as np
import pytest
from scipy import optimize, stats

from eslhelpers import explore
from eslhelpers.experiments.likelihood import likeliest_slopes, line_sample
from tests.explore.picture import LEFT, RIGHT, Picture

LAWS = {"Gaussian": stats.norm, "Laplace": stats.laplace}


def log_likelihood(law, residuals):
    return law.logpdf(residuals, *law.fit(residuals, floc=0)).sum()


@pytest.mark.parametrize("noise", ["Gaussian", "Laplace", "outliers"])
@pytest.mark.parametrize("name", LAWS)
def test_curves_and_readout(name, noise):
    explorer = explore.likelihood(slope=0.5, noise=noise, n=40, seed=3)
    picture, (x, y) = Picture(explorer), line_sample(noise, 40, seed=3)

    def height(slope):
        return log_likelihood(LAWS[name], y - slope * x)

    peak = optimize.minimize_scalar(lambda slope: -height(slope), bracket=(0, 2)).x
    slopes, curve = picture.curve(RIGHT, name)[:, ::20]
    assert curve == pytest.approx([height(slope) - height(peak) for slope in slopes], abs=1e-5)
    assert explorer.readout[f"{name} peak"] == pytest.approx(peak, abs=1e-5)
    assert explorer.readout[f"{name} log-likelihood"] == pytest.approx(height(0.5))
    for label, slope in [("truth", 1), ("your line", 0.5)]:
        ends, heights = picture.curve(LEFT, label)
        assert heights == pytest.approx(slope * ends)


@pytest.mark.parametrize(
    ("noise", "cdf"),
    [
        ("Gaussian", stats.norm(0, 0.5).cdf),
        ("Laplace", stats.laplace(0, 0.5 / np.sqrt(2)).cdf),
        ("outliers", lambda e: 0.9 * stats.norm.cdf(e, 0, 0.5) + 0.1 * stats.norm.cdf(e, 0, 5)),
    ],
)
def test_the_noise_has_its_law(noise, cdf):
    x, y = line_sample(noise, 50_000, seed=0)
    assert stats.kstest(y - x, cdf).pvalue > 0.001


@pytest.mark.parametrize("noise", ["Gaussian", "Laplace", "outliers"])
def test_it_opens_on_a_typical_sample(noise):
    shown = explore.likelihood(noise=noise).readout
    gaps = [np.ptp(likeliest_slopes(*line_sample(noise, 30, seed))) for seed in range(400)]
    low, high = np.quantile(gaps, [0.2, 0.8])
    assert low < abs(shown["Gaussian peak"] - shown["Laplace peak"]) < high
