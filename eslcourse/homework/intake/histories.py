"""Give each new file to a student, and put it in its place among their hand-ins."""

import hashlib
from collections import defaultdict
from pathlib import Path

from ...files import write_whole
from ..master.problem_set import Master
from .repair import read_submission
from .senders import Sender, System
from .students import ASSIGNED, File, HandIn, Roster, Student
from .submissions import Download, Submission


def take_in(roster: Roster, master: Master, downloads: list[Download]) -> list[File]:
    """Keep a copy of each file, and return them all. Later downloads count as newer."""
    arrivals = [[_keep(roster, one.source, each) for each in one.files] for one in downloads]
    given = [file for files in arrivals for file in files]
    _judge(roster, master, [file for student in roster.students for file in student.files] + given)
    assigned = [file for student in roster.students for file in student.assigned]
    settled = {_here(file) for file in assigned} | {_anywhere(file) for file in assigned}
    for download, files in zip(downloads, arrivals, strict=True):
        files = [file for file in files if settled.isdisjoint([_here(file), _anywhere(file)])]
        hand_ins = defaultdict(list)
        for student, file in _by_id(roster, files) + _by_path(roster, files):
            # Only Blackboard's download holds a student's earlier attempts too.
            attempt = file.sender.serial if student.system is System.BLACKBOARD else 0
            hand_ins[student, attempt].append(file)
        for (student, _), own in hand_ins.items():
            entry = _entry_of_earlier_files(student, own) or roster.new_entry(student.page)
            for file in own:
                file.entry = entry
            _add(student, HandIn(download.source, own))
    return given


def _keep(roster: Roster, source: str, submission: Submission) -> File:
    file = File(submission.file, full_path(source, submission.file), submission.sender)
    try:
        content = submission.read()
    except ValueError as error:
        file.fault = str(error)
        return file
    file.sha256 = hashlib.sha256(content).hexdigest()
    if not (roster.root / file.copy).exists():
        write_whole(roster.root / file.copy, content)
    return file


def full_path(source: str, name: str) -> str:
    """A source that is a single file already ends in the file's name."""
    is_single = Path(source).name == name.partition("/")[0] and Path(source).suffix
    return f"{(Path(source).parent if is_single else Path(source)).as_posix()}/{name}"


def _judge(roster: Roster, master: Master, files: list[File]) -> None:
    """Find which files are notebooks of this homework, and how much work each holds."""
    verdicts: dict[str, tuple[str, int]] = {}
    for file in (file for file in files if (roster.root / file.copy).exists()):
        if file.sha256 not in verdicts:
            try:
                cells = read_submission(master, (roster.root / file.copy).read_bytes()).cells
                verdicts[file.sha256] = "", sum(not master.wrote(cell.source) for cell in cells)
            except ValueError as error:
                verdicts[file.sha256] = str(error), 0
        file.fault, file.work = verdicts[file.sha256]


def _here(file: File) -> tuple[str, ...]:
    """What this very file is known by, while it stays where it was found."""
    return file.sha256, file.path


def _anywhere(file: File) -> tuple[str, ...]:
    """What it is known by after its folder or zip has been moved."""
    return file.sha256, file.basename, file.sender.label


def _by_id(roster: Roster, files: list[File]) -> list[tuple[Student, File]]:
    in_download = {file.sender.label for file in files}

    def is_sender(student: Student, sender: Sender) -> bool:
        same_id = student.lms_id == sender.lms_id and student.system in (sender.system, System.NONE)
        # A name may change between downloads. Within one, a team may share an id with a student.
        return same_id and (student.name == sender.name or student.label not in in_download)

    placed = []
    for file in sorted(files, key=lambda file: file.sender.serial):
        if (sender := file.sender).lms_id:
            known = (student for student in roster.students if is_sender(student, sender))
            student = next(known, None) or roster.add_student(sender.name, sender.lms_id)
            student.name = sender.name
            student.system = sender.system
            placed.append((student, file))
    return placed


def _by_path(roster: Roster, files: list[File]) -> list[tuple[Student, File]]:
    """A file with no id joins the one whose path it has, or those beside it from its sender."""
    at_path: dict[str, Student] = {}
    seen: dict[tuple[str, ...], Student] = {}
    for student in roster.students:
        for hand_in in (each for each in student.hand_ins if each.source != ASSIGNED):
            at_path |= {file.path: student for file in hand_in.files}
            seen |= {_anywhere(file): student for file in hand_in.files}
    files = [file for file in files if not file.sender.lms_id]
    beside = {file.sender: at_path[file.path] for file in files if file.path in at_path}
    placed = []
    for file in files:
        holder = at_path.get(file.path) or seen.get(_anywhere(file)) or beside.get(file.sender)
        if holder is None:
            holder = roster.add_student(file.sender.name)
            beside[file.sender] = holder
        placed.append((holder, file))
    return placed


def _entry_of_earlier_files(student: Student, new: list[File]) -> str:
    """So that a new notebook meets the marks that were typed on the one which it replaces."""
    earlier = [
        old
        for old in student.files
        if any(old.path == file.path or old.sender.is_same(file.sender) for file in new)
    ]
    notebooks = [old for old in earlier if not old.fault]
    return (notebooks or earlier)[-1].entry if earlier else ""


def _add(student: Student, hand_in: HandIn) -> None:
    """Put the hand-in into the student's history, of which the last with a notebook counts."""
    history = student.hand_ins
    if _comes_from_where_the_counting_one_did(student, hand_in):
        # Whatever is in that place now counts, even an earlier file that has been put back.
        before = [each for each in history if each.source == hand_in.source][-1]
        if _versions(before.files) != _versions(hand_in.files):
            history.append(hand_in)
        return
    # From anywhere else, only a new file has any effect, so an old zip can safely be given again.
    seen = _versions(student.files)
    new = HandIn(hand_in.source, [file for file in hand_in.files if file.version not in seen])
    if new.files:
        history.insert(_place_in_time(history, new), hand_in if new.notebooks else new)


def _comes_from_where_the_counting_one_did(student: Student, hand_in: HandIn) -> bool:
    if student.counting is None or student.system is System.BLACKBOARD:
        return False  # one download from Blackboard holds several hand-ins of a student
    return student.counting.source == hand_in.source


def _place_in_time(history: list[HandIn], new: HandIn) -> int:
    """Last, unless the learning system's numbers show that some known hand-in is later."""
    for place, known in enumerate(history):
        if new.serial and known.serial > new.serial:
            return place
    return len(history)


def _versions(files: list[File]) -> set[tuple[str, str]]:
    return {file.version for file in files}
