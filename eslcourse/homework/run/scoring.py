"""Run a notebook within its limits, and turn what its checks did into scores."""

import re
import shutil
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.utils import is_grade, is_locked, is_solution

from ..intake.repair import Repaired
from ..master.problem_set import Master, grade_id, is_check, split_cell
from .apart import clashes, preparation, renamed
from .kernel import Kernel, Run
from .preamble import FROM_THE_MASTER
from .status import Status

_STOPS = {
    Status.CRASHED: "killed its kernel",
    Status.MEMORY: "ran out of memory",
    Status.OUTPUT: "printed too much",
    Status.TIMEOUT: "ran out of time",
}
_LACKS = ("ModuleNotFoundError", "FileNotFoundError")  # what the student's machine may have had


@dataclass(frozen=True)
class Limits:
    seconds: float
    memory_gb: float


@dataclass(frozen=True)
class Scored:
    """`scores` has None for a check whose failure may not be the answer's fault."""

    status: Status
    notes: list[str]
    scores: dict[str, float | None]
    seconds: dict[str, float]


def score(
    master: Master,
    work: Repaired,
    limits: Limits,
    usual_seconds: dict[str, float],
    cancelled: threading.Event,
) -> Scored:
    """Run the notebook, filling in its outputs. `usual_seconds` is what the master's cells took."""
    cells = [cell for cell in work.notebook.cells if cell.cell_type == "code"]
    with _working_folder(master) as folder:
        runs = _run_cells(master, cells, folder, limits, usual_seconds, cancelled)
    stops = {run.stopped for own in runs.values() for run in own}
    notes = [
        note
        for cell in cells
        if cell.id in runs
        and grade_id(cell) not in work.unseen
        and (note := _note(cell, runs[cell.id]))
    ]
    if len(runs) < len(cells):
        notes.append(f"not finished within {limits.seconds:g} s")
        stops.add(Status.TIMEOUT)
    for cell in cells:
        _store_outputs(cell, runs.get(cell.id, []))
    wanting = _held_back_by_a_lack(cells, runs) - work.unseen
    usual = Status.MISSING if wanting else Status.GRADED
    status = next((stop for stop in _STOPS if stop in stops), usual)

    scores: dict[str, float | None] = dict.fromkeys(work.unanswered, 0.0)
    disrupted = status in (Status.CRASHED, Status.MEMORY, Status.OUTPUT)
    for cell in filter(is_check, cells):
        earned = _points(cell, runs[cell.id]) if cell.id in runs else None
        doubtful = disrupted or grade_id(cell) in wanting | work.unseen
        scores[grade_id(cell)] = None if doubtful and not earned else earned
    seconds = {cell_id: sum(run.seconds for run in runs[cell_id]) for cell_id in runs}
    return Scored(status, list(dict.fromkeys(notes)), scores, seconds)


def _note(cell: NotebookNode, runs: list[Run]) -> str:
    name, run = grade_id(cell) or "an extra cell", runs[-1]
    if run.stopped:
        return f"{name} {_STOPS[run.stopped]}"
    if run.error in _LACKS:
        return f"{name}: {run.reason}"
    telling = is_solution(cell) and run.error not in ("", "NotImplementedError")
    return f"{name} raised {run.error}" if telling or run.error == "NameError" else ""


def _held_back_by_a_lack(cells: list[NotebookNode], runs: dict[str, list[Run]]) -> set[str]:
    """The marked cells that failed for want of a package or file, in them or before them."""
    held_back, lost_names, answer_lacks = set(), set(), False
    for cell in (cell for cell in cells if cell.id in runs):
        run = runs[cell.id][-1]
        undefined = re.match(r"name '(\w+)'", run.reason) if run.error == "NameError" else None
        lacks = run.error in _LACKS or bool(undefined and undefined[1] in lost_names)
        if is_grade(cell) and (lacks or (is_check(cell) and run.failed and answer_lacks)):
            held_back.add(grade_id(cell))
        if lacks and not is_check(cell):
            lost_names.update(re.findall(r"\w+", cell.source))
        if is_solution(cell):
            answer_lacks = lacks and not is_grade(cell)
    return held_back


def _run_cells(
    master: Master,
    cells: list[NotebookNode],
    folder: Path,
    limits: Limits,
    usual_seconds: dict[str, float],
    cancelled: threading.Event,
) -> dict[str, list[Run]]:
    """Run the cells in order. When one costs the kernel, start again without it."""
    stopped: dict[str, list[Run]] = {}
    taken, deadline = clashes(master, cells), None
    while True:
        runs = dict(stopped)
        with Kernel(folder, limits.memory_gb, cancelled) as kernel:
            kernel.run(preparation(taken), limits.seconds)
            deadline = deadline or time.monotonic() + limits.seconds
            for cell in (cell for cell in cells if cell.id not in stopped):
                left = deadline - time.monotonic()
                if left <= 0:
                    return runs
                # A third of what is left, so that an endless loop leaves time for the other cells.
                seconds = min(left, max(left / 3, 3 * usual_seconds.get(cell.id, 0)))
                if is_locked(cell) or master.wrote(cell.source):
                    runs[cell.id] = _run_given(kernel, cell, taken, seconds)
                else:
                    runs[cell.id] = [kernel.run(cell.source, seconds)]
                if runs[cell.id][-1].stopped:
                    stopped[cell.id] = runs[cell.id]
                if not kernel.usable:
                    break
            else:
                return runs


def _run_given(kernel: Kernel, cell: NotebookNode, taken: set[str], seconds: float) -> list[Run]:
    """The visible and hidden parts of a check run apart, so that feedback can show the first."""
    visible, hidden = split_cell(cell)
    # A cell magic such as %%writefile would take the comment for part of its text.
    is_text = visible.startswith("%%") and not is_check(cell)
    first = kernel.run(visible if is_text else f"{visible}\n{FROM_THE_MASTER}", seconds)
    if not hidden or first.failed:
        return [first]
    hidden = f"{renamed(hidden, taken)}\n{FROM_THE_MASTER}"
    return [first, kernel.run(hidden, seconds - first.seconds)]


def _points(cell: NotebookNode, runs: list[Run]) -> float:
    if runs[-1].failed:
        return 0.0
    most, awarded = float(cell.metadata.nbgrader.points), runs[-1].points
    # As in nbgrader, a check that ends in a number awards that many points.
    return most if awarded is None else min(max(awarded, 0.0), most)


def _store_outputs(cell: NotebookNode, runs: list[Run]) -> None:
    for run in runs:
        if run.stopped:
            run.outputs = [output for output in run.outputs if output["output_type"] != "error"]
            run.outputs.append(_error("Stopped", f"This cell {_STOPS[run.stopped]}."))
        elif is_check(cell) and run.failed and not run.error:
            how = "ended in False" if run.false else "wrote to stderr"
            run.outputs.append(_error("CheckFailed", f"The check {how}."))
    cell.outputs = [nbformat.from_dict(output) for run in runs for output in run.outputs]
    if runs and is_check(cell):
        kept: dict[str, object] = {"visible_outputs": len(runs[0].outputs)}
        if len(runs) > 1 and (hidden := runs[1]).failed:
            advice = f"It {_STOPS[hidden.stopped]}." if hidden.stopped else hidden.advice
            kept |= {"hidden_error": hidden.error or "CheckFailed", "advice": advice}
        cell.metadata["eslhelpers"] = kept


def _error(name: str, text: str) -> dict[str, object]:
    return {"output_type": "error", "ename": name, "evalue": text, "traceback": [text]}


@contextmanager
def _working_folder(master: Master) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch, "work")
        folder.mkdir()
        for path in master.neighbours():
            (shutil.copytree if path.is_dir() else shutil.copy)(path, folder / path.name)
        yield folder
