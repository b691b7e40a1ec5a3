"""The form of every master in notebooks/solutions, and of its student copy."""

import re

import nbformat
import pytest
from nbgrader.utils import is_grade, is_solution

from eslcourse.homework.master.problem_set import grade_id, is_check, read_master
from eslcourse.homework.notebooks import notebook_bytes
from eslhelpers import checks
from tests.problem_sets.masters import (
    NOTEBOOKS,
    code_cells,
    each_master,
    fresh_namespace,
    functions_in,
    is_optional,
    master,
    run,
)


@each_master
def test_points_total_100(name):
    assert sum(master(name).points.values()) == 100


@each_master
def test_each_function_and_each_written_answer_has_a_hint_under_its_own_part(name):
    question = None
    for cell in master(name).released.cells:
        if cell.cell_type == "markdown" and not is_solution(cell):
            question = cell.source
        elif is_solution(cell) and (is_grade(cell) or functions_in(cell.source)):
            assert question.count("<summary>Hint") == 1, cell.id
            assert len(re.findall(r"^\*\*\(\w\)\*\*", question, re.MULTILINE)) == 1, cell.id


@each_master
def test_each_cell_to_see_it_has_its_own_picture_to_aim_at(name):
    solved, released = nbformat.read(master(name).path, 4).cells, master(name).released.cells
    for place, cell in enumerate(solved):
        if is_optional(cell):
            (picture,) = (out.data["image/png"] for out in cell.outputs if "data" in out)
            question = next(c for c in released[place::-1] if "**To see it**" in c.source)
            assert question.attachments == {"aim.png": {"image/png": picture}}
            assert "(attachment:aim.png)" in question.source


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


@pytest.mark.slow
@each_master
def test_untouched_copy_fails_only_at_its_unanswered_parts(name):
    namespace = fresh_namespace()
    for cell in code_cells(master(name).released):
        error = run(cell.source, namespace)
        if is_check(cell):
            assert isinstance(error, NotImplementedError | checks.CheckFailed), (cell.id, error)
        elif is_solution(cell) and not is_optional(cell):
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
