"""A student: an identity, a history of hand-ins, and one notebook that counts."""

from dataclasses import dataclass, field

from ..notebooks import safe_name
from ..run.status import Status
from .owners import System

ASSIGNED = "--assign"  # the source of a hand-in whose owner the instructor has named
UNKNOWN = "unknown "  # starts the name that stands in when nothing says whose a file is


@dataclass
class File:
    name: str
    sha256: str  # "" if it could not be read
    serial: int = 0  # see Owner
    fault: str = ""  # why it is not a notebook to grade
    work: int = 0  # how many cells the student wrote

    @property
    def basename(self) -> str:
        return self.name.rpartition("/")[2]

    @property
    def version(self) -> tuple[str, str]:
        return self.basename, self.sha256


@dataclass
class HandIn:
    source: str
    files: list[File]

    @property
    def serial(self) -> int:
        return max(file.serial for file in self.files)

    @property
    def notebooks(self) -> list[File]:
        """The different notebooks that could be graded, the fullest last."""
        sound = {file.sha256: file for file in self.files if not file.fault}
        return sorted(sound.values(), key=lambda file: (file.work, file.serial))


@dataclass
class Student:
    name: str
    system: System
    lms_id: str
    # The student's ids in nbgrader, the one in use first. Others hold marks typed on other files.
    keys: list[str]
    hand_ins: list[HandIn] = field(default_factory=list)  # the latest last

    @property
    def key(self) -> str:
        return self.keys[0]

    @property
    def label(self) -> str:
        return f"{self.name} ({self.lms_id})" if self.lms_id not in ("", self.name) else self.name

    @property
    def files(self) -> list[File]:
        return [file for hand_in in self.hand_ins for file in hand_in.files]

    @property
    def counting(self) -> HandIn | None:
        """The latest hand-in that holds a notebook of this homework."""
        return next((each for each in reversed(self.hand_ins) if each.notebooks), None)

    @property
    def notebook(self) -> File | None:
        return self.counting.notebooks[-1] if self.counting else None


@dataclass
class Result:
    """What came of running a notebook. Its marks are in nbgrader's database, under `key`."""

    key: str
    sha256: str = ""
    master: str = ""  # the digest of the master that it was graded with
    limits: list[float] = field(default_factory=list)
    status: Status = Status.PENDING
    notes: list[str] = field(default_factory=list)
    unseen: list[str] = field(default_factory=list)  # see Repaired
    shown: str = ""  # the digest of the file that the marker has been shown
    answers: dict[str, str] = field(default_factory=dict)  # a digest of its work, for each mark
    too_high: list[str] = field(default_factory=list)  # marks flagged only for passing the maximum


def new_key(label: str, students: list[Student]) -> str:
    taken = {key for student in students for key in student.keys}
    stem = safe_name(label).lower()
    key, count = stem, 1
    while key in taken:
        count += 1
        key = f"{stem}-{count}"
    return key
