"""Our problems alone, together in either order, in the weekly sets, and with other numbers."""

import copy
import re
import shlex

import pytest
from nbgrader.utils import is_grade, is_solution

from eslcourse.cli import main
from eslcourse.homework.master.compose import compose
from eslcourse.homework.master.problem_set import grade_id, read_master
from eslcourse.homework.master.problems import split_problems
from eslhelpers import checks
from tests.problem_sets.masters import (
    NAMES,
    NOTEBOOKS,
    code_cells,
    fresh_namespace,
    is_optional,
    master,
    run,
)

TEACHING = (NOTEBOOKS.parent / "docs" / "teaching.md").read_text(encoding="utf-8")
PROBLEMS = [problem for name in NAMES for problem in split_problems(master(name))[1]]


def about(problem):
    return problem.cells[0].metadata["eslhelpers"]


def composed(problems, folder):
    out = folder / "composed.ipynb"
    said = compose([(problem.master.path, [problem.number]) for problem in problems], out, None)
    assert [line for line in said if line.startswith("Warning")] == []
    return read_master(out)


def failures(cells):
    namespace = fresh_namespace()
    errors = {grade_id(cell): run(cell.source, namespace) for cell in cells}
    return {name: error for name, error in errors.items() if error}


def alone(problem):
    cells = [*split_problems(problem.master)[0], *problem.cells]
    return copy.deepcopy([cell for cell in cells if cell.cell_type == "code"])


def checked(cells):
    """Without the simulations that no check looks at."""
    return [c for c in cells if not (is_optional(c) or is_solution(c) and is_grade(c))]


def test_the_table_lists_every_problem_with_the_time_that_the_rule_gives():
    rows = []
    for problem in PROBLEMS:
        parts = [cell for cell in problem.cells if is_grade(cell)]
        minutes = sum(30 if is_solution(part) else 15 for part in parts)
        assert about(problem)["minutes"] == minutes
        title = re.search(r"\. (.*) \(", problem.heading)[1].replace("$", "")
        core = "yes" if about(problem)["core"] else "no"
        facts = [problem.master.name[2:], problem.number, title, f"{problem.points:g}", minutes]
        rows.append("| " + " | ".join(map(str, [*facts, core])) + " |")
    assert "|\n" + "\n".join(rows) + "\n\n" in TEACHING


@pytest.mark.slow
@pytest.mark.parametrize("command", re.findall(r"^eslhelpers (compose .*)", TEACHING, re.MULTILINE))
def test_a_weekly_set_takes_three_hours_and_needs_only_the_cores(
    command, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(NOTEBOOKS.parent)
    out = tmp_path / "week.ipynb"
    assert not main([*shlex.split(command)[:-1], str(out)])
    assert "about 3 hours (an estimate)" in capsys.readouterr().out
    assert all(about(problem)["core"] for problem in split_problems(read_master(out))[1])


@pytest.mark.slow
@pytest.mark.parametrize("problem", PROBLEMS, ids=lambda p: f"{p.master.name}:{p.number}")
def test_a_problem_works_alone(problem):
    assert failures(alone(problem)) == {}


@pytest.mark.slow
@pytest.mark.parametrize("step", [1, -1], ids=["forwards", "backwards"])
def test_no_problem_disturbs_another_before_or_after_it(step, tmp_path):
    assert failures(checked(code_cells(composed(PROBLEMS[::step], tmp_path).solved))) == {}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "number", "old", "new", "public_answer"),
    [
        ("hw1", 3, "1000, 300", "1000, 100", "error_at_peak = -0.22"),
        ("hw1", 3, "0.4, 1.0", "0.4, -0.9", "error_at_edge = 1.02"),
        ("hw1", 5, "0.3, 0.8", "0.45, 0.7", "wrong_line, mean_risk, mean_epe = 4, 0.06, 0.2588"),
        ("hw2", 3, "2, 1000, 0.8", "4, 500, 0.5", "training_error = 0.32"),
        ("hw3", 4, "3, 1000", "1, 500", "actual = 0.191"),
        ("hw4", 3, "40, 1000", "10, 800", "most_inputs = 3"),
        ("hw5", 3, "50, 400, 0.8", "80, 300, 0.5", "large_crossing = 56"),
    ],
)
def test_with_other_numbers_the_key_follows(name, number, old, new, public_answer):
    (problem,) = (p for p in PROBLEMS if (p.master.name, p.number) == (name, number))
    cells = checked(alone(problem))
    assert sum(cell.source.count(f" = {old}\n") for cell in cells) == 1
    for cell in cells:
        cell.source = cell.source.replace(f" = {old}\n", f" = {new}\n")
    assert failures(cells) == {}  # the model answers read the explorer, as a student does

    blank = re.match(r"\w+", public_answer)[0]
    (answer,) = (cell for cell in cells if f"{blank} = None" in cell.source)
    answer.source = public_answer
    (error,) = failures(cells).values()
    assert isinstance(error, checks.CheckFailed)
