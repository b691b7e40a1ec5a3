"""Answers that are alike are shown to the instructor, and to nobody else."""

import re

from tests.course.homework.conftest import function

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
    answers = {"ann": public, "bo": disguised(public), "cy": OWN, "di": disguised(OWN)}
    for name, answer in answers.items():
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
