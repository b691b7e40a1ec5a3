"""What students may have of a lecturer's folder. `start` hands it out and `export` publishes it."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote, urlsplit

import nbformat
from bs4 import BeautifulSoup, Tag
from nbconvert.filters import markdown2html
from nbformat import NotebookNode

_SECRET = re.compile(rb"BEGIN[ _]+(SOLUTION|HIDDEN[ _]+TEST|MARK(ING)?[ _]+SCHEME)")
_STUB = re.compile(r"YOUR ANSWER HERE|YOUR CODE HERE\s+raise NotImplementedError")
_SCRATCH = re.compile(r"Untitled\d*|.*\.new(-\d+)?")


@dataclass
class Material:
    """Paths are relative to `folder`."""

    folder: Path
    notebooks: dict[Path, NotebookNode] = field(default_factory=dict)
    linked: list[Path] = field(default_factory=list)  # pictures and handouts
    left_out: dict[Path, str] = field(default_factory=dict)  # with the reason


def gather(folder: Path, ignore: Path | None = None) -> Material:
    """The notebooks in `folder` and its `homework`, and whatever they link to inside `folder`.

    Nothing else is taken: a lecturer's folder may also hold marks and students' work.
    """
    if not folder.is_dir():
        raise NotADirectoryError(f"there is no folder {folder}")
    material = Material(folder.resolve())
    everything = sorted(_visible_files(material.folder, ignore), key=_reading_order)
    notebooks = [name for name in everything if name.suffix == ".ipynb"]
    waiting = [name for name in notebooks if name.parent in (Path(), Path("homework"))]
    for name in waiting:  # which grows as links are found
        if reason := _why_not(material.folder, name):
            material.left_out[name] = reason
        elif name.suffix != ".ipynb":
            material.linked.append(name)
        else:
            material.notebooks[name] = notebook = read_notebook(material.folder / name)
            targets = dict.fromkeys(target for _, _, target in links(_prose(notebook), name))
            waiting += [target for target in targets if target not in waiting]
    if not material.notebooks:
        hint = f"; did you mean {folder / 'notebooks'}?" if (folder / "notebooks").is_dir() else ""
        raise FileNotFoundError(f"{folder} has no notebooks for students{hint}")
    for name in everything:
        if name not in waiting:
            top = Path(name.parts[0])
            whole = not any(taken.is_relative_to(top) for taken in waiting)
            unwanted = "it holds solutions" if top.name == "solutions" else "no lesson links to it"
            material.left_out[top if whole else name] = unwanted
    return material


def read_notebook(path: Path) -> NotebookNode:
    try:
        return nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise ValueError(f"{path} is not a notebook that can be read: {error}") from error


def links(page: Tag, name: Path) -> Iterator[tuple[Tag, str, Path]]:
    """Each link from the notebook `name` to a file: its tag, its attribute and the file."""
    for attribute in ("href", "src"):
        for tag in page.select(f"[{attribute}]"):
            url = urlsplit(str(tag[attribute]))
            if url.path and not url.scheme and not url.netloc:
                yield tag, attribute, Path(os.path.normpath(name.parent / unquote(url.path)))


def used_by_code(material: Material, name: Path) -> list[Path]:
    """The files that a notebook's code names in quotes, and the local modules that it imports."""
    cells = material.notebooks[name].cells
    sources = [cell.source for cell in cells if cell.cell_type == "code"]
    used: list[Path] = []
    for source in sources:  # which grows as modules are found
        modules = re.findall(r"^\s*(?:from|import) +(\w+)", source, re.MULTILINE)
        quoted = re.findall(r"""["']([\w ./-]{1,100}\.\w+)["']""", source)
        candidates = [name.parent / one for one in quoted + [f"{one}.py" for one in modules]]
        for module in modules:
            package = (material.folder / name.parent / module).rglob("*.py")
            candidates += sorted(path.relative_to(material.folder) for path in package)
        for found in (Path(os.path.normpath(one)) for one in candidates):
            if found not in used and not _why_not(material.folder, found):
                used.append(found)
                if found.suffix == ".py":
                    sources.append((material.folder / found).read_text("utf-8", "replace"))
    return used


def is_homework(notebook: NotebookNode) -> bool:
    return bool(_answer_cells(notebook))


def _answer_cells(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.metadata.get("nbgrader", {}).get("solution")]


def _why_not(folder: Path, name: Path) -> str | None:
    path = (folder / name).resolve()
    if not path.is_relative_to(folder) or ".." in name.parts:
        return "it is outside the folder"
    if not path.is_file():
        return "there is no such file"
    parts = [part.lower() for part in path.relative_to(folder).parts]
    if any(part.startswith(".") for part in parts):
        return "it is hidden"
    if "solutions" in parts or _SECRET.search(path.read_bytes()):
        return "it holds solutions"
    if path.suffix == ".ipynb":
        if _SCRATCH.fullmatch(path.stem):
            return "its name marks it as a draft"
        if not all(_STUB.search(cell.source) for cell in _answer_cells(read_notebook(path))):
            return "it holds answers to homework"
    return None


def _visible_files(folder: Path, ignore: Path | None) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        folders[:] = [
            one
            for one in folders
            if not one.startswith((".", "__")) and Path(parent, one) != ignore
        ]
        yield from (Path(parent, one).relative_to(folder) for one in files if one[0] != ".")


def _reading_order(name: Path) -> tuple[int, str]:
    """Lessons before homework, and hw2 before hw10."""
    return len(name.parts), re.sub(r"\d+", lambda number: number[0].zfill(9), name.as_posix())


def _prose(notebook: NotebookNode) -> BeautifulSoup:
    parts = []
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            parts.append(markdown2html(cell.source))
        for bundle in (output.get("data", {}) for output in cell.get("outputs", [])):
            parts += [bundle.get("text/html", ""), markdown2html(bundle.get("text/markdown", ""))]
    return BeautifulSoup("".join(parts), "html.parser")
