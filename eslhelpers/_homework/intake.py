"""Give each submitted file a record, the same one as in earlier runs so that it keeps its marks."""

import hashlib
from collections import defaultdict

from .folder import GradingFolder, Record
from .notebooks import safe_name, write_whole
from .submissions import Submission


def take_in(folder: GradingFolder, submissions: list[Submission]) -> set[str]:
    """Copy new and changed files into the folder. Return the keys of all the files given."""
    earlier: dict[tuple[str, str], list[Record]] = defaultdict(list)
    for record in folder.records():
        earlier[record.owner].append(record)
    keys = {record.key for records in earlier.values() for record in records}
    by_owner: dict[tuple[str, str], list[Submission]] = defaultdict(list)
    for submission in submissions:
        by_owner[submission.student.casefold(), submission.lms_id].append(submission)

    present = set()
    for owner, files in by_owner.items():
        spare = earlier[owner]
        matches = [_claim(spare, file, same_name=True) for file in files]
        for file, match in zip(files, matches, strict=True):
            claimed = match or _claim(spare, file, same_name=False)
            record = claimed or _new_record(file, keys)
            if _is_notebook(file.file):
                for old in (old for old in spare if not old.withdrawn and all(matches)):
                    _withdraw(folder, old, record)
            _update(folder, record, file)
            present.add(record.key)
    return present


def _is_notebook(name: str) -> bool:
    return name.lower().endswith(".ipynb")


def _claim(spare: list[Record], file: Submission, same_name: bool) -> Record | None:
    """Take the record of this file, or else of a notebook that it is a new version of."""
    for record in sorted(spare, key=lambda record: (record.withdrawn, not record.was_run)):
        successor = _is_notebook(file.file) and _is_notebook(record.file)
        if record.file == file.file if same_name else successor:
            spare.remove(record)
            return record
    return None


def _new_record(file: Submission, keys: set[str]) -> Record:
    stem = safe_name(f"{file.student} {file.lms_id}").lower()
    key, count = stem, 1
    while key in keys:
        count += 1
        key = f"{stem}-{count}"
    keys.add(key)
    return Record(key, file.student, file.lms_id, file.file)


def _withdraw(folder: GradingFolder, old: Record, successor: Record) -> None:
    old.withdrawn = True
    successor.replaces.append(old.file)
    folder.save(old)
    folder.notebook("autograded", old.key).unlink(missing_ok=True)
    folder.feedback(old.key).unlink(missing_ok=True)


def _update(folder: GradingFolder, record: Record, file: Submission) -> None:
    try:
        content = file.read()
    except ValueError as error:
        record.sha256, record.status, record.notes = "", "refused", [str(error)]
        folder.notebook("autograded", record.key).unlink(missing_ok=True)
    else:
        digest = hashlib.sha256(content).hexdigest()
        if digest != record.sha256 or record.withdrawn:
            write_whole(folder.notebook("submitted", record.key), content)
            record.sha256, record.status, record.notes = digest, "pending", []
    if record.file.rpartition("/")[2] != file.file.rpartition("/")[2]:
        record.replaces.append(record.file)
    record.file, record.withdrawn = file.file, False
    folder.save(record)
