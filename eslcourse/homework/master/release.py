"""Try a master, and write what is handed out: the student copy, or an autograder."""

from pathlib import Path

from nbgrader.utils import compute_checksum, is_solution

from ...files import write_whole
from ..notebooks import notebook_bytes, parse_notebook
from ..platforms.gradescope import check_autograder_path, write_autograder
from ..run.scoring import Limits
from .problem_set import read_master
from .trial import free_marks, toothless_checks, try_master


def release(
    master_path: Path, out: Path | None, autograder: Path | None, limits: Limits
) -> list[str]:
    """Write the student copy into the folder `out`. Return the warnings, and what was written."""
    master = read_master(master_path)
    target = out / master_path.name if out else None
    if target and target.exists() and target.samefile(master_path):
        raise ValueError(f"{target} is the master itself; choose another folder for --out")
    if target and target.exists() and not _is_unanswered_copy(target):
        raise ValueError(f"{target} exists and is not an unanswered student copy; move it first")
    if autograder:
        check_autograder_path(autograder)
    try_master(master, limits)
    doubts = free_marks(master, limits) + toothless_checks(master)
    if target:
        write_whole(target, notebook_bytes(master.released))
    if autograder:
        write_autograder(master, autograder, limits)
    written = [f"Wrote {path}" for path in (target, autograder) if path]
    return [f"Warning: {doubt}." for doubt in doubts] + written


def _is_unanswered_copy(path: Path) -> bool:
    try:
        cells = [cell for cell in parse_notebook(path.read_bytes()).cells if is_solution(cell)]
        return bool(cells) and all(
            cell.metadata.nbgrader.get("checksum") == compute_checksum(cell) for cell in cells
        )
    except ValueError:
        return False
