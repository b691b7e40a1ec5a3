"""Pictures with sliders. Keywords set an explorer's starting values."""

from collections.abc import Callable

from ._bayes import bayes_rule, plug_in
from ._boundary import decision_boundary
from ._controls import choice, slider
from ._curse import curse, structure
from ._epe import conditional_mean, empirical_risk, loss
from ._explorer import Explorer
from ._geometry import nearest_distance, neighborhood
from ._knn_fits import consistency, knn_regression
from ._real_data import choose_k, learning_curve, noise_columns
from ._trade_off import bias_variance, overfitting

_IN_COURSE_ORDER: list[Callable[..., Explorer]] = [
    loss,
    conditional_mean,
    empirical_risk,
    knn_regression,
    decision_boundary,
    consistency,
    bayes_rule,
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
]
ALL = {explorer.__name__: explorer for explorer in _IN_COURSE_ORDER}

__all__ = ["ALL", "Explorer", "choice", "slider", *ALL]
