"""What goes back to the learning system: its own sheet filled in, and the feedback in one zip."""

import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from ...files import write_whole
from ..intake.senders import System, spellings, squashed
from ..intake.students import Student
from ..marks.feedback import Feedback, as_notebook, as_page, feedback_for
from ..marks.folder import GradingFolder
from ..marks.formgrader import graded_cells
from ..marks.rows import Row
from ..master.problem_set import Master
from ..notebooks import folded
from .sheet import Line, Sheet


@dataclass(frozen=True)
class Upload:
    sheet: Sheet
    scale: bool  # whether to convert scores to the sheet's maximum
    replace: list[str] | None  # whose entries to overwrite; if empty, every number


def write_upload(
    master: Master, folder: GradingFolder, rows: list[Row], upload: Upload
) -> list[str]:
    """Write upload/grades.csv and upload/feedback.zip, and return what the instructor must know."""
    sheet = upload.sheet
    most = sum(master.points.values())
    pairs, strays = _pair(sheet, rows)
    finished = [(line, row) for line, row in pairs if row.is_finished]
    lines = []
    if (sheet.scale or sheet.maximum not in (None, most)) and not upload.scale:
        marking = "is marked on a scale" if sheet.scale else f"has a maximum of {sheet.maximum:g}"
        lines.append(
            f"The sheet {marking}, and the homework has {most:g} points, so no score is written. "
            "Add --scale to convert them, or change the assignment and export the sheet again."
        )
        finished = []
    last_written = folder.state.setdefault("uploaded", {})
    scores = []
    sent = []
    kept = []
    replaced = []
    unsent = []
    for line, row in finished:
        score = _converted(row.score or 0, most, sheet)
        entry = sheet.entry(line)
        who = line.system_id or line.chosen_id
        if entry not in ("", score, last_written.get(who)) and not _is_to_be_replaced(line, upload):
            kept.append(f"{line.label} has {entry}, and would get {score}")
            unsent.append(f"{row.student.label}, whose page does not show the sheet's {entry}")
            continue
        if entry not in ("", score):
            replaced.append(f"{line.label}: {entry} becomes {score}")
        last_written[who] = score
        scores.append((line, score))
        sent.append(row)
    folder.save()
    folder.write_keeping_edits("upload/grades.csv", sheet.filled(scores))
    lines += [
        f'upload/grades.csv has {len(scores)} of {len(sheet.lines)} scores in "{sheet.title}".'
    ]
    unreached = _write_feedback(master, folder, sent, sheet.system)
    if len(unreached) < len(sent):
        lines.append(f"upload/feedback.zip has feedback for {len(sent) - len(unreached)}.")

    def with_entry(line: Line, label: str) -> str:
        return f"{label}, who has {sheet.entry(line)} there" if sheet.entry(line) else label

    paired = {id(line) for line, _ in pairs}
    for what, names in {
        "No submission": [
            with_entry(one, one.label) for one in sheet.lines if id(one) not in paired
        ],
        "No student in the sheet": [f"{row.student.label}, {row.file.name}" for row in strays],
        "Unfinished, so left as it was": [
            with_entry(line, row.student.label) for line, row in pairs if not row.is_finished
        ],
        "Set by someone else, so left as it was; see --replace-scores": kept,
        "The sheet had another score": replaced,
        "Send their pages from feedback/ yourself": unreached + unsent if sheet.system else [],
    }.items():
        if names:
            lines += [f"{what} ({len(names)}):", *(f"  {name}" for name in names)]
    return lines


def _converted(score: float, most: float, sheet: Sheet) -> str:
    if sheet.scale:
        return sheet.scale[int(min(score / most, 1) * (len(sheet.scale) - 1) + 0.5)]
    return f"{round(score if sheet.maximum in (None, most) else score * sheet.maximum / most, 2):g}"


def _is_to_be_replaced(line: Line, upload: Upload) -> bool:
    """Words such as "Excused" are replaced only for a student who is named."""
    if upload.replace == []:
        entry = upload.sheet.entry(line)
        return bool(re.fullmatch(r"[\d.]+", entry)) or entry in upload.sheet.scale
    return any(
        folded(one) in (line.system_id, folded(line.chosen_id)) for one in upload.replace or []
    )


def _write_feedback(
    master: Master, folder: GradingFolder, rows: list[Row], system: System
) -> list[str]:
    """Write the zip, and return the students who cannot be reached through it."""
    files: dict[str, bytes] = {}
    unsent = []
    for row in rows:
        feedback = feedback_for(master, row, graded_cells(folder, row.file.entry))
        files |= (own := _feedback_file(master, row.student, system, feedback))
        if not own:
            unsent.append(row.student.label)
    if files:
        write_whole(folder.root / "upload" / "feedback.zip", zipped(files))
    else:
        (folder.root / "upload" / "feedback.zip").unlink(missing_ok=True)
    return unsent


def _pair(sheet: Sheet, rows: list[Row]) -> tuple[list[tuple[Line, Row]], list[Row]]:
    """Each line with the one submission that bears its id, and the submissions left over."""
    by_system_id = defaultdict(list)
    by_chosen_id = defaultdict(list)
    for line in sheet.lines:
        by_system_id[line.system_id].append(line)
        by_chosen_id[folded(line.chosen_id)].append(line)
    claims = defaultdict(list)
    for row in rows:
        student = row.student
        lines = []
        if student.lms_id and sheet.system and student.system in (sheet.system, System.NONE):
            lines = by_system_id[student.lms_id]
        elif not (sheet.system and student.system) and student.system != System.CANVAS_ANONYMOUS:
            lines = by_chosen_id[folded(student.lms_id or student.name)]
        for line in lines:
            if student.system is not System.MOODLE or _may_be(line, student):
                claims[id(line)].append(row)
    pairs = [(line, claims[id(line)][0]) for line in sheet.lines if len(claims[id(line)]) == 1]
    placed = {row.student for _, row in pairs}
    return pairs, [row for row in rows if row.student not in placed]


def _may_be(line: Line, student: Student) -> bool:
    """Moodle numbers teams as it does participants, so a name must confirm what the id says."""
    words = [cell for cell in line.cells if re.search(r"[^\W\d]", cell)]
    names = {*words, *map(" ".join, pairwise(words))}
    known = spellings(student.name) | {squashed(student.name + student.lms_id)}  # if marked blind
    return not words or any(squashed(name) in known for name in names)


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
    own = [
        file for file in student.files if file.sender.serial and f"{student.lms_id}_" in file.name
    ]
    latest = max(own, key=lambda file: file.sender.serial, default=None)
    hand_in = next((each.files for each in student.hand_ins if latest in each.files), [])
    name = re.sub(r"[\W\d_]", "", student.name) or "student"
    for file in sorted(hand_in, key=lambda file: bool(file.fault)):
        stem = f"{name}_{student.lms_id}_{file.sender.serial}_feedback"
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
