"""The table of grades, and the summary of how the class did."""

import csv
import hashlib
import io
import itertools
from collections import Counter, defaultdict
from dataclasses import dataclass
from statistics import fmean

from .folder import GradingFolder, Record
from .gradebook import Mark
from .master import Master, grade_id, is_check
from .notebooks import write_whole

_COLUMNS = "student file status score max_score needs_manual_grade note lms_id feedback".split()  # noqa: SIM905


@dataclass(frozen=True)
class Row:
    record: Record
    status: str
    notes: list[str]
    marks: dict[str, Mark]
    score: float | None

    @property
    def needs_marker(self) -> bool:
        return self.score is None or any(mark.needs_marker for mark in self.marks.values())

    def total(self, cells: list[str]) -> float | None:
        """The marks so far for these cells, or None if there are none."""
        scores = [self.marks[cell].score for cell in cells if cell in self.marks]
        known = [score for score in scores if score is not None]
        return sum(known) if known else None


def make_rows(
    master: Master, records: list[Record], marks: dict[str, dict[str, Mark]], present: set[str]
) -> list[Row]:
    by_owner = defaultdict(list)
    for record in records:
        by_owner[record.owner].append(record)
    checks = [grade_id(cell) for cell in master.solved.cells if is_check(cell)]
    rows, points = [], master.points
    for record in sorted(records, key=lambda record: (record.owner, record.file)):
        own = marks[record.key] if record.was_run else {}
        known = {name: mark.score for name, mark in own.items() if mark.score is not None}
        complete = all(check in known for check in checks)
        score = sum(known.values()) if known and complete else None
        status, notes = record.status, list(record.notes)
        if status == "pending":
            notes.append("not graded yet: run the command again")
        elif record.was_run and not complete:
            notes.append("mark its failed checks in the formgrader to give it a score")
        elif record.was_run and not known:
            notes.append("all of it is marked by hand, in the formgrader")
        if changed := [name for name in points if name in known and own[name].needs_marker]:
            notes.append(f"changed since you marked it ({', '.join(changed)})")
        if over := [name for name in points if known.get(name, 0) > points[name]]:
            notes.append(f"more than full marks ({', '.join(over)})")
        if others := [other for other in by_owner[record.owner] if other is not record]:
            more = " and more" * (len(others) > 3)
            notes.append(f"also handed in {', '.join(other.file for other in others[:3])}{more}")
        if status == "graded" and any(other.was_run for other in others):
            status = "duplicate"
        if record.replaces:
            notes.append(f"replaces {', '.join(dict.fromkeys(record.replaces))}")
        if record.key not in present:
            notes.append("kept from an earlier run")
        rows.append(Row(record, status, notes, own, score))
    return rows


def write_grades(folder: GradingFolder, master: Master, rows: list[Row]) -> None:
    problems, max_score = master.problems, sum(master.points.values())
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow(_COLUMNS + [f"{name}_marks" if name in _COLUMNS else name for name in problems])
    for row in rows:
        record = row.record
        page = folder.feedback(record.key).relative_to(folder.root).as_posix()
        values = [record.student, record.file, row.status, row.score, max_score, row.needs_marker]
        values += ["; ".join(row.notes), record.lms_id, page, *map(row.total, problems.values())]
        table.writerow(map(_field, values))
    # Without the byte order mark, Excel garbles accents.
    content = text.getvalue().encode("utf-8-sig", errors="replace")
    _set_aside_if_edited(folder)
    write_whole(folder.root / "grades.csv", content)
    folder.save_state(grades_sha256=hashlib.sha256(content).hexdigest())


def _field(value: object) -> str:
    if isinstance(value, str):  # an apostrophe stops a spreadsheet from reading text as a formula
        return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value
    if isinstance(value, bool):
        return str(value)
    return "" if value is None else f"{value:g}"


def _set_aside_if_edited(folder: GradingFolder) -> None:
    path = folder.root / "grades.csv"
    written = folder.state.get("grades_sha256")
    if path.exists() and hashlib.sha256(path.read_bytes()).hexdigest() != written:
        names = (path.with_name(f"grades-edited-{n}.csv") for n in itertools.count(1))
        kept = path.rename(next(name for name in names if not name.exists()))
        print(f"grades.csv had been edited; that version is now {kept}")


def summarise(master: Master, rows: list[Row]) -> str:
    statuses = ", ".join(f"{n} {status}" for status, n in Counter(r.status for r in rows).items())
    scored = [row for row in rows if row.score is not None]
    lines = [f"{master.name}: {len(rows)} file{'s' * (len(rows) != 1)} ({statuses})."]
    if waiting := sum(row.needs_marker for row in rows if row.marks):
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
    if flagged := [row for row in rows if row.status not in ("graded", "pending")]:
        lines += ["", "To look at:"]
        for row in flagged:
            line = f"  {row.record.file} [{row.status}]: {'; '.join(row.notes)}"
            lines.append("".join(c if c.isprintable() else "?" for c in line))
    return "\n".join(lines) + "\n"
