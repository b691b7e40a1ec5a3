"""What goes back to the learning system: its own sheet filled in, and the feedback in one zip."""

import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise

from ...files import write_whole
from ..intake.owners import System, spellings, squashed
from ..intake.students import Student
from ..marks.feedback import Feedback, as_notebook, as_page, gather
from ..marks.folder import GradingFolder
from ..marks.report import Row, write_keeping_edits
from ..master.problem_set import Master
from .sheet import Line, Sheet, cell_at


def write_upload(
    master: Master,
    folder: GradingFolder,
    rows: list[Row],
    comments: dict[str, dict[str, str]],
    sheet: Sheet,
) -> list[str]:
    """Write upload/grades.csv and upload/feedback.zip, and return what the instructor must know."""
    pairs, strays = _pair(sheet, rows)
    excused = [(line, row) for line, row in pairs if cell_at(line.cells, sheet.column) == "EX"]
    finished = [
        (line, row) for line, row in pairs if row.is_finished and (line, row) not in excused
    ]
    scores = [(line, round(row.score or 0, 2)) for line, row in finished]
    write_keeping_edits(folder, "upload/grades.csv", sheet.filled(scores))
    lines = [
        f'upload/grades.csv has {len(scores)} of {len(sheet.lines)} scores in "{sheet.title}".'
    ]
    most = sum(master.points.values())
    if sheet.maximum not in (None, most):
        lines.append(
            f"Warning: the sheet's maximum is {sheet.maximum:g}, and the homework's is {most:g}. "
            "The scores are not scaled; change the assignment's points and export the sheet again."
        )

    files: dict[str, bytes] = {}
    unsent = []
    for _, row in finished:
        feedback = gather(master, folder, row, comments[row.student.key])
        files |= (own := _feedback_file(master, row.student, sheet.system, feedback))
        unsent += [row.student.label] * (not own)
    if files:
        write_whole(folder.root / "upload" / "feedback.zip", zipped(files))
        lines.append(f"upload/feedback.zip has feedback for {len(files)}.")
    else:
        (folder.root / "upload" / "feedback.zip").unlink(missing_ok=True)

    paired = {id(line) for line, _ in pairs}
    for what, names in {
        "No submission": [line.label for line in sheet.lines if id(line) not in paired],
        "No student in the sheet": [f"{row.student.label}, {row.file.name}" for row in strays],
        "Unfinished, so left as it was": [
            row.student.label for _, row in pairs if not row.is_finished
        ],
        "Excused, so left as it was": [line.label for line, _ in excused],
        "The sheet had another score": _overwritten(sheet, scores),
        "Send their pages from feedback/ yourself": unsent if sheet.system else [],
    }.items():
        if names:
            lines += [f"{what} ({len(names)}):", *(f"  {name}" for name in names)]
    return lines


def _pair(sheet: Sheet, rows: list[Row]) -> tuple[list[tuple[Line, Row]], list[Row]]:
    """Each line with the one submission that bears its id, and the submissions left over."""
    by_system_id, by_chosen_id = defaultdict(list), defaultdict(list)
    for line in sheet.lines:
        by_system_id[line.system_id].append(line)
        by_chosen_id[line.chosen_id.casefold()].append(line)
    claims = defaultdict(list)
    for row in rows:
        student, lines = row.student, []
        if student.lms_id and sheet.system and student.system in (sheet.system, System.NONE):
            lines = by_system_id[student.lms_id]
        elif not (sheet.system and student.system) and student.system != System.CANVAS_ANONYMOUS:
            lines = by_chosen_id[(student.lms_id or student.name).casefold()]
        for line in lines:
            if student.system is not System.MOODLE or _may_be(line, student):
                claims[id(line)].append(row)
    pairs = [(line, claims[id(line)][0]) for line in sheet.lines if len(claims[id(line)]) == 1]
    placed = {row.student.key for _, row in pairs}
    return pairs, [row for row in rows if row.student.key not in placed]


def _may_be(line: Line, student: Student) -> bool:
    """Moodle numbers teams as it does participants, so a name must confirm what the id says."""
    words = [cell for cell in line.cells if re.search(r"[^\W\d]", cell)]
    names = {*words, *map(" ".join, pairwise(words))}
    known = spellings(student.name) | {squashed(student.name + student.lms_id)}  # if marked blind
    return not words or any(squashed(name) in known for name in names)


def _overwritten(sheet: Sheet, scores: list[tuple[Line, float]]) -> list[str]:
    old = [(line, new, cell_at(line.cells, sheet.column).replace(",", ".")) for line, new in scores]
    return [
        f"{line.label}: {was} becomes {new:g}"
        for line, new, was in old
        if re.fullmatch(r"\d+\.?\d*", was) and float(was) != new
    ]


def _feedback_file(
    master: Master, student: Student, system: System, feedback: Feedback
) -> dict[str, bytes]:
    page = f"{master.name}-feedback.html"
    if system is System.MOODLE:
        # Moodle takes what follows the first "_" for the id, and passes over hidden names.
        name = " ".join(re.findall(r"[^\W_]+", student.name))
        return {f"{name}_{student.lms_id}_assignsubmission_file_{page}": as_page(master, feedback)}
    if system is not System.CANVAS:
        return {}
    # Canvas takes the first two numbers for the ids, and renames the file after that attachment.
    latest = next((each for each in reversed(student.hand_ins) if each.serial), None)
    name = re.sub(r"[\W\d_]", "", student.name) or "student"
    for file in sorted(latest.files if latest else [], key=lambda file: bool(file.fault)):
        stem = f"{name}_{student.lms_id}_{file.serial}_feedback"
        if re.search(r"(?i)_\d+_\d+_[^/]*\.zip(/|$)", file.name):
            return {f"{stem}.zip": zipped({page: as_page(master, feedback)})}
        if file.name.lower().endswith(".ipynb"):
            return {f"{stem}.ipynb": as_notebook(feedback)}
    return {}


def zipped(files: dict[str, bytes], executable: Iterable[str] = ()) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            member = zipfile.ZipInfo(name)
            member.create_system = 3  # Unix, or the permissions would be ignored
            member.external_attr = (0o100755 if name in executable else 0o100644) << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return content.getvalue()
