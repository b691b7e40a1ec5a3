"""The pages as a book, by Sphinx and its Furo theme: sidebar, search, previous and next.

This module is also the Sphinx extension that reads the pages, which are HTML already.
"""

import re
import shutil
import sys
import tempfile
from importlib.resources import files
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup, Tag
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.parsers import Parser
from sphinx.util.docutils import docutils_namespace

from ..files import write_whole

MATHJAX = "eslhelpers-mathjax"
RESERVED_NAMES = ("index.ipynb", "search.ipynb", "genindex.ipynb")
_THEME = Path(__file__).with_name("theme")
_TITLE = "Statistical learning, with sliders"
_FRONT_PAGE = f"""
{_TITLE}
{"=" * len(_TITLE)}

A course on chapter 2 of *The Elements of Statistical Learning* by Trevor Hastie, Robert Tibshirani
and Jerome Friedman. A green bar runs beside the core of a lesson, which makes sense alone. To run
the code or do the homework, download a notebook and open it in JupyterLab.
"""
_SETTINGS = {
    "project": _TITLE,
    "extensions": [__name__, "sphinx.ext.githubpages"],
    "templates_path": [str(_THEME / "templates")],
    "html_theme": "furo",
    "html_title": _TITLE,
    "html_static_path": [str(_THEME / "static")],
    "html_css_files": ["book.css", "player.css"],
    "html_js_files": [(name, {"defer": "defer"}) for name in ("book.js", "player.js")],
    "html_copy_source": False,
    "html_show_copyright": False,
    "html_show_search_summary": False,  # it fetches the pages, which fails from disk
    "html_use_index": False,
    "smartquotes": False,
}


def build_book(pages: dict[Path, str], site: Path) -> None:
    with tempfile.TemporaryDirectory() as temporary, docutils_namespace():
        sources = Path(temporary)
        for name, html in pages.items():
            write_whole(sources / name.with_suffix(".cells"), html.encode())
        write_whole(sources / "index.rst", (_FRONT_PAGE + _contents(list(pages))).encode())
        trees = sources / ".trees"
        Sphinx(sources, None, site, trees, "html", dict(_SETTINGS), None, sys.stderr).build()
    shutil.copytree(
        str(files("jupyter_server_mathjax") / "static"),
        site / MATHJAX,
        ignore=shutil.ignore_patterns("localization", "a11y", "SVG"),
        copy_function=shutil.copyfile,  # a read-only install must not give a read-only site
    )


def _contents(names: list[Path]) -> str:
    """A list of pages for each folder."""
    text = ""
    for folder in dict.fromkeys(name.parent for name in names):
        caption = folder.name.capitalize() or "Lessons"
        text += f"\n.. toctree::\n   :caption: {caption}\n   :maxdepth: 1\n\n"
        for name in (name for name in names if name.parent == folder):
            text += f"   /{name.with_suffix('').as_posix()}\n"
    return text


class _CellsParser(Parser):
    """Makes a section of each heading, and passes all else through."""

    supported = ("cells",)

    def parse(self, inputstring: Any, document: nodes.document) -> None:
        open_sections: list[tuple[int, nodes.Element]] = [(0, document)]
        for cell in BeautifulSoup(inputstring, "html.parser").find_all(recursive=False):
            classes = cell.get_attribute_list("class")
            for part in _split_at_headings(cell) if "esl-text" in classes else [cell]:
                if re.fullmatch("h[1-6]", part.name):
                    # A page has one title. Any later h1 is a section under it.
                    level = max(int(part.name[1]), min(len(open_sections), 2))
                    while open_sections[-1][0] >= level:
                        open_sections.pop()
                    section = _section(part, "esl-core" in classes)
                    open_sections[-1][1].append(section)
                    open_sections.append((level, section))
                else:
                    open_sections[-1][1].append(nodes.raw("", str(part), format="html"))


def _split_at_headings(cell: Tag) -> list[Tag]:
    """The cell's headings, and between them copies of its wrapper with the rest of its content."""
    parts: list[Tag] = []
    for child in list(cell.children):
        if isinstance(child, Tag) and re.fullmatch("h[1-6]", child.name):
            parts.append(child)
        elif parts and parts[-1].name == "div":
            parts[-1].append(child)
        elif str(child).strip():
            parts.append(Tag(name="div", attrs={"class": " ".join(cell["class"])}))
            parts[-1].append(child)
    return parts


def _section(heading: Tag, core: bool) -> nodes.section:
    title = nodes.title(classes=["esl-core"] if core else [])
    # The browser's tab and the search results typeset nothing, so a lone letter is set in italics.
    pieces = re.split(r"\$([A-Za-z])\$", heading.get_text().rstrip("¶"))
    for index, piece in enumerate(pieces):
        title += nodes.emphasis("", piece) if index % 2 else nodes.Text(piece)
    return nodes.section("", title, ids=[heading.get("id") or nodes.make_id(title.astext())])


def _one_sidebar(_app: Sphinx, _page: str, _template: str, context: dict, _tree: object) -> None:
    context["meta"] = {"hide-toc": ""}  # the left one lists the sections too


def setup(app: Sphinx) -> None:
    app.add_source_suffix(".cells", "cells")
    app.add_source_parser(_CellsParser)
    app.connect("html-page-context", _one_sidebar, priority=100)
