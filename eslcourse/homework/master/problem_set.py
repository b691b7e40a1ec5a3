"""An nbgrader master: its points, its files, and the names that its cells define."""

import ast
import hashlib
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from nbformat import NotebookNode
from nbgrader.nbgraderformat import MetadataValidator, SchemaTooNewError, ValidationError
from nbgrader.utils import is_grade, is_solution, is_task

from ...code import as_python, bound_by, code_cells, statements
from ...files import file_digest
from ...material import files_for
from ..notebooks import notebook_bytes, parse_notebook, safe_name
from .student_copy import QUIET, student_copy, use_standard_markers

HAND_IN = "hand-in"

_HIDDEN = re.compile(r".*BEGIN HIDDEN TESTS(?s:.*?)END HIDDEN TESTS.*")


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
        """Changes with the master, and with each file that goes with it."""
        files = "".join(name.as_posix() + digest for name, digest in self.file_digests.items())
        return hashlib.sha256(notebook_bytes(self.solved) + files.encode()).hexdigest()

    @cached_property
    def blank(self) -> NotebookNode:
        """The master with a stub in place of each answer."""
        pairs = zip(self.solved.cells, self.released.cells, strict=True)
        cells = [stub if is_solution(cell) else cell for cell, stub in pairs]
        return NotebookNode(self.solved, cells=cells)

    @cached_property
    def points(self) -> dict[str, float]:
        """The points of each marked cell, by its nbgrader id."""
        marked = [cell for cell in self.solved.cells if is_grade(cell) or is_task(cell)]
        return {grade_id(cell): float(cell.metadata.nbgrader.get("points", 0)) for cell in marked}

    @cached_property
    def by_hand(self) -> list[str]:
        """The marked cells that are no checks."""
        others = (cell for cell in self.solved.cells if not is_check(cell))
        return [grade_id(cell) for cell in others if grade_id(cell) in self.points]

    @cached_property
    def marked_in(self) -> dict[str, str]:
        """For each cell with an nbgrader id, the first marked cell from there on."""
        names = list(filter(None, map(grade_id, self.solved.cells)))
        return {
            name: next((later for later in names[place:] if later in self.points), "")
            for place, name in enumerate(names)
        }

    @cached_property
    def origins(self) -> dict[str, str]:
        """In a composed master, how each problem's ids begin and what it is here: hw1_p3_ is p1."""
        return dict(self.solved.metadata.get("eslhelpers", {}).get("origins", {}))

    @cached_property
    def problems(self) -> dict[str, list[str]]:
        """The marked cells of each problem: ids `p2_…` make up `p2`, and others stand alone."""
        problems: dict[str, list[str]] = {}
        for name in self.points:
            composed = [here for origin, here in self.origins.items() if name.startswith(origin)]
            groups = [*composed, *re.findall(r"^p\d+(?=[_-])", name), name]
            problems.setdefault(groups[0], []).append(name)
        return problems

    @cached_property
    def titles(self) -> dict[str, str]:
        """Each problem as a student knows it: by the heading above it, and its number there."""
        headings = {}
        heading = ""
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
        traces = self.solved.metadata.get("eslhelpers", {}).get("earlier_edition", [])
        return any(
            trace == grade_id(cell) or (" " in trace and trace in cell.source)
            for cell in cells
            for trace in traces
        )

    @cached_property
    def files(self) -> list[Path]:
        """The data, pictures and modules that go with the master, as paths from its folder."""
        return self._files_for(self.solved)

    @cached_property
    def files_for_grading(self) -> list[Path]:
        """A module that only the solutions import would run in place of the student's own."""
        given = self._files_for(self.blank)
        return [name for name in self.files if name.suffix != ".py" or name in given]

    @cached_property
    def file_digests(self) -> dict[Path, str]:
        return {name: file_digest(self.path.parent / name) for name in self.files}

    def _files_for(self, notebook: NotebookNode) -> list[Path]:
        folder = self.path.parent
        names = files_for(notebook, Path(self.path.name), folder)
        code = "\n".join(cell.source for cell in code_cells(notebook))
        written = set(map(Path, re.findall(r"^%%writefile +(\S+)", code, re.MULTILINE)))
        beside = [name for name in names if not name.is_absolute() and ".." not in name.parts]
        files = [name for name in beside if name.suffix != ".ipynb" and name not in written]
        return [name for name in files if (folder / name).is_file()]

    @cached_property
    def given_code(self) -> dict[str, str]:
        """What students see of each code cell that is no answer, by the cell's id."""
        given = (cell for cell in code_cells(self.solved) if not is_solution(cell))
        return {cell.id: split_cell(cell)[0] for cell in given}

    @cached_property
    def answer_names(self) -> dict[str, list[str]]:
        """For each code cell, the names that an answer above it was the last to define."""
        answers = {}
        names = set[str]()
        for cell in code_cells(self.solved):
            visible, hidden = split_cell(cell)
            names = names | bound_by(visible) if is_solution(cell) else names - bound_by(visible)
            answers[cell.id] = sorted(names)
            names -= bound_by(hidden) - set(self.shared_functions)
        return answers

    @cached_property
    def shared_functions(self) -> list[str]:
        """The functions that students are given or asked for. A hidden check may replace them."""
        visible = (split_cell(cell)[0] for cell in code_cells(self.solved))
        nodes = (node for source in visible for node in statements(source))
        defined = {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)}
        return sorted(defined & _words(code_cells(self.released)))

    @cached_property
    def unannounced_names(self) -> set[str]:
        """What the model answers define although the student copy never mentions it."""
        return set().union(*self.answer_names.values()) - _words(self.released.cells)


def _words(cells: list[NotebookNode]) -> set[str]:
    return {word for cell in cells for word in re.findall(r"\w+", cell.source)}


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


def is_about_handing_in(cell: NotebookNode) -> bool:
    """Whether the cell is of no use in a practice edition."""
    return HAND_IN in cell.metadata.get("tags", [])


def split_check(source: str) -> tuple[str, str]:
    """A check as the part that students see and the rest, each of which runs by itself."""
    marker = re.search(r"^.*BEGIN HIDDEN TESTS", source, re.MULTILINE)
    if marker is None:
        return source, ""
    rest = source[marker.start() :]
    if re.match(r"(?:[ \t]*(?:#.*)?\n)*[ \t]+[^\s#]", rest):  # hidden inside a loop or function
        visible = _HIDDEN.sub("", source)
        return visible if as_python(visible) else "", source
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
        use_standard_markers(solved, path)
        _validate(solved)
        return Master(path, solved, student_copy(solved))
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
    validator.log = QUIET
    try:
        validator.validate_nb(validator.upgrade_notebook_metadata(notebook))
    except (ValidationError, SchemaTooNewError, KeyError) as error:
        raise ValueError(f"bad nbgrader metadata: {str(error).splitlines()[0]}") from None
    if not any(is_grade(cell) or is_task(cell) for cell in notebook.cells):
        raise ValueError("no cell is worth points, so this is not an nbgrader master")
