"""Answers that are alike are shown to the instructor, and to nobody else."""

import copy
import re

from eslcourse.homework.marks.copies import find_copies
from eslcourse.homework.master.problem_set import grade_id
from tests.course.homework.conftest import function
from tests.problem_sets.masters import answers, each_master, master

MODEL = """total, steps = 0, []
    for place in range(abs(int(x))):
        steps.append(2 * place + 1 if place else 1)
    while len(steps) > 0:
        total = total + steps.pop(0)
    if total < 0 or not isinstance(total, int):
        raise ValueError(total)
    return total"""
OWN = """def square(x):
    digits = [int(c) for c in str(abs(x))][::-1]
    table = {(i, j): a * b for i, a in enumerate(digits) for j, b in enumerate(digits)}
    return sum(value * 10 ** (i + j) for (i, j), value in sorted(table.items()))"""


def disguised(source):
    renamed = re.sub(r"\b(total|steps|place|digits|table)\b", r"my_\1", source)
    return renamed.replace(" = ", "=").replace("(x):", '(x):  # mine\n    """Squares."""\n', 1)


def test_copies_are_listed_whatever_their_names_comments_and_spacing(office):
    office.hand_out(office.master().set(p2_answer=function("square", MODEL)))
    public = f"def square(x):\n    {MODEL}"
    squares = {"ann": public, "bo": disguised(public), "cy": OWN, "di": disguised(OWN)}
    for name, answer in squares.items():
        office.solved(p2_answer=answer).save(office.inbox / f"{name}.ipynb")
    for name in ("ed", "flo", "gus"):  # the same short formula
        office.solved().save(office.inbox / f"{name}.ipynb")
    office.solved().add("p2_answer", public).save(office.inbox / "hal.ipynb")
    rows = office.grade()
    assert office.summary().partition("good reason):\n")[2].splitlines() == [
        "  ann; bo; hal; the master: p2_answer",
        "  cy; di: p2_answer",
    ]
    assert {(row["score"], row["needs_manual_grade"]) for row in rows.values()} == {("8", "False")}
    assert not any("alike" in office.page(row) + row["note"] for row in rows.values())


def independent_notebooks(name):
    """Notebook i has the i-th right answer of our own tests to each part, or else the stub."""
    cases = answers(name)["CASES"]
    for i in range(max(len(kinds.get("right", [])) for kinds in cases.values())):
        cells = copy.deepcopy(master(name).released.cells)
        for cell in cells:
            cell.source = [*cases.get(grade_id(cell), {}).get("right", [])[i:], cell.source][0]
        yield f"student {i}", cells


@each_master
def test_independent_right_answers_are_not_listed_and_the_public_ones_are(name):
    notebooks = [*independent_notebooks(name), ("pasted", master(name).solved.cells)]
    assert [line.partition(":")[0] for line in find_copies(master(name), notebooks)] == [
        "pasted; the master"
    ]
