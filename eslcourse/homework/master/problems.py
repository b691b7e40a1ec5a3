"""A master's problems, each of which runs from its heading to the next."""

import re
from dataclasses import dataclass

from nbformat import NotebookNode
from nbgrader.utils import is_solution

from .problem_set import Master, grade_id

HEADING = re.compile(r"^## +Problem (?P<number>\d+)\b.*$", re.MULTILINE)


@dataclass
class Problem:
    master: Master
    number: int
    heading: str
    cells: list[NotebookNode]

    @property
    def points(self) -> float:
        return sum(self.master.points.get(grade_id(cell), 0) for cell in self.cells)


def split_problems(master: Master) -> tuple[list[NotebookNode], list[Problem]]:
    """The cells above the first problem, and the problems. A ValueError names a wrong heading."""
    top: list[NotebookNode] = []
    problems: list[Problem] = []
    for cell, public in zip(master.solved.cells, master.released.cells, strict=True):
        is_text = cell.cell_type == "markdown" and not is_solution(cell)
        headings = [h for h in HEADING.finditer(cell.source) if is_text and h[0] in public.source]
        starts = [heading.start() for heading in headings]
        above = cell.source[: starts[0]].strip() if headings else cell.source
        if above or not headings:
            metadata = NotebookNode() if headings else cell.metadata
            piece = NotebookNode(cell, source=above, metadata=metadata)
            (problems[-1].cells if problems else top).append(piece)
        for heading, end in zip(headings, [*starts[1:], None], strict=False):
            piece = NotebookNode(cell, source=cell.source[heading.start() : end].strip())
            problems.append(Problem(master, int(heading["number"]), heading[0], [piece]))
    _check_headings(master, problems)
    return top, problems


def _check_headings(master: Master, problems: list[Problem]) -> None:
    for place, problem in enumerate(problems):
        if any(other.number == problem.number for other in problems[:place]):
            raise ValueError(f"{master.path} has two problems with the number {problem.number}")
        stated = re.search(r"\((\d+\.?\d*) points?\)", problem.heading)
        if stated and abs(float(stated[1]) - problem.points) > 0.005:
            raise ValueError(
                f"{master.path}: the heading of problem {problem.number} says {stated[1]} points, "
                f"but its parts add up to {problem.points:g}"
            )
    numbers = {grade_id(cell): problem.number for problem in problems for cell in problem.cells}
    for prefix, names in master.problems.items():
        under = sorted({numbers[name] for name in names if name in numbers})
        if len(under) > 1:
            raise ValueError(
                f"{master.path}: problems {under[0]} and {under[1]} both have ids that start with "
                f"{prefix}, so their marks would be added up as one problem's"
            )
