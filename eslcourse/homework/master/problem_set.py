"""An nbgrader master, and the student copy that is made from it."""

import copy
import hashlib
import logging
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from nbformat import NotebookNode
from nbgrader import preprocessors
from nbgrader.nbgraderformat import MetadataValidator, SchemaTooNewError, ValidationError
from nbgrader.utils import is_grade, is_solution, is_task

from ...files import text_digest
from ..notebooks import notebook_bytes, parse_notebook, safe_name

_MAY_FAIL = "raises-exception"  # Run All goes on past a cell with this tag
_STUB = "# YOUR CODE HERE\nraise NotImplementedError()"
_REGIONS = ("SOLUTION", "HIDDEN TESTS", "MARK SCHEME")
_NEAR_MARKER = re.compile(
    r"^[ \t#=]*(begin|end)[ _]+(solution|hidden[ _]+test|mark(ing)?[ _]+scheme)s?[ \t#=]*$",
    re.IGNORECASE | re.MULTILINE,
)
# nbgrader logs the whole of a faulty cell; the error raised here names it in one line.
_QUIET = logging.Logger("nbgrader", level=logging.CRITICAL)


@dataclass(frozen=True)
class Master:
    """`solved` and `released` hold the same cells in the same order, with and without secrets."""

    path: Path
    solved: NotebookNode
    released: NotebookNode
    earlier: tuple[NotebookNode, ...] = ()  # the student copies made before it was edited

    @property
    def name(self) -> str:
        return safe_name(self.path.stem)

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(notebook_bytes(self.solved)).hexdigest()

    @cached_property
    def points(self) -> dict[str, float]:
        """The points of each marked cell, by its nbgrader id."""
        marked = [cell for cell in self.solved.cells if is_grade(cell) or is_task(cell)]
        return {grade_id(cell): float(cell.metadata.nbgrader.get("points", 0)) for cell in marked}

    @cached_property
    def problems(self) -> dict[str, list[str]]:
        """The marked cells of each problem: ids `p2_…` make up `p2`, and others stand alone."""
        problems: dict[str, list[str]] = {}
        for name in self.points:
            prefix = re.match(r"p\d+(?=[_-])", name)
            problems.setdefault(prefix[0] if prefix else name, []).append(name)
        return problems

    @cached_property
    def titles(self) -> dict[str, str]:
        """Each problem as a student knows it: by the heading above it, and its number there."""
        headings, heading = {}, ""
        for cell in self.released.cells:
            if cell.cell_type == "markdown" and not is_solution(cell):
                found = re.findall(r"^(#+) +(.+?)(?: \([\d.]+ points?\))?$", cell.source, re.M)
                heading = min(reversed(found), key=_rank, default=("", heading))[1]
            headings[grade_id(cell)] = heading
        above = [headings[cells[0]] for cells in self.problems.values()]
        titles = {}
        for place, (name, heading) in enumerate(zip(self.problems, above, strict=True)):
            number = above[: place + 1].count(heading)
            shared = f"{heading}, question {number}" if heading else f"Question {number}"
            titles[name] = heading if heading and above.count(heading) == 1 else shared
        return titles

    def wrote(self, source: str) -> bool:
        """Whether a cell with this text was ever handed out, so that it is no student's work."""
        return tuple(source.split()) in self._handed_out

    @cached_property
    def _handed_out(self) -> set[tuple[str, ...]]:
        copies = (self.released, *self.earlier)
        return {tuple(cell.source.split()) for notebook in copies for cell in notebook.cells}

    def supersedes(self, cells: list[NotebookNode]) -> bool:
        """Whether the cells are from an earlier edition, by an id or phrase that only it had."""
        signs = self.solved.metadata.get("eslhelpers", {}).get("earlier_edition", [])
        return any(
            sign == grade_id(cell) or (" " in sign and sign in cell.source)
            for cell in cells
            for sign in signs
        )

    def neighbours(self) -> list[Path]:
        """The files and folders beside the master that its code opens or imports."""
        code = "\n".join(cell.source for cell in self.solved.cells if cell.cell_type == "code")
        named = set(re.findall(r"""["'](?:\./)?([^"'/\n]+)(?=["'/])""", code))
        modules = re.findall(r"\b(?:import|from) (\w+)", code)
        named |= {*modules, *(f"{name}.py" for name in modules)}
        beside = sorted(self.path.parent.iterdir())
        return [path for path in beside if path.name in named and path.suffix != ".ipynb"]


def _rank(heading: tuple[str, str]) -> int:
    """The heading of a section names a problem better than a title or a subheading does."""
    return abs(len(heading[0]) - 2)


def grade_id(cell: NotebookNode) -> str:
    """The cell's nbgrader id, or "" if it has none."""
    tag = cell.metadata.get("nbgrader")
    return str(tag.get("grade_id", "")) if isinstance(tag, dict) else ""


def is_check(cell: NotebookNode) -> bool:
    """Whether the cell earns its points by running without an error."""
    return cell.cell_type == "code" and is_grade(cell) and not is_solution(cell)


def split_check(source: str) -> tuple[str, str]:
    """A check as the part that students see and the rest, each of which runs by itself."""
    marker = re.search(r"^.*BEGIN HIDDEN TESTS", source, re.MULTILINE)
    if marker is None:
        return source, ""
    rest = source[marker.start() :]
    if re.match(r"(?:[ \t]*(?:#.*)?\n)*[ \t]+[^\s#]", rest):  # hidden inside a loop or function
        return "", source
    return source[: marker.start()], rest


def split_cell(cell: NotebookNode) -> tuple[str, str]:
    """A code cell's visible and hidden parts. Only a check has a hidden one."""
    return split_check(cell.source) if is_check(cell) else (cell.source, "")


def read_master(path: Path) -> Master:
    """Read a master, or raise a ValueError that names the cell at fault."""
    try:
        solved = parse_notebook(path.read_bytes())
        solved.metadata.pop("widgets", None)
        _give_ids(solved)
        _validate(solved)
        return Master(path, solved, _student_copy(solved))
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def _give_ids(notebook: NotebookNode) -> None:
    # nbformat would draw missing ids at random, and they must outlast edits to other cells.
    seen = set()
    for cell in notebook.cells:
        while cell.get("id") in seen or "id" not in cell:
            basis = cell.get("id", "") + (grade_id(cell) or cell.source)
            cell.id = hashlib.sha256(basis.encode()).hexdigest()[:12]
        seen.add(cell.id)


def _validate(notebook: NotebookNode) -> None:
    validator = MetadataValidator()
    validator.log = _QUIET
    try:
        validator.validate_nb(validator.upgrade_notebook_metadata(notebook))
    except (ValidationError, SchemaTooNewError, KeyError) as error:
        raise ValueError(f"bad nbgrader metadata: {str(error).splitlines()[0]}") from None
    if not any(is_grade(cell) or is_task(cell) for cell in notebook.cells):
        raise ValueError("no cell is worth points, so this is not an nbgrader master")
    for place, cell in enumerate(notebook.cells, start=1):
        for region in _REGIONS:
            if cell.source.count(f"BEGIN {region}") != cell.source.count(f"END {region}"):
                raise ValueError(f"in cell {place}, BEGIN {region} and END {region} do not pair up")


def _student_copy(solved: NotebookNode) -> NotebookNode:
    """Run nbgrader's own steps, leaving on `solved` the locks and checksums of the copy."""
    lock = preprocessors.LockCells()
    checksum = preprocessors.ComputeChecksums(log=_QUIET)
    clear = [
        preprocessors.ClearSolutions(log=_QUIET),
        preprocessors.ClearHiddenTests(),
        preprocessors.ClearMarkScheme(enforce_metadata=False),
    ]
    solved.metadata.pop("celltoolbar", None)
    released = copy.deepcopy(solved)
    for place, cell in enumerate(released.cells, start=1):
        cell.metadata.pop("execution", None)
        is_optional = "optional" in cell.metadata.get("tags", [])  # it may be skipped
        clear[0].code_stub = {"python": _STUB.partition("\n")[0] if is_optional else _STUB}
        try:
            for step in (lock, *clear, checksum):
                step.preprocess_cell(cell, {"language": "python"}, place)
        except RuntimeError as error:
            raise ValueError(f"cell {place}: {' '.join(str(error).split())}") from None
        if slip := _NEAR_MARKER.search(cell.source):
            raise ValueError(f"in cell {place}, {slip[0].strip()!r} is misspelt and hides nothing")
        for name in list(cell.get("attachments", {})):
            if is_solution(cell) and f"attachment:{name}" not in cell.source:
                del cell.attachments[name]
    for secret, public in zip(solved.cells, released.cells, strict=True):
        secret.metadata = copy.deepcopy(public.metadata)
        tags = public.metadata.get("tags", [])
        if public.cell_type == "code" and _MAY_FAIL not in tags:
            public.metadata.tags = [*tags, _MAY_FAIL]
    released.metadata.eslhelpers = {"blank": text_digest(released)}
    return released
