"""Try a master before students meet it: its answers must pass, and wrong ones must not."""

import ast
import math
import re

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell
from nbgrader.utils import is_solution

from ...code import bound_by, code_cells, statements, used_by
from ..master.problem_set import Master, grade_id, is_check, split_cell
from ..master.student_copy import MAY_FAIL
from . import spoil
from .scoring import Limits, Runner, points

LENIENT = "lenient"  # the tag of a check that is meant to pay some wrong answers

_AUTOTEST = re.compile(r"^[ \t]*#+[ \t]*(HASHED[ \t]+)?AUTOTEST\b", re.MULTILINE)


def try_master(master: Master, limits: Limits, every_cell: bool = False) -> dict[str, float]:
    """Time the master's cells. If a check fails here, it would for every correct submission.

    With `every_cell`, no other cell may fail either, unless its tag says that it is meant to.
    """
    for place, cell in enumerate(master.solved.cells, start=1):
        if cell.cell_type == "code" and _AUTOTEST.search(cell.source):
            raise ValueError(
                f"{master.path}: cell {place} uses AUTOTEST, which would check nothing here; "
                "write the test out, as in `assert halve(6) == 3`"
            )
    cells = code_cells(master.solved)
    no_share = dict.fromkeys((cell.id for cell in cells), math.inf)
    runs = Runner(master, limits, no_share).run(cells, master.files)
    causes = []  # a check often fails only because a cell above it has
    for cell in cells:
        name = grade_id(cell)
        where = f"cell {master.solved.cells.index(cell) + 1} {name}".strip()
        run = runs.get(cell.id, [None])[-1]
        if run is None or run.stopped:
            raise ValueError(
                f"{master.path} breaks the limits itself ({run.stopped if run else 'timeout'} in "
                f"{where}); see --timeout and --memory"
            )
        error = run.error and f"{run.error}: {run.reason}"
        if is_check(cell) and (earned := points(cell, run)) != master.points[name]:
            causes.append(error or f"it earns {earned:g} of its points")
            raise ValueError(f"{master.path} fails its own check {name} ({'; then '.join(causes)})")
        if error and MAY_FAIL not in cell.metadata.get("tags", []):
            causes.append(f"{error}, in {where}")
            if every_cell:
                raise ValueError(f"{master.path}: {where} fails ({error})")
    return {cell.id: sum(run.seconds for run in runs[cell.id]) for cell in cells}


def lenient_checks(
    master: Master, limits: Limits, usual_seconds: dict[str, float] | None = None
) -> list[str]:
    """The checks that pay a blank copy, or answers both far too high and far too low."""
    if usual_seconds:  # a wrong answer may send the code that uses it into an endless loop
        patience = 30 + 5 * sum(usual_seconds.values())
        limits = Limits(min(limits.seconds, patience), limits.memory_gb)
    runner = Runner(master, limits, usual_seconds or {})

    def paid(cells: list[NotebookNode], thorough: bool) -> set[str]:
        runs = runner.run(cells, master.files, thorough)
        checks = [cell for cell in cells if is_check(cell) and cell.id in runs]
        tried = [cell for cell in checks if LENIENT not in cell.metadata.get("tags", [])]
        return {grade_id(cell) for cell in tried if points(cell, runs[cell.id][-1])}

    # The hidden part is judged alone, since a student can fit an answer to the visible part.
    found = paid(_spoiled(master, 1), thorough=True) & _checks_that_spoiling_reaches(master)
    if found:
        found &= paid(_spoiled(master, -1), thorough=True)
    found |= paid(code_cells(master.blank), thorough=False)
    return [name for name in master.points if name in found]


def _spoiled(master: Master, sign: int) -> list[NotebookNode]:
    """The master's code, with a cell under each answer that makes it wrong."""
    cells = code_cells(master.solved)
    result = []
    for place, cell in enumerate(cells):
        result.append(cell)
        if is_solution(cell):
            later = [used_by(each.source) for each in cells[place:] if not is_solution(each)]
            names = sorted(_values(cell) & set().union(*later))
            call = f"__import__({spoil.__name__!r}, fromlist='_').spoil(globals(), {names}, {sign})"
            result.append(new_code_cell(call))
    return result


def _values(answer: NotebookNode) -> set[str]:
    nodes = statements(answer.source)
    imports = [node for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)]
    return bound_by(answer.source) - bound_by("\n".join(map(ast.unparse, imports)))


def _checks_that_spoiling_reaches(master: Master) -> set[str]:
    """An answer that changes a given table, or writes a file, is tried only by the blank copy."""
    reached = set[str]()
    wrong = set[str]()
    for cell in code_cells(master.solved):
        if is_solution(cell):
            wrong |= set() if cell.source.startswith("%%writefile") else _values(cell)
            continue
        for part in filter(None, split_cell(cell)):
            is_reached = bool(wrong & used_by(part) - bound_by(part))
            wrong = wrong | bound_by(part) if is_reached else wrong - bound_by(part)
            reached = reached | {grade_id(cell)} if is_reached else reached - {grade_id(cell)}
    return reached
