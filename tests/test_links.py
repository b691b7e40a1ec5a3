"""Relative links in the README, the manual and the notebooks lead somewhere."""

import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

ROOT = Path(__file__).resolve().parents[1]
PATTERNS = ["*.md", "data/*.md", "docs/*.md", "notebooks/[0-9]*.ipynb", "notebooks/*/hw?.ipynb"]
DOCUMENTS = sorted(path for pattern in PATTERNS for path in ROOT.glob(pattern))


def rendered(path):
    if path.suffix == ".ipynb":
        cells = nbformat.read(path, as_version=4).cells
        texts = [(c.source, c.get("attachments")) for c in cells if c.cell_type == "markdown"]
    else:
        texts = [(path.read_text(encoding="utf-8"), None)]
    pages = (
        MarkdownWithMath(renderer=IPythonRenderer(escape=False, attachments=pasted)).render(text)
        for text, pasted in texts
    )
    return BeautifulSoup("".join(pages), "html.parser")


def anchors(path):
    """The names that JupyterLab gives a notebook's headings, and GitHub a Markdown file's."""
    titles = [heading.text.rstrip("¶") for heading in rendered(path).select("h1, h2, h3, h4")]
    if path.suffix == ".md":
        titles = [re.sub(r"[^\w -]", "", title.lower()) for title in titles]
    return {title.replace(" ", "-") for title in titles}


def broken_links(path):
    broken = []
    for tag in rendered(path).select("a[href]:not(.anchor-link), img[src]"):
        url = urlsplit(tag.get("href") or tag["src"])
        if url.scheme:
            continue
        target = path.parent / unquote(url.path) if url.path else path
        if not target.exists() or (url.fragment and unquote(url.fragment) not in anchors(target)):
            broken.append(url.geturl())
    return broken


@pytest.mark.parametrize("path", DOCUMENTS, ids=lambda path: path.relative_to(ROOT).as_posix())
def test_links_resolve(path):
    assert broken_links(path) == []


def test_a_missing_file_picture_or_heading_is_found(tmp_path):
    page = tmp_path / "a.md"
    page.write_text("# The book's data\n[a](a.md#the-books-data) [b](b.md) ![c](c.png) [d](#data)")
    assert broken_links(page) == ["b.md", "c.png", "#data"]
