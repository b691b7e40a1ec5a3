"""The course as a book: from disk, with no network, on a phone and on paper."""

from pathlib import Path
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from bs4 import BeautifulSoup

from eslcourse.cli import main
from tools.lab import page_faults
from tools.static_site import visit
from tools.store_notebooks import COMPANIONS, LESSONS, NOTEBOOKS

EXPORTED = [*LESSONS, *COMPANIONS, *sorted(NOTEBOOKS.glob("homework/*.ipynb"))]
PAGES = [path.relative_to(NOTEBOOKS).with_suffix(".html").as_posix() for path in EXPORTED]
PHONE, A4 = {"width": 390, "height": 844}, {"width": 718, "height": 1047}  # inside 1 cm margins
CUT_OFF = """paper => {
    const column = document.querySelector("article").getBoundingClientRect();
    const sticksOut = part => part.getBoundingClientRect().right > column.right + 1;
    const scrolls = part => part.scrollWidth > part.clientWidth + 1;
    const all = selector => [...document.querySelectorAll(`article :is(${selector})`)];
    const parts = [
        ...all(`.MathJax .math, img, pre, code${paper ? ", table" : ""}`).filter(sticksOut),
        ...all("pre").filter(scrolls),
        ...[document.documentElement].filter(scrolls),
    ];
    return parts.map(part => part.textContent.slice(0, 60).toWellFormed());
}"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("export") / "course site"
    assert main(["export", str(folder)]) == 0
    return folder


@pytest.fixture
def phone(browser):
    page = browser.new_page(offline=True, viewport=PHONE)
    failed = []
    page.on("requestfailed", lambda request: failed.append(request.url))
    page.on("pageerror", lambda error: failed.append(error))
    yield page
    page.close()
    assert set(failed) <= {"about:blank"}  # MathJax measures text against a blank font


def read(page):
    return BeautifulSoup(page.read_bytes(), "html.parser")


def test_the_index_lists_every_lesson_and_homework_at_its_address(site):
    listed = [link["href"] for link in read(site / "index.html").select("article li a")]
    assert [name for name in listed if name in PAGES] == PAGES
    assert not list(site.rglob("solutions"))


@pytest.mark.parametrize("name", PAGES)
def test_a_page_has_its_pictures_its_notebook_and_links_that_lead_somewhere(site, name):
    page, source = read(site / name), NOTEBOOKS / Path(name).with_suffix(".ipynb")
    for tag in page.select("a[href], [src], link[rel=stylesheet]"):
        url = urlsplit(tag.get("href") or tag["src"])
        if url.path and not (url.scheme and tag.name == "a"):
            target = ((site / name).parent / unquote(url.path)).resolve()
            assert target.is_file() and target.is_relative_to(site.resolve()), url.geturl()
    download = (site / name).with_name(page.select_one("a[download]")["href"])
    assert download.read_bytes() == source.read_bytes()
    outputs = [out for cell in nbformat.read(source, 4).cells for out in cell.get("outputs", [])]
    pictures = page.select("article img")
    assert len(pictures) == sum("image/png" in out.get("data", {}) for out in outputs)
    assert all(len(picture["alt"].split()) >= 3 for picture in pictures)


@pytest.mark.parametrize("name", PAGES)
def test_nothing_is_cut_off_on_a_phone_or_on_paper(site, phone, name):
    visit(phone, (site / name).as_uri())
    assert phone.locator("article .MathJax").count() > 0
    assert page_faults(phone) == []
    assert phone.locator("details[open]").count() == 0
    phone.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert phone.locator("details:not([open])").count() == 0
    assert phone.evaluate(CUT_OFF, False) == []
    phone.set_viewport_size(A4)
    phone.emulate_media(media="print")
    assert phone.evaluate(CUT_OFF, True) == []


def test_the_check_sees_a_formula_and_a_line_that_are_cut_off(site, phone):
    visit(phone, (site / PAGES[-1]).as_uri())
    for style in (".MathJax { font-size: 5em !important }", "pre { white-space: pre !important }"):
        tag = phone.add_style_tag(content=style)
        assert len(phone.evaluate(CUT_OFF, False)) > 1
        tag.evaluate("tag => tag.remove()")


def test_search_sidebar_and_next_work_by_keyboard_on_a_phone(site, phone):
    visit(phone, (site / "index.html").as_uri())
    for _ in range(10):
        if not phone.evaluate("document.activeElement.matches('.sidebar-search')"):
            phone.keyboard.press("Tab")
    phone.wait_for_function("document.activeElement.getBoundingClientRect().left >= 0")
    phone.keyboard.type("Voronoi\n")
    phone.wait_for_url("**/search.html*")
    phone.wait_for_selector("html[data-typeset]", state="attached")
    phone.locator(f'#search-results a[href^="{PAGES[1]}"]').first.press("Enter")
    sections = phone.locator(".sidebar-tree .current .toctree-l2")
    sections.filter(has_text="Check yourself").wait_for(state="attached")
    assert phone.locator("a.prev-page").get_attribute("href") == PAGES[0]
    assert phone.locator("a.next-page").get_attribute("href") == PAGES[2]
