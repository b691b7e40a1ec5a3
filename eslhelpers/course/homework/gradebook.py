"""Marks and comments in nbgrader's database, where its formgrader reads and writes them."""

from collections import defaultdict
from dataclasses import dataclass

from nbgrader import api
from nbgrader.preprocessors import SaveCells
from nbgrader.utils import is_grade, is_solution, is_task
from sqlalchemy import URL

from .folder import GradingFolder
from .master import Master, grade_id


@dataclass(frozen=True)
class Mark:
    score: float | None
    needs_marker: bool


class Gradebook:
    def __init__(self, folder: GradingFolder) -> None:
        self._name = folder.homework
        self._url = URL.create("sqlite", database=str(folder.root.resolve() / "gradebook.db"))
        self._book = api.Gradebook(self._url)

    def close(self) -> None:
        self._book.close()

    def set_master(self, master: Master) -> None:
        self._book.update_or_create_assignment(self._name)
        resources = {"notebook": self._name, "assignment": self._name, "db_url": self._url}
        # Only cells that carry marks are registered, so that the rest of the master can change.
        cells = [
            cell
            for cell in master.solved.cells
            if is_grade(cell) or is_task(cell) or is_solution(cell)
        ]
        notebook = type(master.solved)(master.solved, cells=[c for c in cells if grade_id(c)])
        try:
            SaveCells().preprocess(notebook, {"nbgrader": resources})
        except RuntimeError:
            raise ValueError(
                f"{master.path} has other answer or check cells than the master that this folder "
                "was graded with; keep those cells, at 0 points if need be, or choose a new "
                "folder for --out, which will have none of your marks"
            ) from None

    def save(self, key: str, scores: dict[str, float | None], changed: set[str]) -> None:
        """Store automatic scores. A marker's own are kept, and flagged where the work changed."""
        try:
            self._book.find_submission(self._name, key)
        except api.MissingEntry:
            self._book.update_or_create_student(key)
            with self._book.db.no_autoflush:  # or SQLAlchemy warns about nbgrader's new rows
                self._book.add_submission(self._name, key)
        for grade in self._book.find_submission_notebook(self._name, self._name, key).grades:
            grade.auto_score = scores.get(grade.name)
            if grade.manual_score is None:
                grade.needs_manual_grade = grade.auto_score is None
            elif grade.name in changed:
                grade.needs_manual_grade = True
        self._book.db.commit()

    def marks(self) -> dict[str, dict[str, Mark]]:
        """Every mark, by student and cell."""
        grade = api.Grade
        columns = grade.auto_score, grade.manual_score, grade.extra_credit, grade.needs_manual_grade
        marks: dict[str, dict[str, Mark]] = defaultdict(dict)
        for key, cell, auto, manual, extra, flagged in self._rows(grade, *columns):
            score = auto if manual is None else manual
            marks[key][cell] = Mark(None if score is None else score + (extra or 0), flagged)
        return marks

    def comments(self) -> dict[str, dict[str, str]]:
        """Every comment of a marker, by student and cell."""
        comments: dict[str, dict[str, str]] = defaultdict(dict)
        for key, cell, text in self._rows(api.Comment, api.Comment.manual_comment):
            comments[key][cell] = text or ""
        return comments

    def _rows(self, table: type[api.Grade | api.Comment], *columns: object) -> list[tuple]:
        self._book.db.rollback()  # whatever an interruption left half saved
        # One query: loading nbgrader's objects scans the whole class again for each student.
        query = (
            self._book.db.query(api.SubmittedAssignment.student_id, api.BaseCell.name, *columns)
            .select_from(table)
            .join(api.BaseCell, api.BaseCell.id == table.cell_id)
            .join(api.SubmittedNotebook, api.SubmittedNotebook.id == table.notebook_id)
            .join(api.SubmittedNotebook.assignment)
        )
        return list(query.all())
