"""Every faster route gives the class's own numbers: with ties, repeats, k = n and large offsets."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

import eslhelpers as esl
from eslhelpers.experiments._shortcuts.distance_table import Nearest, squared_distances
from eslhelpers.experiments._shortcuts.lattice import Lattice, lattice_side
from eslhelpers.experiments._shortcuts.nested_columns import nested_fits
from eslhelpers.experiments._shortcuts.on_a_line import SortedSamples
from eslhelpers.models import knn_path, share_path
from eslhelpers.populations import balanced_sample

seeded = settings(derandomize=True, deadline=None, max_examples=60, database=None)


@st.composite
def problems(draw, ps, samples=1):
    """X, y, queries and k. On a coarse grid points repeat and distances tie; on a fine one, not."""
    rng = np.random.default_rng(draw(st.integers(0, 999)))
    n, p = draw(st.sampled_from([1, 2, 7, 40, 300])), draw(st.sampled_from(ps))
    steps, offset = draw(st.sampled_from([2, 5, 100, 2**20])), draw(st.sampled_from([0, 2.0**30]))
    X = offset + rng.integers(steps, size=(samples, n, p))
    queries = offset + rng.integers(-2, 2 * steps + 2, size=(25, p)) / 2
    k = draw(st.one_of(st.just(n), st.integers(1, n), st.integers(1, min(n, 3))))
    return X, rng.integers(3, size=(samples, n)), queries, k


def knn(X, y, queries, k):
    return esl.KNNRegressor(k).fit(X, y).predict(queries)


@seeded
@given(problems([1, 2, 12]))
def test_all_k_at_once(problem):
    (X,), (y,), queries, k = problem
    ks = np.array([k, 1, (k + 1) // 2])
    expected = np.array([knn(X, y, queries, one) for one in ks])
    assert esl.KNNRegressor(1).fit(X, y).predict_path(queries, ks) == approx(expected)
    assert knn_path(X, y, queries, ks) == approx(expected)
    voters = [esl.KNNClassifier(one).fit(X, y) for one in ks]
    assert np.array_equal(voters[0].predict_path(queries, ks), [v.predict(queries) for v in voters])
    assert share_path(voters[0], queries, ks) == approx(
        np.array([one.predict_proba(queries) for one in voters])
    )


@seeded
@given(problems([1], samples=3))
def test_points_on_a_line(problem):
    X, y, queries, k = problem
    expected = np.array([knn(*sample, queries, k) for sample in zip(X, y, strict=True)])
    assert SortedSamples(X[..., 0], y).predict(queries[:, 0], k) == approx(expected)


def test_one_repeat_on_a_line_slows_only_the_queries_that_it_ties(monkeypatch):
    x, y = np.random.default_rng(0).random((2, 200))
    x[1], queries = x[0], np.linspace(0, 1, 1000)
    distances = np.sort(np.abs(x - queries[:, None]))
    expected, predict, asked = knn(x[:, None], y, queries[:, None], 9), esl.KNNRegressor.predict, []
    monkeypatch.setattr(
        esl.KNNRegressor, "predict", lambda self, X: asked.extend(X[:, 0]) or predict(self, X)
    )
    assert SortedSamples(x[None], y[None]).predict(queries, 9)[0] == approx(expected)
    assert asked == list(queries[distances[:, 8] == distances[:, 9]]) != []


@seeded
@given(problems([1, 3, 10]))
def test_a_table_of_distances_as_in_nested_cubes(problem):
    (X,), (y,), queries, k = problem
    for p in {1, X.shape[1]}:
        near = Nearest(squared_distances(queries[:, :p], X[:, :p]), k)
        assert near.mean(y[near.columns]) == approx(knn(X[:, :p], y, queries[:, :p], k))


@seeded
@given(problems([1, 4], samples=2).filter(lambda problem: problem[0].shape[1] >= 40))
def test_nested_columns(problem):
    X, y, queries, _ = problem
    (fits, _), (spreads, _) = nested_fits(X, y, queries)
    assert fits == approx(nested_fits(X[0], y[0], queries)[0])
    assert fits[0] == approx(y[0].mean())
    for p in {1, X.shape[2]}:
        line = esl.LeastSquares().fit(X[0, :, :p], y[0])
        assert fits[p] == approx(line.predict(queries[:, :p]), abs=1e-5)
        rows, at = (np.c_[np.ones(len(Z)), Z[:, :p] - X[0, 0, :p]] for Z in (X[0], queries))
        assert spreads[p] == approx(np.sum((at @ np.linalg.pinv(rows)) ** 2, axis=1), rel=1e-5)


@pytest.mark.slow
@settings(seeded, max_examples=12)
@given(st.integers(0, 99), st.sampled_from([10, 30]), st.sampled_from([2, 8, 2**20]), st.booleans())
def test_the_lattice(seed, n, fineness, far):
    population = esl.MixturePopulation(far * 1e6 + np.array([[[0, 0]], [[1, 0.5]]]), 0.5)
    X, y = balanced_sample(population, n, seed)
    X, ks = (X * fineness).round() / fineness, np.array([1, 2, 3 + seed % 7, n])
    lattice, model = Lattice(population, lattice_side(n)), esl.KNNClassifier(1).fit(X, y)
    leads, risks = lattice.fit(X, y)(ks)
    clear = np.abs(leads) > 1e-6
    assert clear.mean() > 0.99
    assert np.array_equal((leads > 0)[clear], model.predict_path(lattice.grid, ks)[clear])
    assert risks == approx(population.risk_path(model, ks), abs=1e-3)


@pytest.mark.slow
@pytest.mark.parametrize("n", [330, 1000])
def test_the_lattices_risk_is_good_to_a_thousandth_at_the_smallest_ks(n):
    population = esl.load_mixture()[2]
    lattice, ks = Lattice(population, lattice_side(n)), np.arange(1, 6)
    for seed in (1, 2):
        X, y = balanced_sample(population, n, seed)
        expected = population.risk_path(esl.KNNClassifier().fit(X, y), ks)
        assert lattice.fit(X, y)(ks)[1] == approx(expected, abs=1e-3)
