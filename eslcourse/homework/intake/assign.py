"""Let the instructor say whose a file is, and find the files about which they should."""

import unicodedata
from collections import defaultdict
from pathlib import PurePath

from ..notebooks import folded
from .senders import COPY_SUFFIX, spellings, squashed
from .students import ASSIGNED, File, HandIn, Roster, Student, find_student


def assign(roster: Roster, name: str, whose: str, is_new: bool, given: list[File]) -> None:
    """Make the latest file of this name the one that counts for a student.

    The file takes its own marks along, and leaves the student's other marks where they are. So
    assigning it again, to someone else, undoes everything. `given` are this command's files.
    """
    holder, file = _find_file(roster.students, name, given)
    if file.fault and not file.is_attachment:
        raise ValueError(f"{name} cannot be graded: {file.fault}")
    is_assigned = file in holder.assigned
    if is_new:
        target = holder if is_assigned and holder.name == whose else roster.add_student(whose)
    else:
        target = _find_target(roster, holder, file, whose)
    chosen = [each for each in holder.assigned if not each.fault]
    if target is holder and is_assigned and (file.is_attachment or file == chosen[-1]):
        return  # the same command again must not undo a hand-in that has come since

    leaving = _belonging_with(file, holder)
    if target is not holder:
        _part_entries(roster, leaving, [each for each in holder.files if each not in leaving])
    arriving = []
    for hand_in in holder.hand_ins:
        arriving.append(HandIn(ASSIGNED, [each for each in hand_in.files if each in leaving]))
        hand_in.files = [each for each in hand_in.files if each not in leaving]
    holder.hand_ins = [each for each in holder.hand_ins if each.files]
    arriving.sort(key=lambda each: file in each.files)
    target.hand_ins += [each for each in arriving if each.files]


def _find_file(students: list[Student], name: str, given: list[File]) -> tuple[Student, File]:
    text = unicodedata.normalize("NFC", PurePath(name).as_posix())
    found = [
        (student, file)
        for student in students
        for file in student.files
        if unicodedata.normalize("NFC", f"/{file.path}").endswith(f"/{text}")
    ]
    present = {(file.path, file.sha256) for file in given}
    found = [pair for pair in found if pair[1].name == text] or found
    found = [pair for pair in found if (pair[1].path, pair[1].sha256) in present] or found
    if not found:
        raise ValueError(f"{name} was handed in by nobody; give it as in grades.csv")
    if len({student for student, _ in found}) > 1:
        paths = ", ".join(dict.fromkeys(file.path for _, file in found))
        raise ValueError(f"{name} could be several files; give one of {paths}")
    return found[-1]


def _find_target(roster: Roster, holder: Student, file: File, whose: str) -> Student:
    # A student whom the learning system has named is still known when their only file has left.
    known = [student for student in roster.students if student.files or student.system]
    if not holder.lms_id:  # the file's own name means its holder only if it can mean nobody else
        known.remove(holder)
        is_unique = all(folded(each.name) != folded(whose) != each.lms_id for each in known)
        if folded(holder.name) == folded(whose) and (holder.assigned or is_unique):
            return holder
    if whose.isdecimal() and all(whose not in (each.lms_id, each.name) for each in known):
        return roster.add_student(file.sender.label, whose)  # they have handed in nothing else
    try:
        return find_student(known, whose)
    except ValueError as error:
        raise ValueError(f"{error} For someone new, use --new-student in its place") from None


def _belonging_with(file: File, holder: Student) -> list[File]:
    """The file, its earlier versions, and the attachments that were known by it alone."""
    is_senders_row = not holder.lms_id and holder.name == file.sender.name
    together = [
        each
        for each in holder.files
        if each.entry == file.entry or (is_senders_row and each.is_attachment)
    ]
    versions = [each for each in together if each.path == file.path]
    is_only_notebook = all(each.fault or each in versions for each in together)
    return together if is_only_notebook and not (file.fault or file.sender.lms_id) else versions


def _part_entries(roster: Roster, leaving: list[File], staying: list[File]) -> None:
    """Two students never share an entry. It goes with the file that was graded under it."""
    for entry in {file.entry for file in leaving} & {file.entry for file in staying}:
        was_graded = roster.graded.get(entry) in {file.sha256 for file in leaving}
        unmarked = [file for file in (staying if was_graded else leaving) if file.entry == entry]
        fresh = roster.new_entry(unmarked[0].sender.label)
        for file in unmarked:
            file.entry = fresh


def namesakes(students: list[Student]) -> list[tuple[Student, Student]]:
    """Each student who is known only by a file's name, with anyone whom that name may mean."""
    known = [student for student in students if student.lms_id or student.assigned]
    by_name: dict[str, list[Student]] = defaultdict(list)
    for student in known:
        for name in (student.name, student.lms_id, *(file.sender.label for file in student.files)):
            by_name[squashed(name)].append(student)
    called = {squashed(student.name): student for student in students}
    pairs = []
    for stray in (student for student in students if student not in known):
        name = squashed(COPY_SUFFIX.sub("", stray.name))
        ways = sorted({name, *spellings(stray.name)} - {""})
        others = [other for way in ways for other in by_name[way]]
        if not others:
            by_name[name].append(stray)
        # In `Di Ko/solution.ipynb`, it may be the folder that bears the name.
        folder = PurePath(stray.files[-1].path).parent.name.removesuffix(".zip")
        if squashed(folder) != name:
            others += [called[way] for way in sorted(spellings(folder) & called.keys() - {""})]
        pairs += [(stray, other) for other in dict.fromkeys(others) if other is not stray]
    return pairs
