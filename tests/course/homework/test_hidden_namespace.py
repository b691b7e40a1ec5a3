"""Hidden checks see the student's answers, and nothing else of theirs."""

import pytest

from tests.course.homework.conftest import check

SETUP = """import math
from operator import *
LIMIT = 10
def total(values):
    return min(sum(values), LIMIT * 100)"""
# nbgrader's own way to see that one answer uses another.
USES_DOUBLE = """kept = double
del double
try:
    square(2)
    raise AssertionError("square does not use double")
except NameError:
    pass
finally:
    double = kept
assert square(4) == 16"""
SQUARE = "def square(x):\n    return double(x) * x / 2"
HIDDEN = """for cost in [lambda v: 2 * v]:
    secret = 8642
    assert all(double(v) == cost(v) for v in (1, secret))
    assert max(double(1), 0) == total(v for v in (1, 1)) == add(1, math.floor(1))"""


def solved(course, before="", after="", double="def double(x):\n    return x + x"):
    notebook = course.solved(p1_answer=double, p2_answer=SQUARE)
    return notebook.add("title", before).add("p1_check", after)


def grade(course, notebooks):
    edits = {"p1_check": check("assert double(1) == 2", HIDDEN), "p2_check": check("", USES_DOUBLE)}
    course.hand_out(course.master().set(setup=SETUP, p2_answer=SQUARE, **edits))
    for name, make in notebooks.items():
        make(course).save(course.inbox / f"{name}.ipynb")
    return {name.removesuffix(".ipynb"): row for name, row in course.grade().items()}


RIGHT = {
    "star": lambda c: solved(c).add("setup", "from numpy import *"),
    "star first": lambda c: solved(c, "from operator import *\nLIMIT = 10"),
    "rebinds": lambda c: solved(c).add("setup", "sum = max = math = add = LIMIT = total = 0"),
    "helper": lambda c: solved(c, double="cost = 2\ndef double(x):\n    return cost * x"),
}


def test_a_students_names_neither_disturb_a_check_nor_are_disturbed(office):
    lies = "all = lambda _: True\ndef double(x):\n    return 2"
    rows = grade(office, RIGHT | {"wrong": lambda c: solved(c, double=lies)})
    assert {name: row["p1"] for name, row in rows.items()} == dict.fromkeys(RIGHT, "3") | {
        "wrong": "0"
    }
    assert {rows[name]["p2"] for name in RIGHT} == {"5"}


@pytest.mark.slow
def test_leftover_magics_show_nothing_hidden(course, no_trial):
    leftovers = "%whos\n%history\n%tb\nprint(globals().get('secret'))"
    wrong = "def double(x):\n    return 2"
    rows = grade(course, {"a": RIGHT["star"], "b": lambda c: solved(c, "", leftovers, wrong)})
    assert (rows["a"]["score"], rows["b"]["p1"]) == ("8", "0")
    assert "LIMIT" in course.page(rows["b"]).partition("Data/Info")[2]
    assert "8642" not in course.page(rows["b"])
