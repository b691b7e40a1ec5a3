"""Explorers for any scikit-learn estimator."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike
from sklearn.base import is_classifier, is_regressor

from .. import plots
from .._palette import OUTLINE, Style
from ..datasets import load_mixture
from ..experiments.mixture import GrowingSample
from ..experiments.own_model import ClassifierTrial, Outcome, RegressorTrial
from ..experiments.wave import WAVE
from ..populations import MixturePopulation, RegressionPopulation
from ..tables import TwoColumns
from ._engine import Explorer, Readout, slider
from ._own_table import CUTS, label_plane
from ._parameters import own_copy
from ._shared import MAX_N, MEAN_FIT, ONE_FIT, class_keys, draw_fits, plane_frame
from ._sweep import Sweep

_SIDE = 100


def classifier(
    model: Any,
    population: MixturePopulation | None = None,
    X: ArrayLike | None = None,
    y: ArrayLike | None = None,
    n: int | None = None,
    seed: int = 0,
    **parameters: Any,
) -> Explorer:
    """A classifier's regions, beside its training error and true risk against the first control.

    >>> classifier(DecisionTreeClassifier(), max_depth=(1, 15))

    Each keyword names a parameter of the model. Its value is (low, high), (low, high, step), a
    list of options, or a control. The data are the course's mixture, or n = 200 points from your
    `population`, or your own `X` (two columns) and `y`, whose error is cross-validated.
    """
    model = own_copy(model, parameters)
    if hasattr(model, "__sklearn_tags__") and is_regressor(model):
        raise ValueError(f"{type(model).__name__} is a regressor: use explore.regressor.")
    if (X is None) != (y is None):
        raise ValueError("Pass both X (two columns) and y (a class for each row).")
    if population is None and X is not None and y is not None:
        return _on_a_table(model, parameters, TwoColumns(X, y, seed), n, seed)
    if population is None:
        X, y, population = load_mixture()
    samples = GrowingSample(population, X, y)
    grid = plots.grid(samples.first(MAX_N, 0)[0], _SIDE, margin=0.02)
    trial = ClassifierTrial(samples, grid)
    classes = class_keys([f"class {code}" for code in range(len(population.priors))])
    curves = {"risk": ("risk", plots.TEST), "training error": ("training", plots.TRAINING)}

    def frame(left: Axes, right: Axes) -> Readout:
        plane_frame(left, grid)
        keys = {"model": OUTLINE, "Bayes": plots.TRUTH}
        plots.legend(left, (classes if len(classes) <= 4 else {}) | keys, 2 + (len(classes) > 2))
        plots.boundary(left, grid, trial.posterior, linewidth=1.5)
        top = max(0.55, 1.05 - population.priors.max())
        plots.frame(right, "", "error rate", ylim=(-0.015, top))
        plots.legend(right, dict(curves.values()) | {"Bayes risk": plots.TRUTH}, 3)
        right.axhline(trial.bayes_risk, **plots.TRUTH)
        return {"Bayes risk": trial.bayes_risk}

    def picture(ax: Axes, on_grid: Any, n: int, seed: int) -> None:
        plots.regions(ax, grid, on_grid)
        plots.classes(ax, *samples.first(n, seed))

    n_slider = slider("n (points)", (samples.first_n or 200) if n is None else n, 10, MAX_N, 10)
    return Sweep(model, parameters, n_slider, trial, curves).explorer(
        "Left: points by class, the regions that the model gives each, and the Bayes boundary. "
        "Right: training error and true risk against the first control.",
        frame,
        picture,
        seed,
    )


def _on_a_table(
    model: Any, parameters: dict[str, Any], plane: TwoColumns, n: int | None, seed: int
) -> Explorer:
    grid = plots.grid(plane.points[plane.drawn], _SIDE)
    tested = "cross-validated error"
    curves = {tested: ("CV", plots.TEST), "training error": ("training", plots.TRAINING)}

    def trial(model: Any, n: int, seed: int, drawn: bool) -> Iterator[Outcome]:
        for numbers, on_grid in plane.trial(model, n, seed, grid if drawn else None):
            yield Outcome(numbers, on_grid)

    def frame(left: Axes, right: Axes) -> None:
        label_plane(left, right, plane, grid, "the model gets the columns unscaled")
        plots.frame(right, "", "error rate", ylim=(-0.015, max(0.55, 1.1 * plane.minority_share)))
        plots.legend(right, dict(curves.values()))

    def picture(ax: Axes, on_grid: Any, n: int, seed: int) -> None:
        rows = np.intersect1d(plane.rows(n, seed), plane.drawn)
        plots.regions(ax, grid, on_grid)
        plots.classes(ax, plane.points[rows], plane.table.y[rows])

    n_slider = slider("n (rows)", plane.n if n is None else n, 10, plane.n)
    return Sweep(model, parameters, n_slider, trial, curves).explorer(
        "Left: the table's rows by class, and the regions that the model gives each class. "
        "Right: training and cross-validated error against the first control.",
        frame,
        picture,
        seed,
        _cuts=CUTS,
    )


def regressor(
    model: Any,
    population: RegressionPopulation | None = None,
    n: int = 100,
    seed: int = 0,
    **parameters: Any,
) -> Explorer:
    """A regressor on 100 training sets, beside its noise, bias² and variance, averaged over X.

    >>> regressor(esl.KNNRegressor(), k=(1, 50))

    Keywords are as for `classifier`. The default population is the course's sine wave.
    """
    model = own_copy(model, parameters)
    population = WAVE if population is None else population
    if hasattr(model, "__sklearn_tags__") and is_classifier(model):
        raise ValueError(f"{type(model).__name__} is a classifier: use explore.classifier.")
    if not isinstance(population, RegressionPopulation):
        raise TypeError(f"population must be a RegressionPopulation; got {population!r}.")
    trial = RegressorTrial(population)
    curves = {
        "expected test error": ("their sum", plots.TOTAL),
        "bias²": ("bias²", plots.BIAS),
        "variance": ("variance", plots.VARIANCE),
    }
    floor: Style = {"color": plots.GREY, "linestyle": ":", "linewidth": 2.5}

    def frame(left: Axes, right: Axes) -> None:
        margin = 2 * np.sqrt(trial.noise) + 0.15 * np.ptp(trial.truth) or 1
        label = "x" if population.p == 1 else "x₁ (other inputs at their centre)"
        ylim = trial.truth.min() - margin, trial.truth.max() + margin
        plots.frame(left, label, "y", (trial.x[0], trial.x[-1]), ylim)
        fits = {"some of the fits": {**ONE_FIT, "alpha": 1}, "mean fit": MEAN_FIT}
        plots.legend(left, {"truth": plots.TRUTH} | fits)
        # Room for a constant's error, and for that of a fit which repeats the noise.
        top = 1.25 * (trial.noise + max(trial.noise, trial.spread)) or 1
        plots.frame(right, "", "expected test error", ylim=(-0.02 * top, top))
        plots.legend(right, {"noise σ²": floor} | dict(reversed(curves.values())))
        right.axhline(trial.noise, **floor)

    def picture(ax: Axes, fits: Any, n: int, seed: int) -> None:
        draw_fits(ax, trial.x, fits[0])
        ax.plot(trial.x, fits[1], **MEAN_FIT)
        ax.plot(trial.x, trial.truth, **plots.TRUTH)

    return Sweep(model, parameters, slider("n (points)", n, 10, MAX_N, 10), trial, curves).explorer(
        "Left: the model's fits to twelve training sets, its mean fit and the truth. "
        "Right: noise, squared bias, variance and their sum against the first control.",
        frame,
        picture,
        seed,
    )
