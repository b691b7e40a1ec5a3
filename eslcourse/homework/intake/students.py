"""A student: an identity, a history of hand-ins, and one notebook that counts."""

import difflib
import re
from dataclasses import dataclass, field

from .owners import System, spellings, squashed

ASSIGNED = "--assign"  # the source of a hand-in whose owner the instructor has named


@dataclass
class File:
    name: str  # within its download
    sha256: str  # "" if it could not be read
    serial: int = 0  # see Owner
    fault: str = ""  # why it is not a notebook to grade
    work: int = 0  # how many cells the student wrote
    path: str = ""  # where it was found
    owner: str = ""  # whose it seemed to be, by its name
    entry: str = ""  # where nbgrader keeps its marks, if they have come with it from someone else

    @property
    def basename(self) -> str:
        return self.name.rpartition("/")[2]

    @property
    def version(self) -> tuple[str, str]:
        return self.basename, self.sha256

    @property
    def is_attachment(self) -> bool:
        return bool(self.fault) and not self.name.endswith(".ipynb")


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
    key: str  # unique in the class, and the name of the feedback page
    own_entry: str  # where nbgrader keeps the marks of the files that came under this name
    hand_ins: list[HandIn] = field(default_factory=list)  # the latest last

    @property
    def label(self) -> str:
        return labelled(self.name, self.lms_id)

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

    @property
    def entry(self) -> str:
        """The student's id in nbgrader, for the notebook that counts."""
        return (self.notebook and self.notebook.entry) or self.own_entry

    @property
    def entries(self) -> list[str]:
        """Every id under which work of theirs may have been marked."""
        return list(dict.fromkeys([self.own_entry, *(f.entry for f in self.files if f.entry)]))

    @property
    def attachments(self) -> list[str]:
        """The files that may hold an answer. Blackboard's receipt is not one."""
        names = (file.name for file in self.files if file.is_attachment)
        return [name for name in names if not re.search(r"_attempt_[\d-]+\.txt$", name)]


def labelled(name: str, lms_id: str) -> str:
    return f"{name} ({lms_id})" if lms_id not in ("", name) else name


def find_student(students: list[Student], text: str) -> Student:
    """The one student with this id, name or feedback page. A ValueError lists the likely ones."""
    found = [each for each in students if each.lms_id == text] or [
        each
        for each in students
        if text.casefold() == each.name.casefold() or text in (each.label, f"{each.key}.html")
    ]
    if len(found) == 1:
        return found[0]
    if found:
        handles = ", ".join(each.lms_id or f"{each.key}.html" for each in found)
        raise ValueError(f"{text} could be several students; give one of {handles}.")
    names = {squashed(each.name) for each in students}
    close = {name for one in spellings(text) for name in difflib.get_close_matches(one, names)}
    likely = " or ".join(each.label for each in students if squashed(each.name) in close)
    raise ValueError(f"nobody is called {text}" + (f"; did you mean {likely}?" if likely else "."))
