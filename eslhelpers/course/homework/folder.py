"""The grading folder: nbgrader's layout, and one JSON record for each submitted file.

Later releases must open it, so add fields with defaults and change none.
"""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from .notebooks import write_whole

FORMAT = 1

_OWN = ("source", "submitted", "autograded", "records", "feedback", "gradebook.db", "grades.csv")


@dataclass
class Record:
    key: str  # the student's id in nbgrader, and the name of their files here
    student: str
    lms_id: str
    file: str
    sha256: str = ""
    status: str = "pending"
    notes: list[str] = field(default_factory=list)
    replaces: list[str] = field(default_factory=list)  # the student's files in earlier runs
    withdrawn: bool = False
    master: str = ""  # the digest of the master that it was graded with
    limits: list[float] = field(default_factory=list)
    answers: dict[str, str] = field(default_factory=dict)  # a digest of the work behind each mark
    source: str = ""  # the folder or zip that the file came from
    earlier: list[str] = field(default_factory=list)  # the digest and name of each file replaced

    @property
    def owner(self) -> tuple[str, str]:
        return self.student.casefold(), self.lms_id

    @property
    def was_run(self) -> bool:
        return self.status not in ("pending", "refused", "error")


class GradingFolder:
    def __init__(self, root: Path, homework: str) -> None:
        self.root, self.homework = root, homework
        self._index = root / "grading.json"
        self.state: dict[str, Any] = {"format": FORMAT, "homework": homework}
        if self._index.exists():
            self.state = _read_json(self._index)
        elif taken := [name for name in (*_OWN, "summary.txt") if (root / name).exists()]:
            raise ValueError(f"{root} holds a {taken[0]} of its own; choose a new folder for --out")
        if self.state["format"] > FORMAT:
            raise ValueError(f"{root} was written by a later eslhelpers; upgrade to open it")
        if self.state["homework"] != homework:
            raise ValueError(
                f"{root} holds {self.state['homework']}, not {homework}; give the master its "
                "old name, or choose a new folder for --out"
            )

    def writes_in(self, path: Path) -> bool:
        path, root = path.resolve(), self.root.resolve()
        return path == root or any(path.is_relative_to(root / name) for name in _OWN)

    def save_state(self, **changes: object) -> None:
        self.state |= changes
        _write_json(self._index, self.state)

    def records(self) -> list[Record]:
        paths = sorted((self.root / "records").glob("*.json"))
        return [Record(**_read_json(path)) for path in paths]

    def save(self, record: Record) -> None:
        _write_json(self.root / "records" / f"{record.key}.json", asdict(record))

    def notebook(self, stage: str, key: str = ".") -> Path:
        """Where nbgrader looks for the `source`, `submitted` or `autograded` notebook."""
        return self.root / stage / key / self.homework / f"{self.homework}.ipynb"

    def feedback(self, key: str) -> Path:
        return self.root / "feedback" / f"{key}.html"


def _read_json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except ValueError as error:
        raise ValueError(f"{path} is damaged: {error}") from None


def _write_json(path: Path, content: dict[str, Any]) -> None:
    write_whole(path, json.dumps(content, indent=1).encode())
