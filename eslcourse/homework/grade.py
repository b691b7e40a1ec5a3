"""Grade a class: take the files in, run those that need it, and write the results."""

import hashlib
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import astuple, replace
from pathlib import Path

from nbformat import NotebookNode
from nbgrader.utils import is_grade, is_solution
from tqdm import tqdm

from ..files import write_whole
from .intake.histories import assign, take_in
from .intake.repair import read_submission, repair
from .intake.students import File, Result, Student
from .intake.submissions import open_downloads
from .marks.feedback import as_page, gather
from .marks.folder import FORMAT, GradingFolder
from .marks.format_1 import migrate
from .marks.formgrader import for_marker, write_config
from .marks.markbook import MarkBook
from .marks.report import make_rows, summarise, write_grades
from .master.problem_set import Master, grade_id, is_check, read_master
from .master.trial import toothless_checks, try_master
from .notebooks import notebook_bytes
from .platforms.sheet import Sheet
from .platforms.upload import write_upload
from .run.scoring import Limits, score
from .run.status import Status

# A result, its automatic scores, and the notebook for the marker.
_Graded = tuple[Result, dict[str, float | None], bytes]


def grade(
    master_path: Path,
    sources: Sequence[Path],
    out: Path,
    limits: Limits,
    jobs: int,
    assignments: Sequence[tuple[str, str]] = (),
    sheet: Sheet | None = None,
) -> str:
    """Bring the grading folder `out` up to date, and return the summary of the class."""
    master = read_master(master_path)
    folder = GradingFolder(out, master.name)
    if written := [source for source in sources if folder.writes_in(source)]:
        raise ValueError(f"grading would write in {written[0]}; choose another folder for --out")
    with open_downloads(sources, master_path, out) as downloads, folder.opened():
        if folder.state["format"] < FORMAT:
            migrate(folder)
        master, remarks = _edition_in_use(master, folder)
        is_new = folder.state.get("master") != master.digest
        usual_seconds = try_master(master, limits) if is_new else None
        folder.save()
        with closing(MarkBook(folder)) as book:
            if is_new:
                book.set_master(master)
                folder.keep_student_copy(master)
                write_whole(folder.notebook("source"), master.path.read_bytes())
            master = replace(master, earlier=folder.handed_out())
            take_in(folder, master, downloads)
            for file, student in assignments:
                assign(folder, file, student)
            _choose_keys(folder, master, book)
            folder.save(master=master.digest)
            due = [
                (result, student.notebook)
                for student in folder.students
                if student.notebook
                and _is_due(folder, result := folder.result(student.key), student, master, limits)
            ]
            try:
                if due:
                    usual_seconds = usual_seconds or try_master(master, limits)
                    _grade_all(master, folder, book, due, limits, usual_seconds, jobs)
            finally:
                summary = _write_results(master, folder, book, sheet, remarks)
    return summary


def _edition_in_use(master: Master, folder: GradingFolder) -> tuple[Master, list[str]]:
    """A class that has sat an earlier edition of a problem set is graded on that to the end."""
    path = folder.notebook("source")
    was_sat = any(folder.result(student.key).answers for student in folder.students)
    if was_sat and path.exists() and master.supersedes((kept := read_master(path)).solved.cells):
        return kept, [f"This folder holds an earlier edition of {master.name}, graded by {path}."]
    return master, []


def _choose_keys(folder: GradingFolder, master: Master, book: MarkBook) -> None:
    """Use the entry with marks typed on the notebook that counts, or else the one in use."""
    marks = book.marks(master)

    def merit(student: Student, key: str) -> tuple[bool, ...]:
        typed = any(mark.typed is not None for mark in marks[key].values())
        same = student.notebook is not None and folder.result(key).shown == student.notebook.sha256
        return typed and same, typed, same

    for student in folder.students:
        student.keys = sorted(student.keys, key=lambda key: merit(student, key), reverse=True)
        for key in student.keys[1:]:
            folder.feedback(key).unlink(missing_ok=True)
        for key in student.keys[1:] if student.notebook else student.keys:
            folder.notebook("autograded", key).unlink(missing_ok=True)  # out of the formgrader


def _is_due(
    folder: GradingFolder, result: Result, student: Student, master: Master, limits: Limits
) -> bool:
    assert student.notebook
    return (
        (result.sha256, result.master) != (student.notebook.sha256, master.digest)
        or result.status in (Status.PENDING, Status.MISSING, Status.ERROR, Status.REFUSED)
        or (result.status is not Status.GRADED and result.limits != list(astuple(limits)))
        or not folder.notebook("autograded", result.key).exists()
    )


def _grade_all(
    master: Master,
    folder: GradingFolder,
    book: MarkBook,
    due: list[tuple[Result, File]],
    limits: Limits,
    usual_seconds: dict[str, float],
    jobs: int,
) -> None:
    cancelled = threading.Event()

    def grade_one(before: Result, file: File) -> _Graded:
        content = folder.copy_of(file).read_bytes()
        write_whole(folder.notebook("submitted", before.key), content)
        work = repair(master, read_submission(master, content))
        scored = score(master, work, limits, usual_seconds, cancelled)
        result = replace(
            before,
            status=scored.status,
            notes=scored.notes + work.notes,
            unseen=sorted(work.unseen),
            shown=file.sha256,
            answers=_answer_digests(master, work.notebook),
        )
        return result, scored.scores, notebook_bytes(for_marker(master, work.notebook))

    for result, file in due:
        result.sha256, result.master, result.limits = file.sha256, master.digest, [*astuple(limits)]
        result.status, result.notes = Status.PENDING, []
        folder.save_result(result)
    pool = ThreadPoolExecutor(jobs)
    try:
        tasks = {pool.submit(grade_one, result, file): result for result, file in due}
        for task in tqdm(_as_done(list(tasks)), "Grading", len(due), unit="student"):
            before = tasks[task]
            try:
                result, scores, notebook = task.result()
            except Exception as error:  # whatever one file does, the class is graded
                reason = f"grading failed ({type(error).__name__}: {error})"
                folder.save_result(replace(before, status=Status.ERROR, notes=[reason]))
                continue
            changed = {
                name
                for name, digest in result.answers.items()
                if result.shown != before.shown and digest != before.answers.get(name)
            }
            result.too_high = [name for name in result.too_high if name not in changed]
            book.save(result.key, scores, changed)
            write_whole(folder.notebook("autograded", result.key), notebook)
            folder.save_result(result)  # last, so that an interruption before it repeats the file
    finally:
        cancelled.set()
        pool.shutdown(cancel_futures=True)


def _as_done(tasks: list[Future[_Graded]]) -> Iterator[Future[_Graded]]:
    while tasks:  # on Windows, a wait without a timeout is deaf to Ctrl+C
        done = wait(tasks, 0.5, FIRST_COMPLETED).done
        yield from (task for task in tasks if task in done)
        tasks = [task for task in tasks if task not in done]


def _answer_digests(master: Master, notebook: NotebookNode) -> dict[str, str]:
    """For each marked cell, a digest of the work since the marked cell before it."""
    digests, work = {}, hashlib.sha256()
    for cell in notebook.cells:
        if not is_check(cell) and (is_solution(cell) or cell.id.startswith("extra-")):
            work.update(f"{cell.source}{cell.get('attachments', '')}".encode(errors="replace"))
        if is_grade(cell):
            digests[grade_id(cell)], work = work.hexdigest()[:16], hashlib.sha256()
    # A task has no answer cell of its own, so any change may concern it.
    whole = hashlib.sha256("".join(digests.values()).encode() + work.digest()).hexdigest()[:16]
    return dict.fromkeys(master.points, whole) | digests


def _write_results(
    master: Master, folder: GradingFolder, book: MarkBook, sheet: Sheet | None, remarks: list[str]
) -> str:
    book.flag_too_high(master)
    rows, comments = make_rows(master, folder, book.marks(master)), book.comments()
    write_grades(folder, master, rows)
    write_config(folder.root)
    for row in tqdm(rows, "Feedback", unit="page", delay=2):
        feedback = gather(master, folder, row, comments[row.student.key])
        write_whole(folder.feedback(row.student.key), as_page(master, feedback))
    lines = remarks + summarise(master, rows)
    lines += [f"Warning: {doubt}." for doubt in toothless_checks(master)]
    if sheet:
        lines += ["", *write_upload(master, folder, rows, comments, sheet)]
    elif (folder.root / "upload").exists():
        lines += ["", "The folder upload is from an earlier run; add --gradebook to renew it."]
    summary = "".join("".join(c if c.isprintable() else "?" for c in line) + "\n" for line in lines)
    write_whole(folder.root / "summary.txt", summary.encode(errors="replace"))
    return summary
