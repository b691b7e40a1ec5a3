"""The bias–variance decomposition, by drawing many training sets."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import ArrayLike
from sklearn.base import clone

from ._local_means import local_means
from ._progress import progress_bar
from ._regression_population import RegressionPopulation
from ._search import NeighbourSearch
from ._validation import Array, Rng, count, fits_in_memory, neighbour_counts, points

_REPEATS_PER_TASK = 20  # fixed, so that sums round the same way for any n_jobs

_FitAndPredict = Callable[[Array, Array, Array, np.random.Generator], Array]


@dataclass(frozen=True)
class Decomposition:
    """epe = noise + bias2 + variance at each test point, with Monte Carlo standard errors.

    `mean` is the average prediction. `bias2` is its squared distance from the truth, which on
    average overstates the true squared bias by variance / repeats; `variance` divides by
    `repeats` and understates by as much, so `epe` is unbiased. `noise` is exact.
    """

    noise: Array
    bias2: Array
    variance: Array
    epe: Array
    mean: Array
    noise_se: Array
    bias2_se: Array
    variance_se: Array
    epe_se: Array


def bias_variance(
    model: Any,
    pop: RegressionPopulation,
    n: int = 100,
    at: ArrayLike | None = None,
    repeats: int = 200,
    rng: Rng = 0,
    n_jobs: int | None = None,
) -> Decomposition:
    """Decompose the squared test error of a scikit-learn regressor at each row of `at`.

    `at` defaults to the centre of the inputs. Every repeat draws new inputs and new noise.
    The numbers are the same for any `n_jobs`.
    """
    return _decompose(partial(_refit, model), 1, pop, n, at, repeats, rng, n_jobs)


def bias_variance_path(
    ks: ArrayLike,
    pop: RegressionPopulation,
    n: int = 100,
    at: ArrayLike | None = None,
    repeats: int = 200,
    rng: Rng = 0,
    n_jobs: int | None = None,
) -> Decomposition:
    """`bias_variance` of k-NN for every k in `ks`, all on the same training sets.

    Each field has shape (len(ks), len(at)).
    """
    counts = neighbour_counts(ks, count("n", n))
    return _decompose(partial(_knn_path, counts), len(counts), pop, n, at, repeats, rng, n_jobs)


def _refit(model: Any, X: Array, y: Array, at: Array, generator: np.random.Generator) -> Array:
    model = clone(model)
    # An unseeded random model would draw from NumPy's global state.
    for name, value in model.get_params().items():
        if name.endswith("random_state") and value is None:
            model.set_params(**{name: int(generator.integers(2**32))})
    return np.reshape(model.fit(X, y).predict(at), len(at))


def _knn_path(ks: Array, X: Array, y: Array, at: Array, _: np.random.Generator) -> Array:
    blocks = local_means(NeighbourSearch(X), y[None], at, ks)
    return np.concatenate([means[0] for _, means in blocks]).T


def _decompose(
    predict: _FitAndPredict,
    fits: int,
    pop: RegressionPopulation,
    n: int,
    at: ArrayLike | None,
    repeats: int,
    rng: Rng,
    n_jobs: int | None,
) -> Decomposition:
    if not isinstance(pop, RegressionPopulation):
        raise TypeError(f"pop must be a RegressionPopulation; got a {type(pop).__name__}.")
    if at is None:
        at = np.full((1, pop.p), (pop.low + pop.high) / 2)
    queries, repeats = points("at", at, pop.p), count("repeats", repeats, least=2)
    fits_in_memory("The decomposition at every test point", 20 * fits * len(queries))
    truth = pop.truth(queries)
    draw = partial(
        _one_repeat, predict, pop, n, queries, np.random.default_rng(rng).integers(2**63)
    )

    # Powers of the distance from one prediction lose no digits when the bias dwarfs the spread.
    origin = draw(0)
    starts = range(0, repeats, _REPEATS_PER_TASK)
    tasks = (
        delayed(_power_sums)(draw, origin, range(start, min(start + _REPEATS_PER_TASK, repeats)))
        for start in starts
    )
    sums = np.zeros((4, *origin.shape))
    with progress_bar(repeats, "Training sets") as progress:
        for task_sums in Parallel(n_jobs, return_as="generator")(tasks):
            sums += task_sums
            progress.update(min(_REPEATS_PER_TASK, repeats - progress.n))
    return _from_moments(sums / repeats, origin, truth, pop.noise_sd**2, repeats)


def _one_repeat(
    predict: _FitAndPredict, pop: RegressionPopulation, n: int, at: Array, seed: Any, repeat: int
) -> Array:
    generator = np.random.default_rng([seed, repeat])
    return predict(*pop.sample(n, generator), at, generator)


def _power_sums(draw: Callable[[int], Array], origin: Array, repeats: range) -> Array:
    sums = np.zeros((4, *origin.shape))
    for repeat in repeats:
        gap = np.subtract(draw(repeat), origin, order="C")
        square = gap * gap
        sums[0] += gap
        sums[1] += square
        sums[2] += square * gap
        sums[3] += square * square
    return sums


def _from_moments(
    moments: Array, origin: Array, truth: Array, noise: float, repeats: int
) -> Decomposition:
    m1, m2, m3, m4 = moments
    mean = origin + m1
    bias = mean - truth
    variance = np.maximum(m2 - m1**2, 0)
    third = m3 - m1 * (3 * m2 - 2 * m1**2)
    fourth = m4 - m1 * (4 * m3 - m1 * (6 * m2 - 3 * m1**2))

    def standard_error(spread: Array) -> Array:
        return np.sqrt(np.maximum(spread, 0) / (repeats - 1))

    return Decomposition(
        noise=np.full_like(mean, noise),
        bias2=bias**2,
        variance=variance,
        epe=noise + bias**2 + variance,
        mean=mean,
        noise_se=np.zeros_like(mean),
        # The second term is what remains when the bias is zero.
        bias2_se=standard_error(4 * bias**2 * variance + 2 * variance**2 / repeats),
        variance_se=standard_error(fourth - variance**2),
        epe_se=standard_error(fourth - variance**2 + 4 * bias * (third + bias * variance)),
    )
