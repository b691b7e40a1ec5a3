"""The exam's answers, each worked out another way."""

import re

import nbformat
import numpy as np
import pytest
from scipy import optimize, stats
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KNeighborsRegressor

from tools.store_notebooks import NOTEBOOKS

TEXTS = [cell.source for cell in nbformat.read(NOTEBOOKS / "10_revision.ipynb", 4).cells]


def lowest(function, low, high):
    return optimize.minimize_scalar(function, bounds=(low, high))


def best_predictor():
    joint, y = np.array([[0.3, 0.1, 0.1], [0.1, 0.2, 0.2]]), np.array([0, 1, 4])
    squared = [lowest(lambda a, row=row: row @ (y - a) ** 2, -1, 5) for row in joint]
    absolute = [lowest(lambda a, row=row: row @ abs(y - a), -1, 5) for row in joint]
    return [squared[0].x, squared[1].x, squared[0].fun + squared[1].fun, *(a.x for a in absolute)]


def line_or_neighbours():
    X, y = [[0], [1], [3], [4]], [1, 2, 2, 7]
    line = LinearRegression().fit(X, y)
    local = [KNeighborsRegressor(k).fit(X, y).predict([[3.4]])[0] for k in (1, 3)]
    return [line.intercept_, line.coef_[0], *local]


def bayes_classifier():
    ill, healthy = 0.2 * np.array([0.9, 0.1]), 0.8 * np.array([0.15, 0.85])
    return [*ill / (ill + healthy), np.minimum(ill, healthy).sum(), max(healthy / ill)]


def many_inputs():
    edge = optimize.brentq(lambda s: s**6 - 1 / 64, 0, 1)
    return [edge, stats.binom.pmf(0, 100, 0.5**10), 4 * (1 + 10 / 200), 200 * 50 / 10]


def bias_and_variance():
    weights, heights = np.full(4, 1 / 4), np.array([1.0, 1.4, 0.9, 1.5])
    bias2, variance = (weights @ heights - 1) ** 2, weights @ weights
    return [bias2, variance, 1 + bias2 + variance, 2 * weights[0]]


def losses():
    readings = [2, 3, 4, 5, 16]
    return [stats.norm.fit(readings)[0], stats.laplace.fit(readings)[0], stats.entropy([0.8, 0.2])]


def smoothing():
    X = [[0], [1], [3]]
    two_nn = KNeighborsRegressor(2).fit(X, np.eye(3)).predict(X)
    return [np.trace([[0.7, 0.3, 0], [0.25, 0.5, 0.25], [0, 0.3, 0.7]]), np.trace(two_nn)]


WORKINGS = [
    *[best_predictor, line_or_neighbours, bayes_classifier, many_inputs],
    *[bias_and_variance, losses, smoothing],
]


@pytest.mark.parametrize(("number", "working"), list(enumerate(WORKINGS, 1)))
def test_the_bold_numbers_of_an_answer(number, working):
    (answer,) = (text for text in TEXTS if f"Answer to question {number}<" in text)
    printed = re.findall(r"\*\*([\d.]+)\*\*", answer)
    for text, value in zip(printed, working(), strict=True):
        decimals = max(2, len(text.partition(".")[2]))
        assert float(text) == pytest.approx(value, abs=0.5 * 10**-decimals)


def test_the_marks_make_an_hour():
    questions = [text for text in TEXTS if text.startswith("### Question")]
    totals = [int(re.search(r"\((\d+) marks\)", text)[1]) for text in questions]
    parts = [sum(map(int, re.findall(r"\*\* \((\d)\)", text))) for text in questions]
    assert (parts, sum(totals), len(totals)) == (totals, 60, len(WORKINGS))
