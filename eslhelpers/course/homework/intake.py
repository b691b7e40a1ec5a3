"""Give each submitted file a record, the same one as in earlier runs so that it keeps its marks."""

import hashlib
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from .folder import GradingFolder, Record
from .notebooks import safe_name, write_whole
from .submissions import Submission


@dataclass
class _Arrival:
    file: Submission
    sha256: str  # "" if the file cannot be read
    record: Record | None = None


def take_in(folder: GradingFolder, submissions: list[Submission]) -> set[str]:
    """Copy new and changed files into the folder. Return the keys of all the files given."""
    earlier: dict[tuple[str, str], list[Record]] = defaultdict(list)
    for record in folder.records():
        earlier[record.owner].append(record)
    keys = {record.key for records in earlier.values() for record in records}
    sources = {submission.source for submission in submissions}
    by_owner: dict[tuple[str, str], list[_Arrival]] = defaultdict(list)
    for file in submissions:
        by_owner[file.student.casefold(), file.lms_id].append(_Arrival(file, _digest(file)))

    present = set()
    for owner, arrivals in by_owner.items():
        spare = earlier[owner]
        arrivals = [arrival for arrival in arrivals if not _is_outdated(arrival, spare)]
        for rule in (_is_unchanged, _has_same_name, _is_new_version):
            for arrival in arrivals:
                arrival.record = arrival.record or _claim(spare, arrival, rule)
        for arrival in arrivals:
            record = arrival.record or _new_record(arrival.file, keys)
            # Only a file that is missing from where it used to be has been taken away.
            gone = [old for old in spare if old.source in sources or old.source == record.source]
            if _is_notebook(arrival.file.file):
                for old in (old for old in gone if not old.withdrawn):
                    _withdraw(folder, old, record)
            _update(folder, record, arrival)
            present.add(record.key)
    return present


def _digest(file: Submission) -> str:
    try:
        return hashlib.sha256(file.read()).hexdigest()
    except ValueError:
        return ""


def _is_notebook(name: str) -> bool:
    return name.lower().endswith(".ipynb")


def _version(file: str, sha256: str) -> str:
    return f"{sha256} {file.rpartition('/')[2]}"


def _is_outdated(arrival: _Arrival, records: list[Record]) -> bool:
    """Whether a later file from elsewhere has replaced it, as when the first zip is given again."""
    version = _version(arrival.file.file, arrival.sha256)
    return any(
        version in record.earlier and record.source != arrival.file.source
        for record in records
        if not record.withdrawn
    )


def _is_unchanged(record: Record, arrival: _Arrival) -> bool:
    return record.sha256 == arrival.sha256 != ""


def _has_same_name(record: Record, arrival: _Arrival) -> bool:
    return record.file == arrival.file.file


def _is_new_version(record: Record, arrival: _Arrival) -> bool:
    return _is_notebook(record.file) and _is_notebook(arrival.file.file)


def _claim(
    spare: list[Record], arrival: _Arrival, rule: Callable[[Record, _Arrival], bool]
) -> Record | None:
    def distance(record: Record) -> tuple[bool, ...]:
        elsewhere = record.source != arrival.file.source
        return not _has_same_name(record, arrival), elsewhere, record.withdrawn, not record.was_run

    record = min((old for old in spare if rule(old, arrival)), key=distance, default=None)
    if record is not None:
        spare.remove(record)
    return record


def _new_record(file: Submission, keys: set[str]) -> Record:
    stem = safe_name(f"{file.student} {file.lms_id}").lower()
    key, count = stem, 1
    while key in keys:
        count += 1
        key = f"{stem}-{count}"
    keys.add(key)
    return Record(key, file.student, file.lms_id, file.file, source=file.source)


def _withdraw(folder: GradingFolder, old: Record, successor: Record) -> None:
    old.withdrawn = True
    successor.replaces.append(old.file)
    successor.earlier.append(_version(old.file, old.sha256))
    folder.save(old)
    folder.notebook("autograded", old.key).unlink(missing_ok=True)
    folder.feedback(old.key).unlink(missing_ok=True)


def _update(folder: GradingFolder, record: Record, arrival: _Arrival) -> None:
    file = arrival.file
    if arrival.record and record.sha256 != arrival.sha256:
        record.replaces.append("an earlier version" if record.file == file.file else record.file)
        record.earlier.append(_version(record.file, record.sha256))
    if not arrival.sha256 or arrival.sha256 != record.sha256 or record.withdrawn:
        try:
            write_whole(folder.notebook("submitted", record.key), file.read())
            record.status, record.notes = "pending", []
        except ValueError as error:
            record.status, record.notes = "refused", [str(error)]
            folder.notebook("autograded", record.key).unlink(missing_ok=True)
    record.file, record.source, record.sha256 = file.file, file.source, arrival.sha256
    record.withdrawn = False
    folder.save(record)
