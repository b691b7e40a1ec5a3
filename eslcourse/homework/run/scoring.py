"""Run a notebook within its limits, and turn what its checks did into scores."""

import shutil
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.utils import is_locked, is_solution

from ...code import code_cells
from ..intake.repair import Repaired
from ..master.problem_set import Master, grade_id, is_check, split_cell
from .doubts import Runs, doubtful_failures
from .kernel import Kernel, Run
from .status import Status

_STOPS = {
    Status.CRASHED: "killed its kernel",
    Status.MEMORY: "ran out of memory",
    Status.OUTPUT: "printed too much",
    Status.TIMEOUT: "ran out of time",
}


@dataclass(frozen=True)
class Limits:
    seconds: float
    memory_gb: float


@dataclass(frozen=True)
class Scored:
    """`scores` has None for a check whose mark is not sure, and `doubts` says why."""

    status: Status
    notes: list[str]
    scores: dict[str, float | None]
    doubts: dict[str, str]


@dataclass(frozen=True)
class Runner:
    """How the notebooks of one homework are run."""

    master: Master
    limits: Limits
    usual_seconds: dict[str, float] = field(default_factory=dict)  # what the master's cells take
    lenient: list[str] = field(default_factory=list)  # the checks that pay wrong answers
    cancelled: threading.Event = field(default_factory=threading.Event)

    def score(self, work: Repaired) -> Scored:
        """Run a student's notebook, filling in its outputs."""
        cells = code_cells(work.notebook)
        runs = self.run(cells, self.master.files_for_grading)
        seen = [cell for cell in cells if cell.id in runs and grade_id(cell) not in work.unseen]
        notes = list(filter(None, (_note(cell, runs[cell.id][-1]) for cell in seen)))
        stops = {run.stopped for own in runs.values() for run in own}
        if len(runs) < len(cells):
            notes.append(f"not finished within {self.limits.seconds:g} s")
            stops.add(Status.TIMEOUT)
        doubts = doubtful_failures(self.master, seen, runs, work.ran_at_home)
        lacks = doubts and any(own[-1].blames_machine for own in runs.values())
        usual = Status.MISSING if lacks else Status.GRADED
        status = next((stop for stop in _STOPS if stop in stops), usual)

        scores: dict[str, float | None] = {}
        for name, may_be_elsewhere in work.blanks.items():
            scores[name] = None if may_be_elsewhere else 0.0
            if may_be_elsewhere:
                doubts[name] = "left blank, but the student wrote in another cell"
        for cell in filter(is_check, cells):
            name = grade_id(cell)
            earned = points(cell, runs[cell.id][-1]) if cell.id in runs else 0
            if cell.id not in runs:
                doubts[name] = "the time ran out before it"
            elif work.is_practice:
                doubts[name] = "the file is a practice edition, which holds the solutions"
            elif earned and name in self.lenient:
                doubts[name] = "the check passed, but it passes wrong answers too"
            elif not earned and status in (Status.CRASHED, Status.MEMORY, Status.OUTPUT):
                doubts[name] = f"a cell {_STOPS[status]}"
            elif not earned and name in work.unseen:
                doubts[name] = "never saw the question"
            scores[name] = None if name in doubts else earned
        for cell in cells:
            _store_outputs(cell, runs.get(cell.id, []))
        return Scored(status, list(dict.fromkeys(notes)), scores, doubts)

    def run(self, cells: list[NotebookNode], files: list[Path], thorough: bool = False) -> Runs:
        """Run the cells in order. When one costs the kernel, start again without it.

        If `thorough`, the hidden part of a check runs even when the visible part has failed.
        """
        stopped: Runs = {}
        deadline = None
        with _working_folder(self.master.path.parent, files) as folder:
            while True:
                runs = dict(stopped)
                with Kernel(folder, self.limits.memory_gb, self.cancelled) as kernel:
                    deadline = deadline or time.monotonic() + self.limits.seconds
                    for cell in (cell for cell in cells if cell.id not in stopped):
                        if (left := deadline - time.monotonic()) <= 0:
                            return runs
                        # A third of what is left, so that an endless loop leaves time for the rest.
                        seconds = min(left, max(left / 3, 3 * self.usual_seconds.get(cell.id, 0)))
                        runs[cell.id] = self._run_cell(kernel, cell, seconds, thorough)
                        if runs[cell.id][-1].stopped:
                            stopped[cell.id] = runs[cell.id]
                        if not kernel.usable:
                            break
                    else:
                        return runs

    def _run_cell(
        self, kernel: Kernel, cell: NotebookNode, seconds: float, thorough: bool
    ) -> list[Run]:
        """All but the hidden part runs as it did for the student, in their namespace."""
        master = self.master
        visible, hidden = split_cell(cell)
        is_given = is_locked(cell) or master.wrote(cell.source)
        # A cell magic such as %%writefile would take the instructor's mark for part of its text.
        is_text = visible.startswith("%%") and not is_check(cell)
        first = kernel.run(visible, seconds, from_master=is_given and not is_text)
        if cell.id in master.given_code and kernel.usable:
            kernel.adopt(master.given_code[cell.id], is_given)
        if not hidden or first.stopped or (first.failed and not thorough):
            return [first]
        answers = master.answer_names[cell.id]
        shared = master.shared_functions
        return [first, kernel.run_hidden(hidden, answers, shared, seconds - first.seconds)]


def points(check: NotebookNode, run: Run) -> float:
    """As in nbgrader, a check that ends in a number awards that many points."""
    if run.failed:
        return 0.0
    most = float(check.metadata.nbgrader.points)
    return most if run.points is None else min(max(run.points, 0.0), most)


def _note(cell: NotebookNode, run: Run) -> str:
    name = grade_id(cell) or "an extra cell"
    if run.stopped:
        return f"{name} {_STOPS[run.stopped]}"
    if run.blames_machine:
        return f"{name}: {run.reason}"
    telling = is_solution(cell) and run.error not in ("", "NotImplementedError")
    return f"{name} raised {run.error}" if telling or run.error == "NameError" else ""


def _store_outputs(cell: NotebookNode, runs: list[Run]) -> None:
    for run in runs:
        if run.stopped:
            run.outputs = [output for output in run.outputs if output["output_type"] != "error"]
            run.outputs.append(_error("Stopped", f"This cell {_STOPS[run.stopped]}."))
        elif is_check(cell) and run.failed and not run.error:
            how = "ended in False" if run.ended_in_false else "wrote to stderr"
            run.outputs.append(_error("CheckFailed", f"The check {how}."))
    cell.outputs = [nbformat.from_dict(output) for run in runs for output in run.outputs]
    if runs and is_check(cell):
        kept: dict[str, object] = {"visible_outputs": len(runs[0].outputs)}
        if runs[0].advice and not runs[0].stopped:
            kept["visible_advice"] = runs[0].advice
        if len(runs) > 1 and (hidden := runs[1]).failed:
            advice = _hidden_advice(hidden, split_cell(cell)[1])
            kept |= {"hidden_error": hidden.error or "CheckFailed", "advice": advice}
        cell.metadata["eslhelpers"] = kept


def _hidden_advice(run: Run, source: str) -> str:
    if run.stopped:
        return f"It {_STOPS[run.stopped]}."
    # The advice quotes the line that failed, which may be in a function that the check defines.
    secret = {line.strip() for line in source.splitlines()}
    lines = run.discreet_advice.splitlines()
    return "\n".join(line for line in lines if line.strip() not in secret)


def _error(name: str, text: str) -> dict[str, object]:
    return {"output_type": "error", "ename": name, "evalue": text, "traceback": [text]}


@contextmanager
def _working_folder(origin: Path, files: list[Path]) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch, "work")
        folder.mkdir()
        for name in files:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(origin / name, folder / name)
        yield folder
