"""Explorers for lesson 3: the Bayes classifier."""

import numpy as np
from matplotlib.axes import Axes
from scipy.special import expit, ndtr
from sklearn.linear_model import LogisticRegression

from .. import plots
from .._on_a_line import SortedSamples
from .._validation import Array
from ..plots import _Style
from ._canvas import Readout
from ._controls import K_FOLLOWS_N, choice, k_and_n, slider
from ._explorer import Explorer

_CUT: _Style = {"color": plots.BLACK, "linestyle": "-", "linewidth": 1.5}


def _bell(x: Array) -> Array:
    return np.exp(-(x**2) / 2) / np.sqrt(2 * np.pi)


def bayes_rule(separation: float = 2.0, prior: float = 0.5, cost_ratio: float = 1.0) -> Explorer:
    """The Bayes rule for N(-Δ/2, 1) against N(Δ/2, 1), where Δ is the separation.

    `prior` is P(Y = 1). A missed 1 costs `cost_ratio`, and a false alarm costs 1.
    """
    x = np.linspace(-6, 6, 601)
    lines: list[_Style] = [
        {"color": plots.BLUE, "linestyle": "-"},
        {"color": plots.ORANGE, "linestyle": "--"},
    ]
    alarms: _Style = {"facecolor": plots.SKY, "linewidth": 0}
    misses: _Style = {"facecolor": "#F7DCA0", "edgecolor": plots.RED, "hatch": "//", "linewidth": 0}
    cutoff: _Style = {"color": plots.RED, "linestyle": ":", "linewidth": 2.5}

    def frame(left: Axes, right: Axes) -> None:
        plots.frame(left, "x", "prior × density", (-6, 6), (0, 0.4))
        keys = {f"class {code}": {**style, "linewidth": 2.5} for code, style in enumerate(lines)}
        plots.legend(left, keys | {"false alarms": alarms, "misses": misses})
        plots.frame(right, "x", "P(Y = 1 | x)", (-6, 6), (-0.02, 1.02))
        plots.legend(right, {"posterior": plots.TRUTH, "cut-off": cutoff, "threshold": _CUT})

    def draw(
        left: Axes, right: Axes, separation: float, prior: float, cost_ratio: float
    ) -> Readout:
        log_odds, half = np.log(prior / (1 - prior)), separation / 2
        handicap = -log_odds - np.log(cost_ratio)
        # With no separation x says nothing, and the rule gives one answer everywhere.
        threshold = handicap / separation if separation else (np.inf if handicap >= 0 else -np.inf)
        seen = np.clip(threshold, x[0], x[-1])

        below, above = np.linspace(x[0], seen, 300), np.linspace(seen, x[-1], 300)
        left.fill_between(above, (1 - prior) * _bell(above + half), **alarms)
        left.fill_between(below, prior * _bell(below - half), **misses)
        left.plot(x, (1 - prior) * _bell(x + half), linewidth=2.5, **lines[0])
        left.plot(x, prior * _bell(x - half), linewidth=2.5, **lines[1])
        right.axvspan(x[0], seen, color=plots.BLUE, alpha=0.13, linewidth=0)
        right.axvspan(seen, x[-1], color=plots.ORANGE, alpha=0.2, linewidth=0)
        right.plot(x, expit(log_odds + separation * x), **plots.TRUTH)
        right.axhline(1 / (1 + cost_ratio), **cutoff)
        if seen == threshold:
            left.axvline(threshold, **_CUT)
            right.axvline(threshold, **_CUT)

        false_alarm, miss = (1 - prior) * ndtr(-threshold - half), prior * ndtr(threshold - half)
        return {
            "threshold": threshold,
            "P(false alarm)": false_alarm,
            "P(miss)": miss,
            "Bayes risk": false_alarm + cost_ratio * miss,
            "risk if x is ignored": min(1 - prior, cost_ratio * prior),
        }

    return Explorer(
        "Left: two bell curves weighted by their priors, with the Bayes rule's errors shaded. "
        "Right: the posterior of class 1, which crosses the cut-off at the threshold.",
        {
            "separation": slider("separation Δ", separation, 0, 6, 0.1),
            "prior": slider("prior P(Y = 1)", prior, 0.05, 0.95, 0.05),
            "cost_ratio": slider("cost of a miss", cost_ratio, 0.1, 10, 0.1, log=True),
        },
        [frame, draw],
        panels=2,
    )


def _vote_shares(x: Array, y: Array, at: Array, k: int) -> Array:
    scale = max(np.abs(x).max(), np.abs(at).max())
    sample = SortedSamples(x[None] / scale)
    return sample.local_means(sample.running_sums(y[None]), at / scale, k)[0]


def _indicator_line(x: Array, y: Array, at: Array, k: int) -> Array:
    return np.polyval(np.polyfit(x, y, 1), at)


def _logistic_curve(x: Array, y: Array, at: Array, k: int) -> Array:
    # The faint penalty keeps the fit finite when a small sample has no overlap.
    model = LogisticRegression(C=1e4, tol=1e-7, max_iter=1000).fit(x[:, None], y)
    return model.predict_proba(at[:, None])[:, 1]


_PLUG_INS = {
    "k-NN": (_vote_shares, plots.KNN),
    "least squares": (_indicator_line, plots.LEAST_SQUARES),
    "logistic": (_logistic_curve, {"color": plots.RED, "linestyle": "-", "linewidth": 2.5}),
}


def plug_in(method: str = "k-NN", k: int | None = None, n: int = 100, seed: int = 0) -> Explorer:
    """An estimate of the posterior beside the true one, for N(-1, 1) against N(1, 1).

    The classes alternate, so each has half of the sample. Only k-NN uses k (15 at first).
    """
    x = (np.arange(2400) + 0.5) / 200 - 6
    masses = np.array([_bell(x + 1), _bell(x - 1)])
    masses /= masses.sum()
    bayes_risk = ndtr(-1)

    def frame(left: Axes, right: Axes, method: str) -> None:
        plots.frame(left, "x", "P(Y = 1 | x)", (-4, 4), (-0.4, 1.4))
        left.set_yticks([0, 0.5, 1])
        for low, high in [(-0.4, 0), (1, 1.4)]:
            left.axhspan(low, high, color="#EEEEEE", linewidth=0)
        left.axhline(0.5, color=plots.GREY, linewidth=1)
        left.plot(x, expit(2 * x), **plots.TRUTH)
        classes = {f"class {code}": plots._class_style(code, 9) for code in (0, 1)}
        plots.legend(left, {"true posterior": plots.TRUTH, method: _PLUG_INS[method][1]} | classes)
        plots.frame(right, "", "error rate", (-0.6, 1.6), (0, 0.55))
        right.set_xticks([0, 1], ["true risk\nof the rule", "its own estimate\nof the Bayes risk"])
        plots.legend(right, {"Bayes risk": plots.TRUTH})

    def draw(left: Axes, right: Axes, method: str, k: int, n: int, seed: int) -> Readout:
        y = np.arange(n) % 2
        inputs = 2 * y - 1 + np.random.default_rng(seed).standard_normal(n)
        estimate, style = _PLUG_INS[method]
        shares = estimate(inputs, y, x, k)
        plots.classes(left, np.column_stack([inputs, y]), y)
        left.plot(x, shares, **style)

        risk = np.where(shares > 0.5, masses[0], masses[1]).sum()
        claimed = masses.sum(axis=0) @ np.clip(np.minimum(shares, 1 - shares), 0, None)
        right.bar([0, 1], [risk, claimed], 0.6, color=[plots.RED, plots.SKY])
        right.axhline(bayes_risk, **plots.TRUTH)
        return {
            "risk of the rule": risk,
            "estimated Bayes risk": claimed,
            "Bayes risk": bayes_risk,
            "mean error of the posterior": masses.sum(axis=0) @ np.abs(shares - expit(2 * x)),
        }

    return Explorer(
        "Left: a sample of zeros and ones, with the estimated and the true posterior. Right: bars "
        "for the rule's true risk and its own estimate of the Bayes risk, against the Bayes risk.",
        {"method": choice("method", method, list(_PLUG_INS)), **k_and_n(k, 15, n)},
        [frame, draw],
        panels=2,
        limits=K_FOLLOWS_N,
        seed=seed,
    )
