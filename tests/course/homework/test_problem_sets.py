"""Every master in notebooks/solutions, tried with the answers in answers/<its name>.py.

An answers file holds CASES: for the id of each answer cell that a check marks, cell sources under
"wrong" and "right" (lists) and, if a function is asked for, under "constant" and "library".
"""

import ast
import json
import re
import runpy
import warnings
import zipfile
from functools import cache
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pytest
from nbgrader.utils import is_grade, is_solution

from eslcourse.homework.intake.repair import read_submission
from eslcourse.homework.master.problem_set import grade_id, is_check, read_master, split_check
from eslcourse.homework.master.trial import toothless_checks
from eslcourse.homework.notebooks import notebook_bytes, parse_notebook
from eslhelpers import checks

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
def test_most_points_mark_themselves(name):
    by_hand = [c for c in master(name).solved.cells if grade_id(c) in master(name).points]
    by_hand = [grade_id(cell) for cell in by_hand if not is_check(cell)]
    assert len(by_hand) <= 3 and sum(map(master(name).points.get, by_hand)) <= 20


@each_master
def test_no_check_is_toothless(name):
    assert toothless_checks(master(name)) == []


def sheet_of_guesses(name, guess):
    """The points that each answer earns if all its blanks are filled in by `guess`."""
    namespace, before = solved_run(name)
    earned = {}
    for answer, check in checked_answers(name).values():
        namespace.clear()
        namespace.update(before[answer.id])
        stub = next(cell for cell in master(name).released.cells if cell.id == answer.id)
        for node in ast.parse(stub.source).body:
            if isinstance(node, ast.FunctionDef):
                namespace[node.name] = lambda *_, blank=node.name, **__: guess(blank, "")
            for target in node.targets if isinstance(node, ast.Assign) else []:
                for blank in re.findall(r"\w+", ast.unparse(target)):
                    namespace[blank] = guess(blank, split_check(check.source)[0])
        if run(check.source, namespace) is None:
            earned[grade_id(check)] = master(name).points[grade_id(check)]
    return earned


def on_offer(blank, visible):
    """What the visible check says that a blank may be: its options, or the ends of its range."""
    for call in (node for node in ast.walk(ast.parse(visible)) if isinstance(node, ast.Call)):
        if call.args and ast.unparse(call.args[0]) == blank:
            given = [*call.args[1:], *(keyword.value for keyword in call.keywords)]
            if ast.unparse(call.func) == "checks.one_of":
                return list(ast.literal_eval(given[0]))
            if ast.unparse(call.func) == "checks.number" and len(given) == 3:
                return tuple(eval(ast.unparse(end), {"np": np}) for end in given[1:])
    return (-10, 10)


@pytest.mark.slow
@each_master
def test_guessing_earns_under_a_tenth(name):
    for value in (0, 1, 2, 3, 4, 0.1, 0.2, 0.25, 0.5, -1, "a", [0.5, 0.5], [[0.25, 0.25]] * 2):
        earned = sheet_of_guesses(name, lambda *_, value=value: value)
        assert sum(earned.values()) < 10, (value, earned)
    rng = np.random.default_rng(15)

    def at_random(blank, visible):
        offer = on_offer(blank, visible)
        if isinstance(offer, list):
            return offer[rng.integers(len(offer))]
        drawn = rng.uniform(*offer)
        return round(drawn) if offer[1] - offer[0] > 2 else drawn

    totals = [sum(sheet_of_guesses(name, at_random).values()) for _ in range(40)]
    assert np.mean(totals) + 3 * np.std(totals) / np.sqrt(len(totals)) < 10


def first_edition(path):
    with zipfile.ZipFile(ANSWERS.with_name("fixtures") / "first_edition.zip") as archive:
        return archive.read(path)


@pytest.mark.parametrize("name", ["hw1", "hw2", "hw3", "hw4", "hw5"])
def test_a_notebook_of_the_first_edition_is_named_as_such(name):
    old = parse_notebook(first_edition(f"homework/{name}.ipynb"))
    stripped = [cell | {"metadata": {}} for cell in old.cells]
    for cells in (old.cells[1:], stripped):
        with pytest.raises(ValueError, match="from the old problem sets"):
            read_submission(master(name), json.dumps({"cells": cells}).encode())
    read_submission(master(name), notebook_bytes(master(name).released))


@pytest.mark.slow
def test_a_class_that_sat_the_first_edition_is_graded_on_it(office):
    office.master_path = office.root / "hw1.ipynb"
    office.master_path.write_bytes(first_edition("solutions/hw1.ipynb"))
    office.inbox.mkdir()
    (office.inbox / "a.ipynb").write_bytes(first_edition("solutions/hw1.ipynb"))
    plt.switch_backend("agg")
    with warnings.catch_warnings(action="ignore"):
        rows = office.grade()
    plt.close("all")
    assert office.table("status", "score") == [("graded", "45")]
    office.master_path = master("hw1").path
    assert office.grade() == rows and "earlier edition" in office.summary()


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
@pytest.mark.slow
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
    assert not re.search(
        "SOLUTION|HIDDEN TESTS|MARK SCHEME|Marking guide|Model answer|Worked solution|output_type",
        stored,
    )
    text = "".join("".join(cell.source for cell in copy.cells).split())
    region = r"BEGIN (?:SOLUTION|HIDDEN TESTS)\n(.*?)\n[^\n]*END (?:SOLUTION|HIDDEN TESTS)"
    for cell in master(name).solved.cells:
        secrets = re.findall(region, cell.source, re.DOTALL)
        for secret in secrets or ([cell.source] if is_solution(cell) else []):
            assert "".join(secret.split()) not in text, cell.id
