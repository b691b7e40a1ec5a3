"""One row for each student, the table of grades, and the summary of how the class did."""

import csv
import hashlib
import io
import itertools
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from statistics import fmean

from ...files import write_whole
from ..intake.owners import spellings, squashed
from ..intake.students import ASSIGNED, UNKNOWN, File, Result, Student
from ..master.problem_set import Master, grade_id, is_check
from ..run.status import Status
from .folder import GradingFolder
from .markbook import Mark

_COLUMNS = "student file status score max_score needs_manual_grade note lms_id feedback".split()  # noqa: SIM905


@dataclass
class Row:
    student: Student
    file: File
    status: Status
    marks: dict[str, Mark] = field(default_factory=dict)
    unseen: list[str] = field(default_factory=list)  # questions never seen, and still unmarked
    score: float | None = None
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
    master: Master, folder: GradingFolder, marks: dict[str, dict[str, Mark]]
) -> list[Row]:
    namesakes, rows = _namesakes(folder.students), []
    for student in sorted(folder.students, key=lambda s: (s.name.casefold(), s.lms_id)):
        row = _row(master, student, folder.result(student.key), marks[student.key])
        _describe_files(row)
        for other in namesakes[student.key]:
            stray, known = (other, student) if student.lms_id else (student, other)
            name = (stray.notebook or stray.files[-1]).name
            row.is_disputed = True
            row.warnings.append(
                f'{name} may be from {known.label}: if so, add --assign "{name}" {known.lms_id}'
            )
        if row.is_disputed and row.status is Status.GRADED:
            row.status = Status.DUPLICATE
        rows.append(row)
    return rows


def _row(master: Master, student: Student, result: Result, marks: dict[str, Mark]) -> Row:
    file = student.notebook
    if file is None:
        file = max(reversed(student.files), key=lambda file: file.name.endswith(".ipynb"))
        return Row(student, file, Status.REFUSED, warnings=[file.fault])
    if (result.sha256, result.master) != (file.sha256, master.digest):
        return Row(student, file, Status.PENDING, notes=["not graded yet: run the command again"])
    row = Row(student, file, result.status)
    (row.notes if result.status is Status.GRADED else row.warnings).extend(result.notes)
    if not result.status.was_run:
        return row

    row.marks = marks
    row.unseen = [name for name in result.unseen if marks[name].score is None]
    checks = {grade_id(cell) for cell in master.solved.cells if is_check(cell)} - {*row.unseen}
    if any(marks[name].score is None for name in checks):
        row.warnings.append("mark its failed checks in the formgrader to give it a score")
    elif row.total(marks) is None:
        row.notes.append("all of it is marked by hand, in the formgrader")
    else:
        row.score = row.total(marks)
    typed = {name: mark for name, mark in marks.items() if mark.typed is not None}
    too_high = [name for name, mark in typed.items() if mark.too_high]
    changed = [name for name, mark in typed.items() if mark.needs_marker and not mark.too_high]
    for what, names in {
        "never saw a question, which has no mark until you type one": row.unseen,
        "your mark is over the maximum, so mark it again": too_high,
        "changed since you marked it": changed,
    }.items():
        if names:
            row.warnings.append(f"{what} ({', '.join(names)})")
    if extra := sum(mark.extra for mark in marks.values()):
        row.notes.append(f"includes {extra:g} of extra credit")
    return row


def _describe_files(row: Row) -> None:
    student, counting = row.student, row.student.counting
    rivals = counting.notebooks[:-1] if counting else []
    if rivals:
        row.is_disputed = True
        row.warnings.append(
            f"also handed in {_some(file.name for file in rivals)}: to say which counts, add "
            f'--assign "{row.file.name}" "{student.lms_id or student.name}"'
        )
    if student.name.startswith(UNKNOWN):
        row.warnings.append(f'nothing says whose it is: add --assign "{row.file.name}" STUDENT')
    replaced, attached, is_later = [], [], False
    for hand_in in student.hand_ins:
        for file in hand_in.files:
            if file.version == row.file.version or file in rivals:
                continue
            if file.fault and not file.name.endswith(".ipynb"):
                attached.append(file.name)
            elif file.fault and (is_later or hand_in is counting):
                row.warnings.append(f"{file.name} was not graded ({file.fault})")
            elif file.sha256 != row.file.sha256:
                replaced.append("an earlier version" if file.name == row.file.name else file.name)
        is_later = is_later or hand_in is counting
    row.warnings = list(dict.fromkeys(row.warnings))
    for what, names in (("also handed in", attached), ("replaces", replaced)):
        if names:
            row.notes.append(f"{what} {_some(names)}")


def _some(names: Iterable[str]) -> str:
    listed = list(dict.fromkeys(names))
    return ", ".join(listed[:3]) + " and more" * (len(listed) > 3)


def _namesakes(students: list[Student]) -> dict[str, list[Student]]:
    """Pair each notebook that came without an id with the students whose name it seems to bear."""
    by_name: dict[str, dict[str, Student]] = defaultdict(dict)
    pairs = defaultdict(list)
    for student in (student for student in students if student.lms_id):
        for name in (student.name, student.lms_id):
            by_name[squashed(name)][student.key] = student
    for stray in (student for student in students if student.notebook and not student.lms_id):
        if stray.counting and stray.counting.source == ASSIGNED:
            continue
        for name in sorted(spellings(stray.name)):
            for other in by_name[name].values():
                pairs[stray.key].append(other)
                pairs[other.key].append(stray)
    return pairs


def write_grades(folder: GradingFolder, master: Master, rows: list[Row]) -> None:
    problems, max_score = master.problems, sum(master.points.values())
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow(_COLUMNS + [f"{name}_marks" if name in _COLUMNS else name for name in problems])
    for row in rows:
        student, note = row.student, "; ".join(row.warnings + row.notes)
        page = folder.feedback(student.key).relative_to(folder.root).as_posix()
        values = [student.name, row.file.name, row.status, row.score, max_score]
        values += [not row.is_finished, note, student.lms_id, page]
        table.writerow(map(_field, [*values, *map(row.total, problems.values())]))
    # Without the byte order mark, Excel garbles accents.
    write_keeping_edits(folder, "grades.csv", text.getvalue().encode("utf-8-sig", errors="replace"))


def _field(value: object) -> str:
    if isinstance(value, str):  # an apostrophe stops a spreadsheet from reading text as a formula
        return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value
    if isinstance(value, bool):
        return str(value)
    return "" if value is None else f"{value:g}"


def write_keeping_edits(folder: GradingFolder, name: str, content: bytes) -> None:
    """Write a table. If the instructor has edited the last one, keep that beside it."""
    path, entry = folder.root / name, f"{name.removesuffix('.csv')}_sha256"
    old = path.read_bytes() if path.exists() else content
    if old != content and hashlib.sha256(old).hexdigest() != folder.state.get(entry):
        names = (path.with_stem(f"{path.stem}-edited-{n}") for n in itertools.count(1))
        kept = path.rename(next(name for name in names if not name.exists()))
        print(f"{name} had been edited; that version is now {kept}")
    write_whole(path, content)
    folder.save(**{entry: hashlib.sha256(content).hexdigest()})


def summarise(master: Master, rows: list[Row]) -> list[str]:
    statuses = ", ".join(f"{n} {status}" for status, n in Counter(r.status for r in rows).items())
    scored = [row for row in rows if row.score is not None]
    lines = [f"{master.name}: {len(rows)} student{'s' * (len(rows) != 1)} ({statuses})."]
    if waiting := sum(any(mark.needs_marker for mark in row.marks.values()) for row in rows):
        lines.append(f"To mark by hand in the formgrader: {waiting}.")

    table, points = [], master.points
    for problem, cells in master.problems.items():
        shares = []
        for row in scored:
            possible = sum(points[cell] for cell in cells if row.marks[cell].score is not None)
            if possible:
                shares.append((row.total(cells) or 0) / possible)
        if shares:
            table.append((fmean(shares), problem, sum(s < 1 - 1e-9 for s in shares), len(shares)))
    if table:
        width = max(len(problem) for _, problem, _, _ in table)
        lines += ["", "Problems, most missed first (of the points marked so far):"]
        for mean, problem, missed, count in sorted(table, key=lambda line: line[0]):
            lines.append(f"  {problem:{width}}  mean {mean:4.0%}  {missed} of {count} lost points")
    if flagged := [row for row in rows if row.warnings]:
        lines += ["", "To look at:"]
        lines += [
            f"  {row.student.label}, {row.file.name} [{row.status}]: {'; '.join(row.warnings)}"
            for row in flagged
        ]
    return lines
