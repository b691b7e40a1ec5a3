"""Run a notebook within its limits, and turn what its checks did into marks."""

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
from nbgrader.utils import is_solution

from .apart import clashes, preparation, renamed
from .kernel import Kernel, Run
from .master import Master, grade_id, is_check, split_cell

_STOPS = {
    "crashed": "killed its kernel",
    "memory": "ran out of memory",
    "output": "printed too much",
    "timeout": "ran out of time",
}
_LACKS = ("ModuleNotFoundError", "FileNotFoundError")  # what the student's machine may have had


@dataclass(frozen=True)
class Limits:
    seconds: float
    memory_gb: float


@dataclass(frozen=True)
class Marked:
    """`scores` has None for a check whose failure may not be the answer's fault."""

    status: str
    notes: list[str]
    scores: dict[str, float | None]
    seconds: dict[str, float]


def mark(
    master: Master,
    notebook: NotebookNode,
    limits: Limits,
    usual_seconds: dict[str, float],
    cancelled: threading.Event,
) -> Marked:
    """Run the notebook, filling in its outputs. `usual_seconds` is what the master's cells took."""
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    with _working_folder(master) as folder:
        runs = _run_cells(cells, clashes(master, cells), folder, limits, usual_seconds, cancelled)
    stops = {cell_id: run.stopped for cell_id in runs for run in runs[cell_id] if run.stopped}
    notes = [note for cell in cells if cell.id in runs and (note := _note(cell, runs[cell.id]))]
    scores: dict[str, float | None] = {}
    lacking, doubtful = "", False
    for cell in cells:
        own = runs.get(cell.id, [])
        _store_outputs(cell, own)
        if is_check(cell) and own and _is_for_lack(own[-1], lacking):
            scores[grade_id(cell)], doubtful = None, True
        elif is_check(cell):
            scores[grade_id(cell)] = _score(cell, own) if own else None
        elif own and own[-1].error in _LACKS:
            lacking += f"{cell.source}\n"
    if len(runs) < len(cells):
        notes.append(f"not finished within {limits.seconds:g} s")
        stops["the rest"] = "timeout"
    status = next((stop for stop in _STOPS if stop in stops.values()), "graded")
    if status not in ("graded", "timeout"):
        scores = {name: score or None for name, score in scores.items()}
    elif doubtful and status == "graded":
        status = "missing"
    seconds = {cell_id: sum(run.seconds for run in runs[cell_id]) for cell_id in runs}
    return Marked(status, list(dict.fromkeys(notes)), scores, seconds)


def _note(cell: NotebookNode, runs: list[Run]) -> str:
    name, run = grade_id(cell) or "an extra cell", runs[-1]
    if run.stopped:
        return f"{name} {_STOPS[run.stopped]}"
    if run.error in _LACKS:
        return f"{name}: {run.reason}"
    telling = is_solution(cell) and run.error not in ("", "NotImplementedError")
    return f"{name} raised {run.error}" if telling or run.error == "NameError" else ""


def _is_for_lack(check: Run, lacking: str) -> bool:
    """Whether a check failed for want of a package or file, there or in the code `lacking`."""
    undefined = re.match(r"name '(\w+)'", check.reason) if check.error == "NameError" else None
    words = re.findall(r"\w+", lacking)
    return check.error in _LACKS or bool(undefined and undefined[1] in words)


def _run_cells(
    cells: list[NotebookNode],
    taken: set[str],
    folder: Path,
    limits: Limits,
    usual_seconds: dict[str, float],
    cancelled: threading.Event,
) -> dict[str, list[Run]]:
    """Run the cells in order. When one costs the kernel, start again without it."""
    stopped: dict[str, list[Run]] = {}
    deadline = None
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
                runs[cell.id] = _run_cell(kernel, cell, taken, seconds)
                if runs[cell.id][-1].stopped:
                    stopped[cell.id] = runs[cell.id]
                if not kernel.usable:
                    break
            else:
                return runs


def _run_cell(kernel: Kernel, cell: NotebookNode, taken: set[str], seconds: float) -> list[Run]:
    """The visible and hidden parts of a check run apart, so that feedback can show the first."""
    visible, hidden = split_cell(cell)
    first = kernel.run(visible, seconds)
    if not hidden or _failed(first):
        return [first]
    return [first, kernel.run(renamed(hidden, taken), seconds - first.seconds)]


def _result(run: Run) -> str:
    shown = [out["data"]["text/plain"] for out in run.outputs if "execution_count" in out]
    return shown[-1] if shown else ""


def _failed(run: Run) -> bool:
    # A check that ends in a bare comparison, without `assert`, fails by showing False.
    false = re.fullmatch(r"(np\.)?False_?|array\(\[.*False.*\]\)", _result(run), re.DOTALL)
    return bool(run.error or run.stopped or false)


def _score(cell: NotebookNode, runs: list[Run]) -> float:
    if any(map(_failed, runs)):
        return 0.0
    points = float(cell.metadata.nbgrader.points)
    # As in nbgrader, a check that ends in a number awards that many points.
    part = re.fullmatch(r"(?:np\.\w+\()?(\d+\.?\d*(?:e-\d+)?)\)?", _result(runs[-1]))
    return min(float(part[1]), points) if part else points


def _store_outputs(cell: NotebookNode, runs: list[Run]) -> None:
    for run in runs:
        if run.stopped:
            reason = f"This cell {_STOPS[run.stopped]}."
            run.outputs = [output for output in run.outputs if output["output_type"] != "error"]
            run.outputs.append(
                {
                    "output_type": "error",
                    "ename": "Stopped",
                    "evalue": reason,
                    "traceback": [reason],
                }
            )
    cell.outputs = [nbformat.from_dict(output) for run in runs for output in run.outputs]
    if runs and is_check(cell):
        hidden_failed = len(runs) > 1 and _failed(runs[1])
        cell.metadata["eslhelpers"] = {
            "visible_outputs": len(runs[0].outputs),
            "hidden_error": (runs[1].error or "failed") if hidden_failed else "",
        }


@contextmanager
def _working_folder(master: Master) -> Iterator[Path]:
    """A fresh folder, with copies of the master's neighbours that its code opens or imports."""
    code = "\n".join(cell.source for cell in master.solved.cells if cell.cell_type == "code")
    named = set(re.findall(r"""["'](?:\./)?([^"'/\n]+)(?=["'/])""", code))
    modules = re.findall(r"\b(?:import|from) (\w+)", code)
    named |= {*modules, *(f"{name}.py" for name in modules)}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch, "work")
        folder.mkdir()
        for path in master.path.parent.iterdir():
            if path.name in named and path.is_dir():
                shutil.copytree(path, folder / path.name)
            elif path.name in named and path.suffix != ".ipynb":
                shutil.copy(path, folder)
        yield folder
