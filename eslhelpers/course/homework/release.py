"""Write the student copy of a master."""

from pathlib import Path

from nbgrader.utils import compute_checksum, is_solution

from .master import read_master
from .notebooks import notebook_bytes, parse_notebook, write_whole


def release(master_path: Path, out: Path) -> Path:
    """Write the student copy into the folder `out`, and return its path."""
    master = read_master(master_path)
    target = out / master_path.name
    if target.exists() and target.samefile(master_path):
        raise ValueError(f"{target} is the master itself; choose another folder for --out")
    if target.exists() and not _is_unanswered_copy(target):
        raise ValueError(f"{target} exists and is not an unanswered student copy; move it first")
    write_whole(target, notebook_bytes(master.released))
    return target


def _is_unanswered_copy(path: Path) -> bool:
    try:
        cells = [cell for cell in parse_notebook(path.read_bytes()).cells if is_solution(cell)]
        return bool(cells) and all(
            cell.metadata.nbgrader.get("checksum") == compute_checksum(cell) for cell in cells
        )
    except ValueError:
        return False
