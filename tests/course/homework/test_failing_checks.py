"""The ways in which people write a check that fails. Each costs the marks, or `release` warns."""

import pytest

from eslcourse.homework.master.problem_set import read_master
from eslcourse.homework.master.trial import toothless_checks

SETUP = """import doctest, logging, sys, traceback, unittest, warnings
import numpy as np
import pandas as pd
import helper
def report(ok):
    if not ok: print("wrong", file=sys.stderr)"""
CASE = "class T(unittest.TestCase):\n    def test_a(self): self.assertEqual(double(8), 16)\n"
WRONG = "if double(8) != 16: "
FAILING = [
    "assert double(8) == 16",
    WRONG + "raise ValueError",
    WRONG + "sys.exit('no')",
    WRONG + "sys.exit()",
    WRONG + "exit(1)",
    WRONG + "quit()",
    WRONG + "raise SystemExit(1)",
    WRONG + "print('no', file=sys.stderr)",
    WRONG + "sys.stderr.write('no')\npass",
    WRONG + "logging.error('no')",
    WRONG + "warnings.warn('no')",
    "try:\n    assert double(8) == 16\nexcept AssertionError:\n    traceback.print_exc()",
    "report(double(8) == 16)",
    "helper.report(double(8) == 16)",
    "double(8) == 16",
    "double(8) == 16  # a comment",
    "np.isclose(double(8), 16)",
    "double(np.arange(2000)) == 2 * np.arange(2000)",
    "double(pd.Series([0, 8])) == [0, 16]",
    "[double(0) == 0, double(8) == 16]",
    "double(0) == 0, double(8) == 16",
    "np.testing.assert_equal(double(8), 16)",
    "1 if double(8) == 16 else 0",
    "np.float32(double(8) == 16)",
    "1 if double(8) == 16 else -1",
    "1 if double(8) == 16 else np.nan",
    CASE + "T('test_a').run()",
    "class Shy:\n    __repr__ = lambda self: 'False'\nassert double(8) == 16\nShy()",
    # NumPy warns here about the student's number, and that is no verdict.
    "np.log(np.float64(double(0)))\nassert double(8) == 16",
]
TOOTHLESS = [
    WRONG + "print('no')",
    "if double(8) == 16:\n    print('yes')\nelse:\n    print('no')",
    "print(double(8) == 16)",
    "print('yes' if double(8) == 16 else 'no')",
    "print(f'right: {np.isclose(double(8), 16)}')",
    "'yes' if double(8) == 16 else 'no'",
    "double(8) == 16\ndouble(0) == 0",
    "double(8) == 16;",
    "for x in (1, 2):\n    np.allclose(double(x), 2 * x)",
    "assert (double(8) == 16, 'no')",
    WRONG + "AssertionError('no')",
    "try:\n    assert double(8) == 16\nexcept AssertionError:\n    print('no')",
    "try:\n    assert double(8) == 16\nexcept:\n    pass",
    "def test_it():\n    assert double(8) == 16",
    CASE,
    "doctest.run_docstring_examples('>>> double(8)\\n16', globals())",
    "!python tests.py",
    "%%capture\ndouble(8) == 16",
]
NOISY = """import logging, sys, warnings
def double(x):
    warnings.warn("mine"); warnings.warn("yours", stacklevel=2); logging.error("oops")
    print("debug", file=sys.stderr)
    return x + x"""


def master_with(course, checks):
    master = course.master().set(setup=SETUP).delete("p1_check", "p2_check", "p3_why")
    for number, source in enumerate(checks):
        cell = course.master().worth(p1_check=1).set(p1_check=source)["p1_check"]
        cell["id"] = cell["metadata"]["nbgrader"]["grade_id"] = f"check{number}"
        master.cells.append(cell)
    return master


@pytest.mark.slow
def test_a_check_that_says_wrong_gives_no_marks(course):
    hidden = [f"### BEGIN HIDDEN TESTS\n{source}\n### END HIDDEN TESTS" for source in FAILING]
    course.hand_out(master_with(course, FAILING + hidden))
    (course.master_path.parent / "helper.py").write_text("import sys\n" + SETUP.split("helper")[1])
    course.solved(p1_answer=NOISY).save(course.inbox / "noisy.ipynb")
    course.solved(p1_answer="def double(x):\n    return x * x").save(course.inbox / "wrong.ipynb")
    rows = course.grade()
    for name, expected in (("noisy", "1"), ("wrong", "0")):
        marks = {
            source: rows[f"{name}.ipynb"][f"check{i}"] for i, source in enumerate(FAILING + hidden)
        }
        assert marks == dict.fromkeys(marks, expected)


@pytest.mark.parametrize("source", FAILING + TOOTHLESS)
def test_release_warns_only_where_the_grader_cannot_tell(course, source):
    master = read_master(master_with(course, [source]).save(course.master_path))
    assert bool(toothless_checks(master)) == (source in TOOTHLESS)


@pytest.mark.slow
def test_the_student_is_told_why_and_the_instructor_what_is_missing(course):
    hidden = "from eslhelpers import checks\nchecks.close(square(8642), 8642**2, 'your square')"
    master = course.master().set(
        text1="## Doubling (3 points)\n\nSee [the lesson](../01.ipynb) and ![a sketch](a.png).",
        text2="## Squaring $x$\n\n### Part one",
        p2_check=f"### BEGIN HIDDEN TESTS\n{hidden}\n### END HIDDEN TESTS",
        p3_why="print('SECRET')",
    )
    master["p3_why"].update(cell_type="code", outputs=[], execution_count=None)
    course.hand_out(master)
    answers = {"p1_answer": "double = lambda x: [0, 2][x]", "p2_answer": "square = abs"}
    course.solved(**answers, p3_why="import seaborne").paste("p1_check").save(
        course.inbox / "a.ipynb"
    )
    page = course.page(course.grade()["a.ipynb"])
    assert "A hidden check did not pass. Your square: the value is not right." in page
    assert "A hidden check did not pass. It ended in IndexError." in page
    assert "<td>Doubling</td><td>0 of 3 points</td>" in page and "<td>Squaring <span" in page
    for unwanted in ("8642", "SECRET", "href", "a.png", "p1", "p3_why", "repeated", "the master"):
        assert unwanted not in page
    assert "[missing]: p3_why: No module named 'seaborne'" in course.summary()
