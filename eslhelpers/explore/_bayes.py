"""Explorers for lesson 3: the Bayes classifier."""

import numpy as np
from matplotlib.axes import Axes

from .. import plots
from .._palette import Style
from ..experiments import bayes as experiment
from ..experiments.bayes import X_AXIS
from ._engine import Explorer, Readout, choice, slider
from ._shared import K_FOLLOWS_N, METHODS, class_keys, k_and_n


def bayes_rule(separation: float = 2.0, prior: float = 0.5, cost_ratio: float = 1.0) -> Explorer:
    """The Bayes rule for N(-Δ/2, 1) against N(Δ/2, 1), where Δ is the separation.

    `prior` is P(Y = 1). A missed 1 costs `cost_ratio`, and a false alarm costs 1.
    """
    zeros: Style = {"color": plots.BLUE, "linestyle": "-", "linewidth": 2.5}
    ones: Style = {"color": plots.ORANGE, "linestyle": "--", "linewidth": 2.5}
    alarms: Style = {"facecolor": plots.SKY, "linewidth": 0}
    misses: Style = {"facecolor": "#F7DCA0", "edgecolor": plots.RED, "hatch": "//", "linewidth": 0}
    cutoff: Style = {"color": plots.RED, "linestyle": ":", "linewidth": 2.5}
    cut: Style = {"color": plots.BLACK, "linestyle": "-", "linewidth": 1.5}

    def frame(left: Axes, right: Axes) -> None:
        plots.frame(left, "x", "prior × density", (-6, 6), (0, 0.4))
        plots.legend(
            left, {"class 0": zeros, "class 1": ones, "false alarms": alarms, "misses": misses}
        )
        plots.frame(right, "x", "P(Y = 1 | x)", (-6, 6), (-0.02, 1.02))
        plots.legend(right, {"posterior": plots.TRUTH, "cut-off": cutoff, "threshold": cut})

    def draw(
        left: Axes, right: Axes, separation: float, prior: float, cost_ratio: float
    ) -> Readout:
        rule = experiment.BayesRule(separation, prior, cost_ratio)
        seen = np.clip(rule.threshold, X_AXIS[0], X_AXIS[-1])
        x = np.unique(np.append(X_AXIS[::2], seen))
        zero, one, posterior = rule.curves(x)
        left.fill_between(x[x >= seen], zero[x >= seen], **alarms, label="false alarms")
        left.fill_between(x[x <= seen], one[x <= seen], **misses, label="misses")
        left.plot(x, zero, **zeros)
        left.plot(x, one, **ones)
        right.axvspan(x[0], seen, color=plots.BLUE, alpha=0.24, linewidth=0)
        right.axvspan(seen, x[-1], color=plots.ORANGE, alpha=0.16, linewidth=0)
        right.plot(x, posterior, **plots.TRUTH)
        right.axhline(rule.cut_off, **cutoff)
        if seen == rule.threshold:
            left.axvline(seen, **cut)
            right.axvline(seen, **cut)
        return rule.numbers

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


def plug_in(method: str = "k-NN", k: int | None = None, n: int = 100, seed: int = 0) -> Explorer:
    """An estimate of the posterior beside the true one, for N(-1, 1) against N(1, 1).

    The classes alternate, so each has half of the sample. Only k-NN uses k (15 at first).
    """
    styles = METHODS | {"logistic": plots.TEST}

    def frame(left: Axes, right: Axes, method: str) -> None:
        plots.frame(left, "x", "P(Y = 1 | x)", (-4, 4), (-0.4, 1.4))
        left.set_yticks([0, 0.5, 1])
        for low, high in [(-0.4, 0), (1, 1.4)]:
            left.axhspan(low, high, color="#EEEEEE", linewidth=0)
        left.axhline(0.5, color=plots.GREY, linewidth=1)
        left.plot(X_AXIS, experiment.true_posterior(), **plots.TRUTH)
        plots.legend(left, {"true posterior": plots.TRUTH, method: styles[method]} | class_keys())
        plots.frame(right, "", "error rate", (-0.6, 1.6), (0, 0.55))
        right.set_xticks([0, 1], ["true risk\nof the rule", "its own estimate\nof the Bayes risk"])
        plots.legend(right, {"Bayes risk": plots.TRUTH})

    def draw(left: Axes, right: Axes, method: str, k: int, n: int, seed: int) -> Readout:
        x, y, estimate, numbers = experiment.plug_in(method, k, n, seed)
        plots.classes(left, np.column_stack([x, y]), y)
        left.plot(X_AXIS, estimate, **styles[method])
        heights = [numbers["risk of the rule"], numbers["estimated Bayes risk"]]
        right.bar([0, 1], heights, 0.6, color=[plots.RED, plots.SKY])
        right.axhline(numbers["Bayes risk"], **plots.TRUTH)
        return numbers

    return Explorer(
        "Left: a sample of zeros and ones, with the estimated and the true posterior. Right: bars "
        "for the rule's true risk and its own estimate of the Bayes risk, against the Bayes risk.",
        {"method": choice("method", method, list(styles)), **k_and_n(k, 15, n)},
        [frame, draw],
        panels=2,
        limits=K_FOLLOWS_N,
        seed=seed,
    )
