"""Bring up to date a grading folder of format 1, which had a record for each file."""

from collections import defaultdict
from pathlib import PureWindowsPath
from typing import Any

import nbformat

from ...files import write_whole
from ..intake.owners import Owner, find_owners
from ..intake.students import File, HandIn, Result, Student
from ..master.problem_set import read_master
from ..notebooks import notebook_bytes
from ..run.status import Status
from .folder import FORMAT, GradingFolder, read_json
from .formgrader import for_marker

_Record = dict[str, Any]


def migrate(folder: GradingFolder) -> None:
    """No mark is touched, and an interruption leaves a folder that is migrated afresh."""
    records = [read_json(path) for path in sorted((folder.root / "records").glob("*.json"))]
    by_student = defaultdict(list)
    for record, owner in _with_owners(records, folder.homework):
        by_student[owner.name.casefold(), owner.lms_id].append((record, owner))
    folder.students = [_student(folder, owned) for owned in by_student.values()]
    if folder.notebook("source").exists():
        master = read_master(folder.notebook("source"))
        folder.keep_student_copy(master)
        for path in (folder.notebook("autograded", record["key"]) for record in records):
            if path.exists():
                graded = nbformat.v4.reads(path.read_text(encoding="utf-8"))
                write_whole(path, notebook_bytes(for_marker(master, graded)))
    folder.save(format=FORMAT)


def _with_owners(records: list[_Record], homework: str) -> list[tuple[_Record, Owner]]:
    """Format 1 judged each name alone, and so saw ids that were none and missed others."""
    by_source = defaultdict(list)
    for record in records:
        by_source[record.get("source", "")].append(record)
    owned = []
    for source, group in by_source.items():
        label = PureWindowsPath(source).stem  # it splits at either kind of slash
        owners = find_owners([record["file"] for record in group], label, homework, lambda _: b"")
        for record, owner in zip(group, owners, strict=True):
            is_corrected = owner.name and (owner.lms_id or record["lms_id"])
            owned.append((record, owner if is_corrected else Owner(record["student"])))
    return owned


def _student(folder: GradingFolder, owned: list[tuple[_Record, Owner]]) -> Student:
    owned.sort(key=lambda pair: (pair[0]["withdrawn"], not Status(pair[0]["status"]).was_run))
    owner = owned[0][1]
    student = Student(owner.name, owner.system, owner.lms_id, [r["key"] for r, _ in owned])
    current, sources = [], set()
    for record, owner in owned:
        for sha256, _, name in (version.partition(" ") for version in record.get("earlier", [])):
            student.hand_ins.append(HandIn("", [File(name, sha256, fault="no copy was kept")]))
        file = File(record["file"], record["sha256"], owner.serial, "; ".join(record["notes"]))
        if file.sha256:
            write_whole(
                folder.copy_of(file), folder.notebook("submitted", record["key"]).read_bytes()
            )
        if record["withdrawn"]:
            student.hand_ins.append(HandIn("", [file]))
        else:
            current.append(file)
            sources.add(record.get("source", ""))
        status = Status(record["status"])
        kept = {name: record[name] for name in ("key", "sha256", "master", "limits", "answers")}
        shown = file.sha256 if status.was_run else ""
        folder.save_result(Result(status=status, notes=record["notes"], shown=shown, **kept))
    if current:
        student.hand_ins.append(HandIn(sources.pop() if len(sources) == 1 else "", current))
    return student
