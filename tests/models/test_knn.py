from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

import eslhelpers as esl

# Between them, these reach the tree, the exhaustive search and both ways of shortlisting.
SHAPES = [(40, 1, 7), (3000, 2, 5), (300, 5, 200), (600, 40, 3), (900, 12, 60)]


def shared_weights(X, query, k):
    """The rule for ties, in exact arithmetic, for whole-number inputs."""
    squares = [int(np.sum((row - query) ** 2)) for row in X]
    edge = sorted(squares)[k - 1]
    share = Fraction(k - sum(s < edge for s in squares), squares.count(edge))
    return np.array([Fraction(s < edge) / k + share * (s == edge) / k for s in squares])


@pytest.mark.parametrize(("n", "p", "k"), SHAPES)
def test_agrees_with_scikit_learn_without_ties(n, p, k):
    rng = np.random.default_rng(0)
    X, queries = rng.normal(size=(n, p)), rng.normal(size=(700, p))
    y, labels = rng.normal(size=n), rng.integers(3, size=n)
    expected = KNeighborsRegressor(k).fit(X, y).predict(queries)
    assert esl.KNNRegressor(k).fit(X, y).predict(queries) == pytest.approx(expected)
    ours, theirs = esl.KNNClassifier(k).fit(X, labels), KNeighborsClassifier(k).fit(X, labels)
    assert ours.predict_proba(queries) == pytest.approx(theirs.predict_proba(queries))
    assert np.array_equal(ours.predict(queries), theirs.predict(queries))


@pytest.mark.parametrize(("n", "p", "k"), SHAPES)
def test_ties_are_shared_by_every_search_method(n, p, k):
    rng = np.random.default_rng(1)
    X, y, queries = rng.integers(2, size=(n, p)), rng.normal(size=n), rng.integers(2, size=(4, p))
    expected = [float(shared_weights(X, query, k) @ y) for query in queries]
    predicted = esl.KNNRegressor(k).fit(X, y).predict(queries)
    assert predicted == pytest.approx(expected)
    order = rng.permutation(n)
    assert np.array_equal(esl.KNNRegressor(k).fit(X[order], y[order]).predict(queries), predicted)


@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(st.lists(st.tuples(*[st.integers(0, 2)] * 3), min_size=1, max_size=14), st.data())
def test_votes_follow_the_exact_rule(rows, data):
    X, y = np.array(rows)[:, :2], np.array(rows)[:, 2]
    ks = data.draw(st.lists(st.integers(1, len(y)), min_size=1, max_size=4))
    queries, classes = np.array([[0, 0], [1, 1], [2, 1]]), np.unique(y)
    expected = [
        [max(classes, key=lambda c: sum(shared_weights(X, q, k)[y == c])) for q in queries]
        for k in ks
    ]
    assert np.array_equal(esl.KNNClassifier(1).fit(X, y).predict_path(queries, ks), expected)


@pytest.mark.parametrize("query_step", [1, 0.1])
def test_many_indicator_columns_follow_the_exact_rule(query_step):
    rng = np.random.default_rng(0)
    X, y = rng.integers(2, size=(600, 30)), rng.normal(size=600)
    tenths = rng.integers(2, size=(20, 30)) * round(10 * query_step)
    expected = [float(shared_weights(10 * X, query, 7) @ y) for query in tenths]
    assert esl.KNNRegressor(7).fit(X, y).predict(tenths / 10) == pytest.approx(expected)


def test_a_tied_vote_goes_to_the_first_class():
    assert esl.KNNClassifier(2).fit([[0], [1]], ["pear", "apple"]).predict([[0]]) == ["apple"]


def test_decimal_inputs_tie_as_they_do_on_paper():
    assert esl.KNNRegressor(1).fit([[0.1], [0.3]], [0, 1]).predict([[0.2]]) == [0.5]


@pytest.mark.parametrize(("n", "p"), [(4, 1), (500, 1), (500, 30)])
@pytest.mark.parametrize(("offset", "scale"), [(1e8, 1), (0, 1e-200), (0, 1e200)])
def test_each_point_is_its_own_neighbour_at_any_offset_or_scale(n, p, offset, scale):
    X = offset + scale * np.arange(n)[:, None] * np.ones(p)
    assert np.array_equal(esl.KNNRegressor(1).fit(X, np.arange(n)).predict(X), np.arange(n))


def test_neighbours_are_exact_in_clusters_too_tight_for_single_precision():
    rng = np.random.default_rng(2)
    X = rng.normal(size=(800, 20)) + 1e6 * rng.choice([-1, 1], (800, 1))
    queries = X[:50] + rng.normal(size=(50, 20))
    predicted = esl.KNNRegressor(1).fit(X, np.arange(800)).predict(queries)
    assert np.array_equal(predicted, cdist(queries, X).argmin(axis=1))


def test_changing_the_data_after_fit_changes_nothing():
    X, y = np.array([[0.0], [1.0]]), np.array([3.0, 4.0])
    model = esl.KNNRegressor(1).fit(X, y)
    X[:], y[:] = 9, 9
    assert model.predict([[0]]) == [3]


@pytest.mark.parametrize("make", [esl.KNNRegressor, esl.KNNClassifier])
@pytest.mark.parametrize(
    ("k", "message"),
    [(0, "at least 1"), (2.5, "whole number"), ("3", "whole number"), (4, "from 1 to 3")],
)
def test_bad_k(make, k, message):
    X, y = [[0], [1], [2]], [0, 1, 1]
    with pytest.raises(ValueError, match=message):
        make(k).fit(X, y)
    with pytest.raises(ValueError, match=message):
        make(1).fit(X, y).predict_path(X, [1, k])


@pytest.mark.parametrize("p", [2, 12])
def test_the_work_for_a_query_does_not_grow_with_the_size_of_a_tie(p):
    def places_visited(n):
        rng = np.random.default_rng(0)
        X, queries = rng.integers(5, size=(n, 2)).repeat(p // 2, 1), rng.uniform(0, 4, (200, p))
        search = esl.KNNClassifier(5).fit(X, rng.integers(2, size=n))._search
        return sum(near.distances.size for near in search.nearest(queries, 5))

    assert places_visited(20_000) == places_visited(2_000) <= 25 * 200


def test_shares_past_the_limit_are_refused_at_once():
    model = esl.KNNClassifier(1).fit(np.arange(2000)[:, None], np.arange(2000) // 2)
    with pytest.raises(ValueError, match="the limit is 100,000,000"):
        model.predict_proba(np.zeros((100_001, 1)))
