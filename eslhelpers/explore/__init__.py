"""Pictures with sliders. Keywords set an explorer's starting values."""

from collections.abc import Callable

from ._bayes import bayes_rule, plug_in
from ._by_hand import influence, neighbors, sketch
from ._curse import curse, nearest_distance, neighborhood, structure
from ._engine import Explorer, choice, slider, snapshot
from ._epe import conditional_mean, empirical_risk, loss
from ._least_squares_vs_knn import consistency, decision_boundary, knn_regression
from ._likelihood import likelihood
from ._own_model import classifier, regressor
from ._real_data import choose_k, learning_curve, noise_columns
from ._smoothers import additive, kernel, smoothers
from ._trade_off import bias_variance, overfitting

_IN_COURSE_ORDER: list[Callable[..., Explorer]] = [
    loss,
    conditional_mean,
    empirical_risk,
    knn_regression,
    influence,
    decision_boundary,
    sketch,
    consistency,
    bayes_rule,
    neighbors,
    plug_in,
    neighborhood,
    nearest_distance,
    curse,
    structure,
    bias_variance,
    overfitting,
    choose_k,
    noise_columns,
    learning_curve,
    likelihood,
    kernel,
    smoothers,
    additive,
]
ALL = {explorer.__name__: explorer for explorer in _IN_COURSE_ORDER}

__all__ = ["ALL", "Explorer", "choice", "classifier", "regressor", "slider", "snapshot", *ALL]
