"""Let the instructor say whose a file is, and find the files about which they should."""

import re
from collections import defaultdict
from pathlib import PurePath

from ..marks.folder import GradingFolder
from .owners import spellings, squashed
from .students import ASSIGNED, File, HandIn, Student, find_student

_COPY_SUFFIX = re.compile(r"( ?\(\d+\)|-Copy\d+| - Copy| copy)$")


def assign(folder: GradingFolder, name: str, whose: str, is_new: bool, given: list[File]) -> None:
    """Make the latest file of this name the one that counts for a student.

    The file takes its own marks along, and leaves the student's other marks where they are. So
    assigning it again, to someone else, undoes everything. `given` are this command's files.
    """
    holder, file = _find_file(folder.present, name, given)
    if file.fault and not file.is_attachment:
        raise ValueError(f"{name} cannot be graded: {file.fault}")
    assigned = [each for each in holder.hand_ins if each.source == ASSIGNED]
    is_assigned = any(file in each.files for each in assigned)
    if is_new:
        target = holder if is_assigned and holder.name == whose else folder.add_student(whose)
    else:
        target = _find_target(folder, holder, file, whose)
    chosen = [each.notebooks[-1] for each in assigned if each.notebooks]
    if target is holder and is_assigned and (file.is_attachment or file == chosen[-1]):
        return  # the same command again must not undo a hand-in that has come since

    leaving = _belonging_with(file, holder)
    if target is not holder and not file.is_attachment:
        _take_marks_along(folder, holder, file, leaving)
    arriving = []
    for hand_in in holder.hand_ins:
        arriving.append(HandIn(ASSIGNED, [each for each in hand_in.files if each in leaving]))
        hand_in.files = [each for each in hand_in.files if each not in leaving]
    holder.hand_ins = [each for each in holder.hand_ins if each.files]
    arriving.sort(key=lambda each: file in each.files)
    target.hand_ins += [each for each in arriving if each.files]


def _find_file(students: list[Student], name: str, given: list[File]) -> tuple[Student, File]:
    text = PurePath(name).as_posix()
    found = [
        (student, file)
        for student in students
        for file in student.files
        if text in (file.name, file.path) or file.path.endswith(f"/{text}")
    ]
    present = {(file.path, file.sha256) for file in given}
    found = [pair for pair in found if pair[1].name == text] or found
    found = [pair for pair in found if (pair[1].path, pair[1].sha256) in present] or found
    if not found:
        raise ValueError(f"{name} was handed in by nobody; give it as in grades.csv")
    if len({student.key for student, _ in found}) > 1:
        paths = ", ".join(dict.fromkeys(file.path for _, file in found))
        raise ValueError(f"{name} could be several files; give one of {paths}")
    return found[-1]


def _find_target(folder: GradingFolder, holder: Student, file: File, whose: str) -> Student:
    # A student whom the learning system has named is still known when their only file has left.
    known = [student for student in folder.students if student.files or student.system]
    if not holder.lms_id:  # the file's own name means its holder only if it can mean nobody else
        known.remove(holder)
        is_settled = any(each.source == ASSIGNED for each in holder.hand_ins)
        is_unique = all(each.name.casefold() != whose.casefold() != each.lms_id for each in known)
        if holder.name.casefold() == whose.casefold() and (is_settled or is_unique):
            return holder
    if whose.isdecimal() and all(whose not in (each.lms_id, each.name) for each in known):
        return folder.add_student(file.owner, whose)  # they have handed in nothing else
    try:
        return find_student(known, whose)
    except ValueError as error:
        raise ValueError(f"{error} For someone new, use --new-student in its place") from None


def _belonging_with(file: File, holder: Student) -> list[File]:
    """The file, its earlier versions, and the attachments that were known by it alone."""
    together = [each for each in holder.files if each.entry == file.entry]
    versions = [each for each in together if each.path == file.path]
    has_no_id = bool(file.entry) or not holder.lms_id
    is_only_notebook = all(each.fault or each in versions for each in together)
    return together if has_no_id and is_only_notebook and not file.fault else versions


def _take_marks_along(
    folder: GradingFolder, holder: Student, file: File, leaving: list[File]
) -> None:
    entry = file.entry
    if not entry and folder.result(holder.own_entry).sha256 in {each.sha256 for each in leaving}:
        entry = holder.own_entry
    entry = entry or folder.new_key(file.owner)
    for each in leaving:
        each.entry = each.entry or entry
    if entry == holder.own_entry:
        holder.own_entry = folder.new_key(holder.label)


def namesakes(students: list[Student]) -> list[tuple[Student, Student]]:
    """Each student who is known only by a file's name, with anyone whom that name may mean."""
    by_name: dict[str, dict[str, Student]] = defaultdict(dict)
    strays = []
    for student in students:
        if student.lms_id or any(each.source == ASSIGNED for each in student.hand_ins):
            for name in (student.name, student.lms_id, *(file.owner for file in student.files)):
                by_name[squashed(name)][student.key] = student
        else:
            strays.append(student)
    pairs = []
    for stray in strays:
        name = _COPY_SUFFIX.sub("", stray.name)
        ways = sorted({squashed(name), *spellings(stray.name)} - {""})
        others = {key: other for way in ways for key, other in by_name[way].items()}
        pairs += [(stray, other) for other in others.values()]
        if not others:
            by_name[squashed(name)][stray.key] = stray
    return pairs
