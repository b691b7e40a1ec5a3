"""Where the course's notebooks are, and writing a file without ever leaving half of it."""

import os
from pathlib import Path

_IN_WHEEL = Path(__file__).with_name("_notebooks")
NOTEBOOKS = _IN_WHEEL if _IN_WHEEL.is_dir() else Path(__file__).parents[1] / "notebooks"


def write_whole(path: Path, content: bytes) -> None:
    """Replace `path` in one step, so that an interrupted run leaves the old file or the new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    partial.write_bytes(content)
    os.replace(partial, path)
