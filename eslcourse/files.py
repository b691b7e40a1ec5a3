"""Where the course's notebooks are, whether a copy is blank, and writing a file in one step.

The wheel's build runs this file too, so it uses only the standard library.
"""

import hashlib
import json
import os
from pathlib import Path
from typing import Any

_IN_WHEEL = Path(__file__).with_name("_notebooks")
NOTEBOOKS = _IN_WHEEL if _IN_WHEEL.is_dir() else Path(__file__).parents[1] / "notebooks"


def write_whole(path: Path, content: bytes) -> None:
    """Replace `path` in one step, so that an interrupted run leaves the old file or the new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    partial.write_bytes(content)
    os.replace(partial, path)


def file_digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()[:16]


def text_digest(notebook: dict[str, Any]) -> str:
    """Changes when a cell is typed in, added or removed. Running the notebook changes nothing."""
    cells = [(cell["cell_type"], "".join(cell["source"])) for cell in notebook["cells"]]
    written = [(kind, text) for kind, text in cells if text.strip()]
    return hashlib.sha256(json.dumps(written).encode()).hexdigest()[:16]


def is_blank_copy(notebook: dict[str, Any]) -> bool:
    """Whether this is a student copy whose cells hold exactly the text that `release` wrote."""
    return bool(notebook["metadata"].get("eslhelpers", {}).get("blank") == text_digest(notebook))
