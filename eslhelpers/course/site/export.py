"""The stored notebooks as a static site that needs no server and no network."""

import re
import shutil
from html import escape
from importlib.resources import files
from pathlib import Path

import nbformat
from nbconvert import HTMLExporter

from ..._resources import student_notebooks

_SIGNATURE = 'content="eslhelpers export"'  # one attribute, because nbconvert reorders them
_MATHJAX = "eslhelpers-mathjax"
_COURSE = "The Elements of Statistical Learning, chapter 2"
_ABOUT = """<p>A course on chapter 2 of <cite>The Elements of Statistical Learning</cite> by Trevor
Hastie, Robert Tibshirani and Jerome Friedman. These pages show each explorer as a still picture.
To move its sliders, or to do the homework, open the notebooks in JupyterLab.</p>"""


def export_course(notebooks: Path, folder: Path) -> Path:
    """Write a page for each lesson and homework, and an index. Returns the index."""
    sources = {name.with_suffix(".html"): notebooks / name for name in student_notebooks(notebooks)}
    index = Path("index.html")
    if folder.is_file():
        raise NotADirectoryError(f"{folder} is a file; name a folder")
    for target in (folder / page for page in (index, *sources)):
        if target.exists() and _SIGNATURE.encode() not in target.read_bytes():
            raise FileExistsError(f"{target} is not an exported page; move it or name a new folder")

    template = Path(__file__).with_name("page.html.j2").read_text(encoding="utf-8")
    exporter = HTMLExporter(
        raw_template=template, exclude_input_prompt=True, exclude_output_prompt=True
    )

    def write(page: Path, notebook: nbformat.NotebookNode) -> None:
        site = {"root": "../" * (len(page.parts) - 1), "mathjax": _MATHJAX, "signature": _SIGNATURE}
        html, _ = exporter.from_notebook_node(notebook, site | {"title": _title(notebook)})
        (folder / page).parent.mkdir(parents=True, exist_ok=True)
        (folder / page).write_text(_link_pages(html), encoding="utf-8")

    contents = []
    for page, source in sources.items():
        notebook = _read(source)
        write(page, notebook)
        contents.append(f'<li><a href="{page.as_posix()}">{escape(_title(notebook))}</a></li>')
    text = f"# {_COURSE}\n\n{_ABOUT}\n\n<ul>{''.join(contents)}</ul>"
    write(index, nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell(text)]))
    shutil.copytree(
        str(files("jupyter_server_mathjax") / "static"),
        folder / _MATHJAX,
        ignore=shutil.ignore_patterns("localization", "a11y"),
        copy_function=shutil.copyfile,  # a read-only install must not give a read-only site
        dirs_exist_ok=True,
    )
    return folder / index


def _read(path: Path) -> nbformat.NotebookNode:
    """A notebook saved from JupyterLab has live widgets; a page can show only their pictures."""
    notebook = nbformat.read(path, as_version=4)
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            if "image/png" in output.get("data", {}):
                output.data = {k: output.data.get(k, "") for k in ("image/png", "text/plain")}
    return notebook


def _title(notebook: nbformat.NotebookNode) -> str:
    return notebook.cells[0].source.partition("\n")[0].lstrip("# ")


def _link_pages(html: str) -> str:
    """Point relative links to notebooks at their pages."""
    return re.sub(r'(href="[^":]*)\.ipynb(?=["#])', r"\1.html", html)
