from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from eslhelpers.course.cli import main
from eslhelpers.course.site.export import export_course
from tools.store_notebooks import LESSONS, NOTEBOOKS, WIDGET_VIEW

EXPORTED = [*LESSONS, *sorted(NOTEBOOKS.glob("homework/*.ipynb"))]
PAGES = [path.relative_to(NOTEBOOKS).with_suffix(".html").as_posix() for path in EXPORTED]


def read(page):
    return BeautifulSoup(page.read_text(encoding="utf-8"), "html.parser")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("export") / "course site"
    assert main(["export", str(folder)]) == 0
    return folder


@pytest.fixture
def export_lesson(tmp_path):
    def export(*cells):
        nbformat.write(new_notebook(cells=list(cells)), tmp_path / "01.ipynb")
        export_course(tmp_path, tmp_path / "site")
        return read(tmp_path / "site/01.html")

    return export


def test_the_index_lists_every_page_and_there_are_no_solutions(site):
    assert [link["href"] for link in read(site / "index.html").select("li a")] == PAGES
    written = {page.relative_to(site).as_posix() for page in site.rglob("*.html")}
    assert written == {"index.html", *PAGES}


@pytest.mark.parametrize("name", PAGES)
def test_links_and_scripts_stay_within_the_site(site, name):
    page = read(site / name)
    links = [urlsplit(link["href"]) for link in page.select("a[href]")]
    scripts = [urlsplit(script["src"]) for script in page.select("script[src]")]
    for url in [link for link in links if link.path and not link.scheme] + scripts:
        target = ((site / name).parent / unquote(url.path)).resolve()
        assert target.is_file() and target.is_relative_to(site.resolve()), url.geturl()


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_every_stored_picture_is_on_the_page_with_a_text_alternative(site, lesson):
    outputs = [out for cell in nbformat.read(lesson, 4).cells for out in cell.get("outputs", [])]
    stored = [out.data["image/png"] for out in outputs if "image/png" in out.get("data", {})]
    pictures = read(site / f"{lesson.stem}.html").select("img")
    assert [picture["src"].partition(",")[2] for picture in pictures] == stored
    assert all(len(picture["alt"].split()) >= 3 for picture in pictures)


def test_an_explorer_saved_while_live_shows_its_picture(export_lesson):
    bundle = {WIDGET_VIEW: {"model_id": "gone"}, "image/png": "AAAA", "text/plain": 'k: "3"'}
    cell = new_code_cell("explorer", outputs=[new_output("display_data", bundle)])
    (picture,) = export_lesson(new_markdown_cell("# Title"), cell).select("img")
    assert (picture["src"], picture["alt"]) == ("data:image/png;base64,AAAA", 'k: "3"')


def test_only_links_within_the_course_become_pages(export_lesson):
    text = "# Title\n\n[a](02.ipynb#Bias) [b](https://example.org/02.ipynb) `02.ipynb`"
    page = export_lesson(new_markdown_cell(text))
    links = [link["href"] for link in page.select("main p a")]
    assert links == ["02.html#Bias", "https://example.org/02.ipynb"]
    assert page.code.text == "02.ipynb"


def test_a_title_stays_text(export_lesson, tmp_path):
    assert export_lesson(new_markdown_cell("# p <n & <b>k")).title.text == "p <n & <b>k"
    assert read(tmp_path / "site/index.html").li.text == "p <n & <b>k"


def test_replaces_its_own_pages_but_nobody_elses(export_lesson, tmp_path):
    export_lesson(new_markdown_cell("# Old"))
    assert export_lesson(new_markdown_cell("# New")).title.text == "New"
    (tmp_path / "site/index.html").write_text("my home page")
    with pytest.raises(FileExistsError, match="index.html is not an exported page"):
        export_lesson(new_markdown_cell("# Newer"))
    assert (tmp_path / "site/index.html").read_text() == "my home page"
    assert read(tmp_path / "site/01.html").title.text == "New"
