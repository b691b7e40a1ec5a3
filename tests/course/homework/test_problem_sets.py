"""Every master in notebooks/solutions, tried with the answers in answers/<its name>.py.

An answers file holds CASES: for the id of each answer cell that a check marks, cell sources under
"wrong" and "right" (lists) and, if a function is asked for, under "constant" and "library".
"""

import ast
import re
import runpy
import warnings
from functools import cache
from pathlib import Path

import matplotlib.pyplot as plt
import pytest
from nbgrader.utils import is_grade, is_solution

from eslhelpers import checks
from eslhelpers.course.homework.notebooks import notebook_bytes
from eslhelpers.course.homework.problem_set import grade_id, is_check, read_master, split_check

NOTEBOOKS = Path(__file__).parents[3] / "notebooks"
ANSWERS = Path(__file__).parent / "answers"
NAMES = sorted(path.stem for path in (NOTEBOOKS / "solutions").glob("*.ipynb"))
SLIPS_IN_THE_CASE = (NameError, SyntaxError, ImportError, NotImplementedError)

each_master = pytest.mark.parametrize("name", NAMES)


@cache
def master(name):
    return read_master(NOTEBOOKS / "solutions" / f"{name}.ipynb")


@cache
def cases(name):
    path = ANSWERS / f"{name}.py"
    return runpy.run_path(str(path))["CASES"] if path.exists() else {}


def each_case():
    for name in NAMES:
        for answer, kinds in cases(name).items():
            for kind, sources in kinds.items():
                for i, source in enumerate(
                    [sources] if isinstance(sources, str) else sources or []
                ):
                    yield pytest.param(name, answer, kind, source, id=f"{name}-{answer}-{kind}{i}")


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def checked_answers(name):
    """Each answer cell that is marked by machine, with the check that follows it."""
    cells = code_cells(master(name).solved)
    pairs = zip(cells, cells[1:], strict=False)
    return {grade_id(answer): (answer, check) for answer, check in pairs if is_check(check)}


def run(source, namespace):
    """The exception that the source raises, or None."""
    plt.switch_backend("agg")
    try:
        with warnings.catch_warnings(action="ignore"):
            exec(source, namespace)
    except Exception as error:
        return error
    finally:
        plt.close("all")


def fresh_namespace():
    return {"__name__": "__main__", "display": lambda *shown: None}


@cache
def solved_run(name):
    """The master's namespace, and what it held before each cell."""
    namespace, before = fresh_namespace(), {}
    for cell in code_cells(master(name).solved):
        before[cell.id] = dict(namespace)
        if error := run(cell.source, namespace):
            raise AssertionError(f"the master fails in {cell.id}") from error
    return namespace, before


@each_master
def test_points_total_100_and_match_the_headings(name):
    points, problems = master(name).points, master(name).problems
    text = "\n".join(cell.source for cell in master(name).released.cells)
    stated = re.findall(r"^## Problem (\d+)\b.*\((\d+) points\)$", text, re.MULTILINE)
    assert sum(points.values()) == 100
    assert {f"p{number}": int(total) for number, total in stated} == {
        problem: sum(points[cell] for cell in cells) for problem, cells in problems.items()
    }


@each_master
def test_every_problem_has_a_hint(name):
    text = "\n".join(cell.source for cell in master(name).released.cells)
    sections = re.split(r"^## Problem ", text, flags=re.MULTILINE)[1:]
    assert sections
    assert [part.splitlines()[0] for part in sections if "<details>" not in part] == []


@each_master
def test_answers_marked_by_hand_have_a_model_and_a_guide(name):
    by_hand = [cell for cell in master(name).solved.cells if is_solution(cell) and is_grade(cell)]
    assert by_hand
    for cell in by_hand:
        assert "Marking guide" in cell.source, cell.id
        assert cell.cell_type == "code" or "Model answer" in cell.source, cell.id


@each_master
def test_every_checked_answer_has_its_cases(name):
    assert set(cases(name)) == set(checked_answers(name))
    for answer_id, (answer, check) in checked_answers(name).items():
        kinds = cases(name)[answer_id]
        assert is_solution(answer), f"{check.id} does not follow an answer cell"
        assert all(part.strip() for part in split_check(check.source)), check.id
        assert set(kinds) <= {"wrong", "right", "constant", "library"}, answer_id
        assert len(set(kinds["wrong"])) >= 2, answer_id
        stub = next(cell for cell in master(name).released.cells if cell.id == answer.id)
        if any(isinstance(node, ast.FunctionDef) for node in ast.parse(stub.source).body):
            assert kinds["right"] and kinds["constant"], answer_id
            # None states that no library has the function.
            assert bool(kinds["library"]) == ("own_work" in check.source), answer_id


@pytest.mark.parametrize(("name", "answer_id", "kind", "source"), list(each_case()))
def test_hidden_checks_tell_right_from_wrong(name, answer_id, kind, source):
    answer, check = checked_answers(name)[answer_id]
    visible, hidden = split_check(check.source)
    namespace, before = solved_run(name)
    namespace.clear()
    namespace.update(before[answer.id])
    assert run(source, namespace) is None, "the case itself does not run"
    if kind in ("right", "library"):
        assert run(visible, namespace) is None
    error = run(hidden, namespace)
    if kind == "right":
        assert error is None
    elif kind == "library":
        assert isinstance(error, checks.LibraryCalled), repr(error)
    else:
        assert error is not None, "the hidden check accepts this answer"
        assert not isinstance(error, (*SLIPS_IN_THE_CASE, checks.LibraryCalled)), repr(error)


@each_master
def test_each_problem_can_be_solved_with_the_others_untouched(name):
    pairs = list(zip(master(name).solved.cells, master(name).released.cells, strict=True))
    for problem in master(name).problems:
        own = [i for i, (cell, _) in enumerate(pairs) if grade_id(cell).startswith(f"{problem}_")]
        namespace = fresh_namespace()
        for place, (solved, released) in enumerate(pairs[: own[-1] + 1]):
            if solved.cell_type == "code" and place in own:
                assert run(solved.source, namespace) is None, solved.id
            elif solved.cell_type == "code":
                run(released.source, namespace)


@each_master
def test_untouched_copy_fails_only_at_its_unanswered_parts(name):
    namespace = fresh_namespace()
    for cell in code_cells(master(name).released):
        error = run(cell.source, namespace)
        if is_check(cell):
            assert isinstance(error, NotImplementedError | checks.CheckFailed), (cell.id, error)
        elif is_solution(cell):
            assert isinstance(error, NotImplementedError | None), (cell.id, error)
        else:
            assert error is None, cell.id


@each_master
def test_student_copy_is_up_to_date(name):
    stored = (NOTEBOOKS / "homework" / f"{name}.ipynb").read_text(encoding="utf-8")
    assert stored == notebook_bytes(master(name).released).decode(), (
        f"run: eslhelpers release notebooks/solutions/{name}.ipynb --out notebooks/homework"
    )


@each_master
def test_student_copy_leaks_nothing(name):
    copy = read_master(NOTEBOOKS / "homework" / f"{name}.ipynb").solved
    stored = (NOTEBOOKS / "homework" / f"{name}.ipynb").read_text(encoding="utf-8")
    assert not re.search("SOLUTION|HIDDEN TESTS|Marking guide|Model answer|output_type", stored)
    text = "".join("".join(cell.source for cell in copy.cells).split())
    region = r"BEGIN (?:SOLUTION|HIDDEN TESTS)\n(.*?)\n[^\n]*END (?:SOLUTION|HIDDEN TESTS)"
    for cell in master(name).solved.cells:
        secrets = re.findall(region, cell.source, re.DOTALL)
        for secret in secrets or ([cell.source] if is_solution(cell) else []):
            assert "".join(secret.split()) not in text, cell.id
