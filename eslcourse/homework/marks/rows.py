"""One row for each student: their marks, whether these are final, and what to look at."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime

from ..intake.assign import namesakes
from ..intake.senders import System
from ..intake.students import ASSIGNED, File, Student
from ..master.problem_set import Master
from ..run.status import Status
from .adjustments import Adjustment
from .folder import GradingFolder
from .markbook import Mark, MarkBook

OUTDATED = "your comment was on an earlier answer, so the student sees it only if you edit it"


@dataclass
class Row:
    student: Student
    file: File
    status: Status
    marks: dict[str, Mark] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)
    outdated: list[str] = field(default_factory=list)  # comments withheld, as their answer changed
    waiting: dict[str, str] = field(default_factory=dict)  # why a mark waits, if that is not plain
    unseen: list[str] = field(default_factory=list)  # questions never seen, and still unmarked
    score: float | None = None
    adjustments: list[tuple[float, str]] = field(default_factory=list)  # points, and the reason
    late: str = ""  # "yes", or the time if that is known
    late_file: str = ""  # if what came late is not the notebook
    warnings: list[str] = field(default_factory=list)  # for the instructor to act on
    notes: list[str] = field(default_factory=list)
    is_disputed: bool = False  # it is not yet sure which notebook is the student's

    @property
    def is_finished(self) -> bool:
        waiting = any(mark.needs_marker for mark in self.marks.values())
        return self.score is not None and not waiting and not self.is_disputed

    def total(self, cells: Iterable[str]) -> float | None:
        """The marks so far for these cells, or None if there are none."""
        scores = [self.marks[cell].score for cell in cells if cell in self.marks]
        known = [score for score in scores if score is not None]
        return sum(known) if known else None


def make_rows(
    master: Master,
    folder: GradingFolder,
    book: MarkBook,
    adjustments: dict[Student, list[Adjustment]],
) -> list[Row]:
    marks = book.marks(master)
    comments = book.comments()
    rows = {}
    for student in sorted(folder.present, key=lambda s: (s.name.casefold(), s.lms_id)):
        row = _row(master, folder, student)
        rows[student] = row
        if row.status.was_run:
            _add_marks(row, master, folder, marks, comments)
            _add_score(row, master, adjustments.get(student, []))
            _say_what_waits(row, folder.result(row.file.entry).doubts)
        _describe_files(row, master)
        _describe_time(row, folder.state.get("due"))
    uses = Counter(row.file.name for row in rows.values())
    for stray, known in namesakes(folder.present):
        file = rows[stray].file
        name = file.name if uses[file.name] == 1 else file.path
        whose = known.lms_id or known.name
        for row in (rows[stray], rows[known]):
            row.is_disputed = True
            row.warnings.append(
                f'{name} may be from {known.label}: if so, add --assign "{name}" {_quoted(whose)}; '
                f'if not, --new-student "{name}" NAME'
            )
    for row in rows.values():
        if row.is_disputed and row.status is Status.GRADED:
            row.status = Status.DUPLICATE
    return list(rows.values())


def _quoted(word: str) -> str:
    return word if word.isalnum() else f'"{word}"'


def _row(master: Master, folder: GradingFolder, student: Student) -> Row:
    file = student.notebook
    if file is None:
        file = max(reversed(student.files), key=lambda file: file.name.endswith(".ipynb"))
        return Row(student, file, Status.REFUSED, warnings=[file.fault])
    result = folder.result(file.entry)
    if (result.sha256, result.master) != (file.sha256, master.digest):
        return Row(student, file, Status.PENDING, notes=["not graded yet: run the command again"])
    row = Row(student, file, result.status)
    (row.notes if result.status is Status.GRADED else row.warnings).extend(result.notes)
    return row


def _add_marks(
    row: Row,
    master: Master,
    folder: GradingFolder,
    marks: dict[str, dict[str, Mark]],
    comments: dict[str, dict[str, str]],
) -> None:
    """What was typed on another of the student's notebooks holds where the answer is the same."""
    result = folder.result(row.file.entry)
    work = result.work(master)
    row.marks = dict(marks[result.key])
    for name, text in comments[result.key].items():
        if result.is_outdated(master, name, text):
            row.outdated.append(name)
        else:
            row.comments[name] = text
    entries = dict.fromkeys(file.entry for file in row.student.files if file.entry != result.key)
    for other in map(folder.result, entries):
        for name in (name for name, there in other.work(master).items() if there == work[name]):
            here = row.marks.get(name)
            there = marks[other.key].get(name)
            if here and there and here.typed is None and there.typed is not None:
                row.marks[name] = replace(there, automatic=here.automatic)
            text = comments[other.key].get(name, "")
            if text and not other.is_outdated(master, name, text):
                row.comments.setdefault(name, text)
    row.unseen = [name for name in result.unseen if row.marks[name].score is None]


def _add_score(row: Row, master: Master, adjustments: list[Adjustment]) -> None:
    checks = master.points.keys() - {*master.by_hand, *row.unseen}
    earned = row.total(row.marks)
    if any(row.marks[name].score is None for name in checks):
        row.warnings.append("mark its doubtful checks in the formgrader to give it a score")
    elif earned is None:
        row.notes.append("all of it is marked by hand, in the formgrader")
    else:
        row.adjustments = [(each.points_for(earned), each.reason) for each in adjustments]
        row.score = max(0, earned + sum(points for points, _ in row.adjustments))
    if extra := sum(mark.extra for mark in row.marks.values()):
        row.notes.append(f"includes {extra:g} of extra credit")
    row.notes += [f"includes {points:+g} ({reason})" for points, reason in row.adjustments]


def _say_what_waits(row: Row, doubts: dict[str, str]) -> None:
    for name, mark in row.marks.items():
        if name in row.unseen:
            row.waiting[name] = "never saw a question, which has no mark until you type one"
        elif mark.too_high:
            row.waiting[name] = "your mark is over the maximum, so mark it again"
        elif mark.needs_marker and mark.typed is not None:
            row.waiting[name] = "changed since you marked it"
        elif mark.needs_marker and name in doubts:
            row.waiting[name] = doubts[name]
    for reason in dict.fromkeys(row.waiting.values()):
        names = sorted(name for name in row.waiting if row.waiting[name] == reason)
        row.warnings.append(f"{reason} ({', '.join(names)})")
    if row.outdated:
        row.warnings.append(f"{OUTDATED} ({', '.join(sorted(row.outdated))})")


def _describe_files(row: Row, master: Master) -> None:
    student = row.student
    counting = row.student.counting
    rivals = counting.notebooks[:-1] if counting else []
    if rivals:
        row.is_disputed = True
        row.warnings.append(
            f"also handed in {_some(file.name for file in rivals)}: to say which counts, add "
            f'--assign "{row.file.name}" {_quoted(student.lms_id or student.name)}'
        )
    replaced = []
    attached = []
    is_later = False
    for hand_in in student.hand_ins:
        for file in hand_in.files:
            if file.version == row.file.version or file in rivals:
                continue
            if file.is_attachment:
                attached.append(file.name)
            elif file.fault and (is_later or hand_in is counting):
                row.warnings.append(f"{file.name} was not graded ({file.fault})")
            elif file.sha256 != row.file.sha256:
                replaced.append("an earlier version" if file.name == row.file.name else file.name)
        is_later = is_later or hand_in is counting
    is_nameless = row.file.name == master.path.name and counting and counting.source != ASSIGNED
    if is_nameless and replaced:
        row.warnings.append("it replaces a file of the same path, and neither bears a name")
    row.warnings = list(dict.fromkeys(row.warnings))
    for what, names in (("also handed in", attached), ("replaces", replaced)):
        if names:
            row.notes.append(f"{what} {_some(names)}")


def _describe_time(row: Row, due: str | None) -> None:
    """Canvas says who was late but not when. Blackboard says when, and not what was due."""
    for file in [*(file for file in row.student.files if file.fault), row.file]:
        late = ""
        if file.sender.system is System.BLACKBOARD and file.sender.serial:
            time = datetime.strptime(str(file.sender.serial), "%Y%m%d%H%M%S")
            if file is row.file:
                row.notes.append(f"handed in {time}")
            if due and time > datetime.fromisoformat(due):
                late = f"{time}, {time - datetime.fromisoformat(due)} late"
        elif file.sender.lms_id and re.search(r"(^|/)LATE_anon_|_(LATE|late)_\d+_", file.name):
            late = "yes"
        if late:
            row.late = late
            row.late_file = "" if file is row.file else file.name


def _some(names: Iterable[str]) -> str:
    listed = list(dict.fromkeys(names))
    return ", ".join(listed[:3]) + (" and more" if listed[3:] else "")
