"""The bias–variance decomposition, by drawing many training sets."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import ArrayLike

from .._progress import progress_bar
from .._validation import Array, Rng, count, fits_in_memory, neighbour_counts, points
from ..models import knn_path, seeded_copy
from ..populations import RegressionPopulation, centre, noise_variance
from ._decomposition import Decomposition, at_each_point, averaged

_REPEATS_PER_TASK = 20  # fixed, so that sums round the same way for any n_jobs
_TEST_POINTS, _BATCHES = 2000, 40  # for an average over X

_FitAndPredict = Callable[[Array, Array, Array, np.random.Generator], Array]


def bias_variance(
    model: Any,
    pop: RegressionPopulation,
    n: int = 100,
    at: ArrayLike | str | None = None,
    repeats: int = 200,
    rng: Rng = 0,
    n_jobs: int | None = None,
) -> Decomposition:
    """Decompose the squared test error of a scikit-learn regressor at each row of `at`.

    `at` defaults to the centre of the inputs, where a model can look much better than it is.
    With at="everywhere", each field has one entry: its average over 2,000 random draws of X.
    Every repeat draws new inputs and new noise. The numbers are the same for any `n_jobs`.
    """
    return _decompose(partial(_refit, model), 1, pop, n, at, repeats, rng, n_jobs)


def bias_variance_path(
    ks: ArrayLike,
    pop: RegressionPopulation,
    n: int = 100,
    at: ArrayLike | str | None = None,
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
    return np.reshape(seeded_copy(model, generator).fit(X, y).predict(at), len(at))


def _knn_path(ks: Array, X: Array, y: Array, at: Array, _: np.random.Generator) -> Array:
    return knn_path(X, y, at, ks)


def _decompose(
    predict: _FitAndPredict,
    fits: int,
    pop: RegressionPopulation,
    n: int,
    at: ArrayLike | str | None,
    repeats: int,
    rng: Rng,
    n_jobs: int | None,
) -> Decomposition:
    if not isinstance(pop, RegressionPopulation):
        raise TypeError(f"pop must be a RegressionPopulation; got a {type(pop).__name__}.")
    repeats, seed = count("repeats", repeats, least=2), np.random.default_rng(rng).integers(2**63)
    (queries, where), everywhere = _test_points(pop, at, seed), isinstance(at, str)
    kept = 6 * _BATCHES if everywhere else 20
    fits_in_memory("The decomposition at every test point", kept * fits * len(queries))
    truth, noise = pop.truth(queries), noise_variance(pop, queries)
    draw = partial(_one_repeat, predict, pop, n, queries, seed)

    # Powers of the distance from one prediction lose no digits when the bias dwarfs the spread.
    origin = draw(0)
    size = -(-repeats // _BATCHES) if everywhere else _REPEATS_PER_TASK
    batches = [range(start, min(start + size, repeats)) for start in range(0, repeats, size)]
    sums = _summed_in_batches(draw, origin, batches, n_jobs)
    if everywhere:
        two_powers = np.array([one[:2].copy() for one in sums])
        return averaged(two_powers, np.array([*map(len, batches)]), origin, truth, noise, where)
    return at_each_point(np.asarray(sum(sums)) / repeats, origin, truth, noise, repeats, where)


def _test_points(pop: RegressionPopulation, at: Any, seed: Any) -> tuple[Array, str]:
    """The points, and words for them."""
    if isinstance(at, str):
        if at != "everywhere":
            raise ValueError(f'at must be "everywhere", or one row for each point; got {at!r}.')
        X, _ = pop.sample(_TEST_POINTS, np.random.default_rng([seed, 0, 1]))
        return X, f"averaged over X ({_TEST_POINTS:,} random test points)"
    queries = centre(pop) if at is None else points("at", at, pop.p)
    if len(queries) > 1:
        return queries, f"at each of {len(queries):,} given points"
    x = np.array2string(queries[0], formatter={"all": "{:.3g}".format}, threshold=6)
    if at is None:
        return queries, f'at the centre only, x = {x} (at="everywhere" averages over X)'
    return queries, f"at x = {x}"


def _summed_in_batches(
    draw: Callable[[int], Array], origin: Array, batches: list[range], n_jobs: int | None
) -> Iterator[Array]:
    tasks = (delayed(_power_sums)(draw, origin, batch) for batch in batches)
    with progress_bar(batches[-1].stop, "Training sets") as progress:
        for batch, sums in zip(
            batches, Parallel(n_jobs, return_as="generator")(tasks), strict=True
        ):
            yield sums
            progress.update(len(batch))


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
