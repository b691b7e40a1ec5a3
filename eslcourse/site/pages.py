"""One notebook as the HTML of its cells. book.py puts the rest of the page around it."""

import hashlib
import mimetypes
import re
from base64 import b64decode
from copy import deepcopy
from functools import cache
from pathlib import Path
from urllib.parse import quote

from bs4 import BeautifulSoup, Tag
from nbconvert import HTMLExporter
from nbformat import NotebookNode

from ..files import write_whole
from ..material import Material, links
from .recordings import looks_like_explorer

_WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


@cache
def _exporter() -> HTMLExporter:
    template = Path(__file__).with_name("cells.html.j2").read_text(encoding="utf-8")
    return HTMLExporter(
        raw_template=template, exclude_input_prompt=True, exclude_output_prompt=True
    )


def render_page(material: Material, name: Path, site: Path) -> str:
    """The HTML of a notebook's cells. Its pictures are written to `site`."""
    notebook = deepcopy(material.notebooks[name])
    _prepare(notebook)
    root = "../" * (len(name.parts) - 1)
    html, _ = _exporter().from_notebook_node(notebook, {"root": root})
    page = BeautifulSoup(html, "html.parser")
    _mend_links(page, material, name)
    for image in page.select('img[src^="data:image/"][src*=";base64,"]'):
        image["src"] = root + _write_picture(str(image["src"]), site)
    _open_with_title_and_download(page, name)
    return str(page)


def _prepare(notebook: NotebookNode) -> None:
    """Mark the core and the explorers for the template, and drop what needs a kernel."""
    core = False
    for index, cell in enumerate(notebook.cells):
        opens = cell.metadata.get("slideshow", {}).get("slide_type") in ("slide", "subslide")
        if opens or index == 0:
            core = "core" in cell.metadata.get("tags", [])
        cell.metadata["site"] = {
            "core": core,
            "explorer": looks_like_explorer(cell),
            "id": cell.get("id", f"cell-{index}"),
        }
        for output in cell.get("outputs", []):
            bundle = output.get("data", {})
            if "image/png" in bundle:
                output.data = {kind: bundle.get(kind, "") for kind in ("image/png", "text/plain")}
            bundle.pop(_WIDGET_VIEW, None)


def _mend_links(page: BeautifulSoup, material: Material, name: Path) -> None:
    for tag, attribute, target in list(links(page, name)):
        if target in material.notebooks:
            tag[attribute] = re.sub(r"\.ipynb(?=$|[#?])", ".html", str(tag[attribute]))
        elif target in material.left_out:
            tag.replace_with(str(tag.get("alt") or tag.get_text()))


def _write_picture(data_url: str, site: Path) -> str:
    kind, _, encoded = data_url.removeprefix("data:").partition(";base64,")
    content = b64decode(encoded)
    name = f"_pictures/{hashlib.sha256(content).hexdigest()[:16]}{mimetypes.guess_extension(kind)}"
    write_whole(site / name, content)
    return name


def _open_with_title_and_download(page: BeautifulSoup, name: Path) -> None:
    first = page.select_one(".esl-text > :is(h1, h2, h3, h4, h5, h6)")
    if first is None or first.name != "h1":
        first = _tag(page, "h1", name.stem, id="top")
        page.insert(0, opening := _tag(page, "div", "", **{"class": "esl-text"}))
        opening.append(first)
    first.insert_after(paragraph := _tag(page, "p", "", **{"class": "esl-download"}))
    paragraph.append(_tag(page, "a", "Download this notebook", href=quote(name.name), download=""))


def _tag(page: BeautifulSoup, kind: str, text: str, **attributes: str) -> Tag:
    tag = page.new_tag(kind, attrs=attributes)
    tag.string = text
    return tag
