"""Grade a class: take the files in, run those that need it, and write the results."""

import copy
import hashlib
import math
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import astuple, replace
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.utils import is_grade, is_solution
from tqdm import tqdm

from .feedback import feedback_page
from .folder import GradingFolder, Record
from .gradebook import Gradebook
from .intake import take_in
from .marker import for_marker
from .marking import Limits, mark
from .master import Master, grade_id, is_check, read_master
from .notebooks import notebook_bytes, parse_notebook, write_whole
from .repair import repair
from .report import make_rows, summarise, write_grades
from .submissions import open_submissions

# A record, its automatic scores, and the marked cells whose work has changed.
_Graded = tuple[Record, dict[str, float | None], set[str]]


def grade(master_path: Path, sources: Sequence[Path], out: Path, limits: Limits, jobs: int) -> str:
    """Bring the grading folder `out` up to date, and return the summary of the class."""
    master = read_master(master_path)
    folder = GradingFolder(out, master.name)
    if written := [source for source in sources if folder.writes_in(source)]:
        raise ValueError(f"grading would write in {written[0]}; choose another folder for --out")
    with open_submissions(sources, master_path, out) as submissions:
        usual_seconds = None
        if folder.state.get("master") != master.digest:
            usual_seconds = _try_master(master, limits)
        folder.save_state()
        with closing(Gradebook(folder)) as gradebook:
            if usual_seconds is not None:
                gradebook.set_master(master)
                write_whole(folder.notebook("source"), master_path.read_bytes())
                folder.save_state(master=master.digest)
            present = take_in(folder, submissions)
            records = [record for record in folder.records() if not record.withdrawn]
            due = [record for record in records if _is_due(record, master, limits)]
            if due and usual_seconds is None:
                usual_seconds = _try_master(master, limits)
            try:
                _grade_all(master, folder, gradebook, due, limits, usual_seconds or {}, jobs)
            finally:
                summary = _write_results(master, folder, gradebook, present)
    return summary


def _is_due(record: Record, master: Master, limits: Limits) -> bool:
    if not record.sha256:  # too large or unreadable, so there is no copy to grade
        return False
    new_limits = record.status != "graded" and record.limits != list(astuple(limits))
    unsettled = record.status in ("pending", "missing", "error")
    return unsettled or new_limits or record.master != master.digest


def _try_master(master: Master, limits: Limits) -> dict[str, float]:
    """Time the master's cells. If it fails here, so would every correct submission."""
    notebook = copy.deepcopy(master.solved)
    no_share = {cell.id: math.inf for cell in notebook.cells}
    marked = mark(master, notebook, limits, no_share, threading.Event())
    if marked.status not in ("graded", "missing"):
        raise ValueError(f"{master.path} breaks the limits itself: {'; '.join(marked.notes)}")
    if failed := [name for name, score in marked.scores.items() if score != master.points[name]]:
        errors = [out for c in notebook.cells for out in c.get("outputs", []) if "ename" in out]
        cause = " ".join(f" ({errors[0].ename}: {errors[0].evalue})".split()) if errors else ""
        raise ValueError(f"{master.path} fails its own check {failed[0]} {cause}".strip())
    return marked.seconds


def _grade_all(
    master: Master,
    folder: GradingFolder,
    gradebook: Gradebook,
    due: list[Record],
    limits: Limits,
    usual_seconds: dict[str, float],
    jobs: int,
) -> None:
    cancelled = threading.Event()

    def grade_one(record: Record) -> _Graded:
        graded = folder.notebook("autograded", record.key)
        record = replace(record, master=master.digest, limits=list(astuple(limits)))
        try:
            submitted = parse_notebook(folder.notebook("submitted", record.key).read_bytes())
            repaired = repair(master, submitted)
        except ValueError as error:
            graded.unlink(missing_ok=True)
            return replace(record, status="refused", notes=[str(error)]), {}, set()
        marked = mark(master, repaired.notebook, limits, usual_seconds, cancelled)
        answers = _answer_digests(repaired.notebook)
        changed = {name for name in answers if answers[name] != record.answers.get(name)}
        write_whole(graded, notebook_bytes(for_marker(master, repaired.notebook)))
        notes = marked.notes + repaired.notes
        scores = marked.scores | dict.fromkeys(repaired.unanswered, 0.0)
        return replace(record, status=marked.status, notes=notes, answers=answers), scores, changed

    for record in due:
        folder.save(replace(record, status="pending", notes=[]))
    pool = ThreadPoolExecutor(jobs)
    try:
        tasks = {pool.submit(grade_one, record): record for record in due}
        for task in tqdm(_as_done(set(tasks)), "Grading", len(due), unit="file", disable=not due):
            try:
                record, scores, changed = task.result()
            except Exception as error:  # whatever one file does, the class is graded
                reason = f"grading failed ({type(error).__name__}: {error})"
                folder.save(replace(tasks[task], status="error", notes=[reason]))
                continue
            if record.was_run:
                gradebook.save(record.key, scores, changed)
            folder.save(record)  # last, so that an interruption before it repeats the file
    finally:
        cancelled.set()
        pool.shutdown(cancel_futures=True)


def _as_done(tasks: set[Future[_Graded]]) -> Iterator[Future[_Graded]]:
    while tasks:  # on Windows, a wait without a timeout is deaf to Ctrl+C
        done, tasks = wait(tasks, 0.5, FIRST_COMPLETED)
        yield from done


def _answer_digests(notebook: NotebookNode) -> dict[str, str]:
    """For each marked cell, a digest of the work since the marked cell before it."""
    digests, work = {}, hashlib.sha256()
    for cell in notebook.cells:
        if not is_check(cell) and (is_solution(cell) or cell.id.startswith("extra-")):
            work.update(f"{cell.source}{cell.get('attachments', '')}".encode(errors="replace"))
        if is_grade(cell):
            digests[grade_id(cell)], work = work.hexdigest()[:16], hashlib.sha256()
    return digests


def _write_results(
    master: Master, folder: GradingFolder, gradebook: Gradebook, present: set[str]
) -> str:
    records = [record for record in folder.records() if not record.withdrawn]
    rows, comments = make_rows(master, records, gradebook.marks(), present), gradebook.comments()
    write_grades(folder, master, rows)
    for row in tqdm(rows, "Feedback", unit="page", delay=2):
        key, cells = row.record.key, []
        if row.record.was_run:
            graded = folder.notebook("autograded", key).read_text(encoding="utf-8")
            cells = nbformat.v4.reads(graded).cells
        page = feedback_page(master, row, cells, comments[key])
        write_whole(folder.feedback(key), page.encode(errors="replace"))
    summary = summarise(master, rows)
    write_whole(folder.root / "summary.txt", summary.encode(errors="replace"))
    return summary
