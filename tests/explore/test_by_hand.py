import numpy as np
import pytest
from pytest import approx
from sklearn.linear_model import LinearRegression, RidgeClassifier
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

import eslhelpers as esl
from eslhelpers import explore
from eslhelpers.experiments.wave import wave_sample
from tests.explore.picture import LEFT, RIGHT, Picture


def test_neighbors():
    (X, y, population), query = esl.load_mixture(), [[-0.7, 1.2]]
    explorer, model = explore.neighbors(9, *query[0]), KNeighborsClassifier(9).fit(X, y)
    ((distances,), (rows,)), picture = model.kneighbors(query), Picture(explorer)
    vote, posterior = model.predict_proba(query)[0, 1], population.posterior(query)[0, 1]
    assert list(picture.bars(RIGHT).values()) == approx([vote, posterior])
    assert list(explorer.readout.values()) == approx(
        [vote, posterior, int(vote > 0.5), int(posterior > 0.5), distances.max()]
    )
    ringed = next(line for line in picture.axes[LEFT].lines if line.get_label() == "neighbours")
    assert ringed.get_xydata() == approx(X[np.sort(rows)])
    (circle,) = picture.axes[LEFT].patches
    assert [*circle.center, circle.radius] == approx([*query[0], distances.max()])


def test_influence():
    (x, y), explorer = wave_sample(29, 0), explore.influence(4, -0.3, 2.5)
    picture = Picture(explorer)
    for label, model in [("k-NN", KNeighborsRegressor(4)), ("least squares", LinearRegression())]:
        at, drawn = picture.curve(LEFT, label)
        before, after = (
            model.fit(np.append(x, a)[:, None], np.append(y, b)).predict(at[:, None])
            for a, b in [(0.5, 0.9), (-0.3, 2.5)]
        )
        assert drawn == approx(after)
        assert picture.curve(RIGHT, label)[1] == approx(after - before)
        assert explorer.readout[f"{label}: largest move"] == approx(np.abs(after - before).max())
    assert explorer.readout["least squares: share of x moved"] == 1
    assert 0 < explorer.readout["k-NN: share of x moved"] < 0.4


def test_sketch_shows_both_methods_on_the_points_that_it_gives_back():
    X, y = np.array([[-2.0, 0], [2, 0], [2, 2], [-1, 1]]), np.array([0, 1, 1, 0])
    explorer = explore.sketch(X, y)
    explorer.add(-2, -2, 1)
    explorer.remove(1.9, 2.1)
    assert np.c_[explorer.X, explorer.y].tolist() == [
        [-2, 0, 0],
        [2, 0, 1],
        [-1, 1, 0],
        [-2, -2, 1],
    ]
    assert len(X) == 4 and X[2, 1] == 2
    picture, points = Picture(explorer), np.random.default_rng(0).uniform(-2.9, 2.9, (500, 2))
    for panel, model in [(LEFT, KNeighborsClassifier(1)), (RIGHT, RidgeClassifier(1e-9))]:
        expected = model.fit(explorer.X, explorer.y).predict(points)
        assert np.mean(picture.region(panel, "class 1", points) == expected) > 0.98
    explorer.reset()
    assert explorer.X.tolist() == X.tolist()


def test_sketch_goes_down_to_one_class_and_to_no_point_and_back():
    explorer = explore.sketch([[0, 0], [1, 1], [2, 2]], [0, 1, 1], k=3)
    for left in (2, 1, 0, 0):
        explorer.remove(0, 0)
        assert explorer.readout["points"] == len(explorer.y) == left
    with pytest.raises(ValueError, match="y of 0 or 1"):
        explorer.add(0, 0, 2)
    for x1 in range(4):
        explorer.add(x1, 0, 1)
    assert explorer.controls["k"].value == 3
