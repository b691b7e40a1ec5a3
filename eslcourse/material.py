"""Which files go with a notebook, and what students may have of a lecturer's folder."""

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatch
from pathlib import Path
from urllib.parse import unquote, urlsplit

import nbformat
from bs4 import BeautifulSoup, Tag
from nbconvert.filters import markdown2html
from nbformat import NotebookNode

from .code import code_cells, imported_by, strings_in
from .files import is_blank_copy

_SECRET = re.compile(rb"BEGIN[ _]+(SOLUTION|HIDDEN[ _]+TEST|MARK(ING)?[ _]+SCHEME)")
LIST = Path("publish.txt")  # the lecturer's own notebooks that may go out, one on each line
# By name, because in a clone the course's folder is also where a lecturer writes the exam.
COURSE = [
    Path("00_before_you_start.ipynb"),
    Path("01_setup_and_epe.ipynb"),
    Path("02_least_squares_vs_knn.ipynb"),
    Path("03_bayes_classifier.ipynb"),
    Path("04_curse_of_dimensionality.ipynb"),
    Path("05_bias_variance.ipynb"),
    Path("06_real_data.ipynb"),
    Path("07_the_books_own_data.ipynb"),
    Path("08_where_losses_come_from.ipynb"),
    Path("09_between_the_extremes.ipynb"),
    Path("10_revision.ipynb"),
    *(Path(f"homework/hw{number}.ipynb") for number in (1, 2, 3, 4, 5, 8, 9)),
]


@dataclass
class Material:
    """Paths are relative to `folder`."""

    folder: Path
    notebooks: dict[Path, NotebookNode] = field(default_factory=dict)
    files: list[Path] = field(default_factory=list)  # pictures, handouts, data and modules
    left_out: dict[Path, str] = field(default_factory=dict)  # with the reason
    unlisted: list[Path] = field(default_factory=list)  # notebooks, wherever they lie

    def report(self) -> list[str]:
        """What was taken, and what was not."""
        taken = [f"Took {name.as_posix()}" for name in [*self.notebooks, *self.files]]
        left = [f"Left out {name.as_posix()}: {why}" for name, why in self.left_out.items()]
        return taken + left


def read_notebook(path: Path) -> NotebookNode:
    try:
        return nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise ValueError(f"{path} is not a notebook that can be read: {error}") from error


def gather(
    folder: Path,
    ignore: Path | None = None,
    read: Callable[[Path], NotebookNode] = read_notebook,
) -> Material:
    """The course's notebooks in `folder`, those that its list names, and the files that they use.

    Nothing else is taken: a lecturer's folder may also hold an exam, marks and students' work.
    """
    if not folder.is_dir():
        raise NotADirectoryError(f"there is no folder {folder}")
    material = Material(folder.resolve())
    everything = sorted(_visible_files(material.folder, ignore), key=_reading_order)
    allowed = {*_listed(material.folder), *(name for name in COURSE if name in everything)}
    material.unlisted = [name for name in everything if _is_notebook(name) and name not in allowed]
    waiting = sorted(allowed, key=_reading_order)
    waiting += [name for name in material.unlisted if name.parent in (Path(), Path("homework"))]
    for name in waiting:  # which grows as files are found
        if reason := why_withheld(material.folder, name):
            material.left_out[name] = reason
        elif not _is_notebook(name):
            material.files.append(name)
        elif name not in allowed:
            cure = f"To hand it out, add the line {name.as_posix()} to {material.folder / LIST}"
            material.left_out[name] = f"it is not listed. {cure}"
        else:
            material.notebooks[name] = read(material.folder / name)
            needed = files_for(material.notebooks[name], name, material.folder)
            waiting += [file for file in needed if file not in waiting]
    if not material.notebooks:
        hints = material.report()[:1]
        if (folder / "notebooks").is_dir():
            hints = [f"Did you mean {folder / 'notebooks'}?"]
        raise FileNotFoundError(". ".join([f"{folder} has no notebooks for students", *hints]))
    for name in everything:
        if name not in waiting and name != LIST:
            top = Path(name.parts[0])
            whole = not any(taken.is_relative_to(top) for taken in waiting)
            unwanted = f"no notebook uses it, and {LIST} does not list it"
            if top.name == "solutions":
                unwanted = "it holds solutions"
            material.left_out[top if whole else name] = unwanted
    return material


def _listed(folder: Path) -> list[Path]:
    try:
        text = (folder / LIST).read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        return []
    except UnicodeDecodeError:
        raise ValueError(f"{folder / LIST} is not in UTF-8; save it again as that") from None
    lines = [line.strip().strip('"').replace("\\", "/") for line in text.splitlines()]
    paths = [folder / line for line in lines if line and not line.startswith("#")]
    return [Path(os.path.relpath(path, folder)) for path in paths]  # a line may be a full path


def files_for(notebook: NotebookNode, name: Path, folder: Path) -> list[Path]:
    """The files that go with the notebook at `folder / name`, as paths from `folder`.

    They are those that its text links to, whether or not they exist; those that a string in its
    code names; the modules beside it that it imports; what those modules name and import; and
    what `release` wrote beside it.
    """
    files = [target for _, _, target in links(_prose(notebook), name)]
    released_with = notebook.get("metadata", {}).get("eslhelpers", {}).get("files", {})
    files += [name.parent / file for file in released_with]
    code = [(name, cell.source) for cell in code_cells(notebook)]
    for origin, source in code:  # which grows as modules are found
        strings = strings_in(source)
        named = [file for one in imported_by(source) for file in _module(folder / name.parent, one)]
        for place in {name.parent, origin.parent}:
            named += _named_files(folder / place, strings)
        for file in sorted(Path(os.path.relpath(path, folder)) for path in named):
            if file.suffix == ".py" and all(file != known for known, _ in code):
                code.append((file, (folder / file).read_text("utf-8-sig", "replace")))
            files.append(file)
    return list(dict.fromkeys(files))


def _module(place: Path, name: str) -> list[Path]:
    return [*place.glob(f"{name}.py"), *(place / name).rglob("*.py")]


def _named_files(place: Path, strings: set[str]) -> list[Path]:
    """The files that the strings spell, alone or joined as in `Path("data") / "x.csv"`.

    "data/" takes a whole folder and "data/*.csv" a part, but the bare word "data" takes nothing.
    """
    parts = [text for text in strings if text.strip("./\\*") and not os.path.isabs(text)]
    files = []
    waiting = list(parts)
    for text in waiting:  # which grows as folders are found
        folder, _, pattern = re.sub("/$", "/*", text).rpartition("/")
        if os.path.isfile(place / text):  # unlike Path.is_file, this takes any text
            files.append(place / text)
        elif "*" in pattern and folder.strip("./") and os.path.isdir(place / folder):
            inside = _visible_files(place / folder)
            files += [place / folder / one for one in inside if fnmatch(str(one), pattern)]
        if os.path.isdir(place / text) and ".." not in text:
            waiting += [f"{text}/{part}" for part in parts if "*" not in part]
    return files


def links(page: Tag, name: Path) -> Iterator[tuple[Tag, str, Path]]:
    """Each link from the notebook `name` to a file: its tag, its attribute and the file."""
    for attribute in ("href", "src"):
        for tag in page.select(f"[{attribute}]"):
            url = urlsplit(str(tag[attribute]))
            if url.path and not url.scheme and not url.netloc:
                yield tag, attribute, Path(os.path.normpath(name.parent / unquote(url.path)))


def is_homework(notebook: NotebookNode) -> bool:
    return any(cell.metadata.get("nbgrader", {}).get("solution") for cell in notebook.cells)


def why_withheld(folder: Path, name: Path) -> str | None:
    """Why students may not have this file, or None if they may."""
    folder = folder.resolve()
    path = (folder / name).resolve()
    if not path.is_relative_to(folder) or ".." in name.parts:
        return "it is outside the folder"
    if name.is_absolute():
        return "it is named by its full path, which no student's computer has"
    if path.is_dir():
        return "it is a folder, and files go out one by one"
    if not path.is_file():
        return "there is no such file"
    if any((parent / "grading.json").exists() for parent in path.parents):
        return "it is in a grading folder"
    parts = [part.lower() for part in path.relative_to(folder).parts]
    if any(part.startswith(".") for part in parts):
        return "it is hidden"
    if "solutions" in parts or _SECRET.search(path.read_bytes()):
        return "it holds solutions"
    if not _is_notebook(path):
        return None
    try:
        notebook = read_notebook(path)
    except ValueError as error:
        return f"it is not a notebook that can be read ({error.__cause__})"
    if "practice" in notebook.metadata.get("eslhelpers", {}):
        return "it is a practice edition, which holds solutions"
    if is_homework(notebook) and not is_blank_copy(notebook):
        return "it may hold answers, since it is not as `eslhelpers release` wrote it"
    return None


def _is_notebook(name: Path) -> bool:
    return name.suffix.lower() == ".ipynb"


def _visible_files(folder: Path, ignore: Path | None = None) -> Iterator[Path]:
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
    texts = [cell.source for cell in notebook.cells if cell.cell_type == "markdown"]
    pages = []
    for cell in notebook.cells:
        for bundle in (output.get("data", {}) for output in cell.get("outputs", [])):
            texts.append(bundle.get("text/markdown", ""))
            pages.append(bundle.get("text/html", ""))
    # A pasted picture is no file, and the converter would look for it.
    pages += [markdown2html(text.replace("attachment:", "pasted:")) for text in texts if text]
    return BeautifulSoup("".join(pages), "html.parser")
