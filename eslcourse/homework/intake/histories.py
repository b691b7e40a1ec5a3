"""Add each download to its students' histories, and let the instructor say whose a file is."""

import hashlib
from collections import defaultdict
from dataclasses import replace

from ...files import write_whole
from ..marks.folder import GradingFolder
from ..master.problem_set import Master
from .owners import Owner, System
from .repair import read_submission
from .students import ASSIGNED, UNKNOWN, File, HandIn, Student, new_key
from .submissions import Download, Submission


def take_in(folder: GradingFolder, master: Master, downloads: list[Download]) -> None:
    """Keep a copy of each file, and note which can be graded. Later downloads count as newer."""
    arrivals = [
        (download.source, [(each.owner, _keep(folder, each)) for each in download.files])
        for download in downloads
    ]
    known = [file for student in folder.students for file in student.files]
    _judge(folder, master, known + [file for _, files in arrivals for _, file in files])
    for source, files in arrivals:
        owners = {(owner.name, owner.lms_id) for owner, _ in files}
        hand_ins = defaultdict(list)
        for owner, file in sorted(files, key=lambda pair: pair[0].serial):
            student = _holder(folder.students, source, file) if not owner.lms_id else None
            if student is None:
                student = _student(folder.students, owner, file, owners)
            # Only Blackboard's download holds a student's earlier attempts too.
            attempt = owner.serial if owner.system is System.BLACKBOARD else 0
            hand_ins[student.key, attempt].append(file)
        by_key = {student.key: student for student in folder.students}
        for (key, _), own in hand_ins.items():
            _add(by_key[key], HandIn(source, own))


def _keep(folder: GradingFolder, submission: Submission) -> File:
    try:
        content = submission.read()
    except ValueError as error:
        return File(submission.file, "", submission.owner.serial, str(error))
    file = File(submission.file, hashlib.sha256(content).hexdigest(), submission.owner.serial)
    if not folder.copy_of(file).exists():
        write_whole(folder.copy_of(file), content)
    return file


def _judge(folder: GradingFolder, master: Master, files: list[File]) -> None:
    verdicts: dict[str, tuple[str, int]] = {}
    for file in (file for file in files if folder.copy_of(file).exists()):
        if file.sha256 not in verdicts:
            try:
                cells = read_submission(master, folder.copy_of(file).read_bytes()).cells
                verdicts[file.sha256] = "", sum(not master.wrote(cell.source) for cell in cells)
            except ValueError as error:
                verdicts[file.sha256] = str(error), 0
        file.fault, file.work = verdicts[file.sha256]


def _holder(students: list[Student], source: str, file: File) -> Student | None:
    """Who has this very file already, whatever its name now seems to say."""
    holders = (
        student
        for student in students
        for hand_in in student.hand_ins
        for known in hand_in.files
        if (known.name, known.sha256) == (file.name, file.sha256)
        and (hand_in.source == source or (hand_in.source == ASSIGNED and known.work))
    )
    return next(holders, None)


def _student(
    students: list[Student], owner: Owner, file: File, others: set[tuple[str, str]]
) -> Student:
    name = owner.name or UNKNOWN + file.sha256[:6]
    for student in students:
        if student.lms_id != owner.lms_id or student.system not in (owner.system, System.NONE):
            continue
        # A name may change between downloads. Within one, a team may share an id with a student.
        renamed = owner.lms_id and (student.name, student.lms_id) not in others
        if renamed or student.name.casefold() == name.casefold():
            if renamed:
                student.name, student.system = name, owner.system
            return student
    key = new_key(f"{name} {owner.lms_id}", students)
    students.append(Student(name, owner.system, owner.lms_id, [key]))
    return students[-1]


def _add(student: Student, hand_in: HandIn) -> None:
    """A file that was seen before never displaces a later one from somewhere else."""
    history, counting = student.hand_ins, student.counting
    seen = {file.version for file in student.files}
    fresh = HandIn(hand_in.source, [file for file in hand_in.files if file.version not in seen])
    if counting and counting.source == hand_in.source and student.system is not System.BLACKBOARD:
        before = next(each for each in reversed(history) if each.source == hand_in.source)
        if {file.version for file in before.files} != {file.version for file in hand_in.files}:
            history.append(hand_in)
    elif fresh.files:
        later = (i for i, each in enumerate(history) if each.serial > fresh.serial > 0)
        history.insert(next(later, len(history)), hand_in if fresh.notebooks else fresh)


def assign(folder: GradingFolder, name: str, whose: str) -> None:
    """Make the latest file of this name the one that counts for a student, given by id or name."""
    students = folder.students

    def is_it(file: File) -> bool:
        return name == file.name or file.name.endswith(f"/{name}") or name.endswith(f"/{file.name}")

    holders = [student for student in students if any(map(is_it, student.files))]
    named = [s for s in students if s.lms_id == whose] or [
        s for s in students if s.name.casefold() == whose.casefold()
    ]
    named = [student for student in named if student not in holders or student.lms_id] or named
    holders = [student for student in holders if student not in named] or holders
    if len(holders) != 1:
        found = ", ".join(student.label for student in holders) or "nobody"
        raise ValueError(f"--assign: {name} was handed in by {found}; give it as in grades.csv")
    if len(named) > 1:
        found = ", ".join(student.label for student in named)
        raise ValueError(f"--assign: {whose} could be {found}; give the id")
    (holder,) = holders
    files = list(filter(is_it, holder.files))
    if files[-1].fault:
        raise ValueError(f"--assign: {name} cannot be graded: {files[-1].fault}")
    if not named:
        person, lms_id = (holder.name, whose) if whose.isdecimal() else (whose, "")
        named = [Student(person, System.NONE, lms_id, [new_key(f"{person} {lms_id}", students)])]
        students += named
    (target,) = named
    chosen = [file for each in target.hand_ins if each.source == ASSIGNED for file in each.files]
    if holder is not target:
        _move(folder, holder, target, files)
    elif chosen and chosen[-1].version == files[-1].version:
        return  # the same command again must not undo a hand-in that has come since
    target.hand_ins.append(HandIn(ASSIGNED, [replace(files[-1], serial=0)]))


def _move(folder: GradingFolder, holder: Student, target: Student, files: list[File]) -> None:
    for hand_in in holder.hand_ins:
        if moved := [file for file in hand_in.files if file in files]:
            target.hand_ins.append(HandIn(hand_in.source, moved))
            hand_in.files = [file for file in hand_in.files if file not in files]
    holder.hand_ins = [hand_in for hand_in in holder.hand_ins if hand_in.files]
    digests = {file.sha256 for file in files}
    keys = [k for k in holder.keys if not holder.hand_ins or folder.result(k).sha256 in digests]
    target.keys += keys
    holder.keys = [key for key in holder.keys if key not in keys]
    holder.keys = holder.keys or [new_key(holder.label, folder.students)]
    if not holder.hand_ins:
        folder.students.remove(holder)
