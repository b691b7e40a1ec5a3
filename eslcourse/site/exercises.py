"""Finds a notebook's exercises, and what each needs in order to run on a page."""

import ast
import builtins
import re
import sys
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from bs4 import BeautifulSoup
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from ..code import bound_by, code_cells, imported_by, statements, used_by
from ..material import files_for
from .cells import markdown
from .removal import loses_outputs, tags_of

_CHECK = re.compile(r"^(?=with checks\.your_turn\(\))", re.MULTILINE)
_MODULES = {"numpy", *sys.stdlib_module_names}  # all that a page can import, but for `checks`
_IMPORT_OF_CHECKS = re.compile(r"^from eslhelpers import checks\s*(#.*)?$", re.MULTILINE)
_GIVEN = {"np", "checks", *dir(builtins)}


@dataclass
class Exercise:
    stub: str
    check: str
    imports: str  # those of the notebook's other cells that it uses
    solution: str
    picture: NotebookNode | None  # the cell that draws with a right answer
    needs: list[str]  # what a page lacks for it


def exercises(notebook: NotebookNode, path: Path) -> dict[int, Exercise]:
    """Each exercise, under the index of its stub's cell."""
    return {
        index: _exercise(notebook, index, path)
        for index, cell in enumerate(notebook.cells)
        if cell.cell_type == "code" and "your-turn" in tags_of(cell)
    }


def is_check_or_picture(cell: NotebookNode) -> bool:
    return bool(tags_of(cell) & {"your-turn-check", "your-turn-picture"})


def solved(notebook: NotebookNode, path: Path) -> NotebookNode:
    """A notebook that draws the pictures of these exercises, each with its solution.

    Its cells that draw are those of `notebook` itself, which so gets their outputs.
    """
    tasks = exercises(notebook, path)
    unrun = {
        index: _silent(cell.source)
        for index, cell in enumerate(notebook.cells)
        if cell.cell_type == "code" and index not in tasks and not is_check_or_picture(cell)
    }
    cells: list[NotebookNode] = []
    for index, one in tasks.items():
        if one.picture is None:
            continue
        one.picture.outputs = []  # what is stored was drawn with no answer
        if one.needs or not one.solution:
            continue
        answer = _silent(one.imports, one.stub, one.solution, one.check)
        earlier = [place for place in unrun if place < index]
        # A lesson takes long to run, and most pictures need only its first cell's imports.
        if not cells and earlier:
            cells.append(unrun.pop(earlier.pop(0)))
        if _unbound([cell.source for cell in [*cells[:1], answer, one.picture]]):
            cells += [unrun.pop(place) for place in earlier]
        cells += [answer, one.picture]
    return NotebookNode(cells=cells)


def _exercise(notebook: NotebookNode, index: int, path: Path) -> Exercise:
    after = list(
        takewhile(lambda one: "your-turn" not in tags_of(one), notebook.cells[index + 1 :])
    )
    stub, *checks = _CHECK.split(notebook.cells[index].source)
    checks += [cell.source for cell in after if "your-turn-check" in tags_of(cell)]
    check = "\n".join(checks)
    shown = [cell for cell in after if not loses_outputs(cell)]
    picture = next((cell for cell in shown if "your-turn-picture" in tags_of(cell)), None)
    solution = _solution([cell.source for cell in after if cell.cell_type == "markdown"])

    parts = [_IMPORT_OF_CHECKS.sub("", part) for part in (stub, check, solution)]
    names = _unbound(parts)
    imports = [line for line in _imports(notebook) if bound_by(line) & names]
    needs = names.difference(*map(bound_by, imports))
    needs |= set().union(*map(imported_by, parts)) - _MODULES
    files = files_for(NotebookNode(cells=list(map(_silent, parts))), Path(path.name), path.parent)
    needs |= {file.as_posix() for file in files}
    if not check:
        needs.add("a check")
    return Exercise(stub.rstrip(), check, "\n".join(imports), solution, picture, sorted(needs))


def _unbound(sources: list[str]) -> set[str]:
    """The names that these cells read, and must get from another."""
    return set().union(*map(used_by, sources)).difference(*map(bound_by, sources), _GIVEN)


def _solution(texts: list[str]) -> str:
    """The first block of code in a fold named Solution."""
    page = BeautifulSoup(
        "".join(markdown(text) for text in texts if "Solution" in text), "html.parser"
    )
    block = page.select_one("details:has(> summary:-soup-contains(Solution)) pre")
    return block.get_text() if block else ""


def _imports(notebook: NotebookNode) -> list[str]:
    """The notebook's imports of NumPy and of the standard library."""
    nodes = [node for cell in code_cells(notebook) for node in statements(cell.source)]
    lines = [ast.unparse(node) for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)]
    return [line for line in lines if imported_by(line) <= _MODULES]


def _silent(*sources: str) -> NotebookNode:
    """A cell whose outputs are not kept."""
    return new_code_cell("\n".join(sources), metadata={"tags": ["remove-output"]})
