"""Every lesson in JupyterLab: as stored, after Run All, and as slides."""

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser.explorer_view import ExplorerView, explorer_cells
from tests.browser.lecturer import touch_each_kind_of_control, written
from tools.check_slides import on_the_wall, present, visit_slides
from tools.lab import PATIENCE_SECONDS, open_notebook, serve
from tools.store_notebooks import LESSONS, NO_BOOK_DATA, NOTEBOOKS, lacks_book_data


@pytest.fixture(scope="module", params=LESSONS, ids=lambda path: path.stem)
def path(request):
    return request.param


@pytest.fixture(scope="module")
def lesson(browser, path):
    if lacks_book_data(path):
        pytest.skip(f"{path.name} {NO_BOOK_DATA}")
    with serve(NOTEBOOKS) as server, open_notebook(browser, server, path.name) as notebook:
        notebook.run_all()
        yield notebook


def test_stored_lesson_shows_its_pictures_trusted_or_not(browser, path):
    cells = nbformat.read(path, as_version=4).cells
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    stored = sum("image/png" in output.get("data", {}) for output in outputs)
    with serve(NOTEBOOKS) as server:
        for trusted in (False, True):
            if trusted:
                server.trust(path.name)
            with open_notebook(browser, server, path.name) as notebook:
                code = [cell for cell in notebook.cells() if cell.get("outputs")]
                assert all(cell["metadata"]["trusted"] for cell in code) == trusted
                assert notebook.faults() == []
                pictures = notebook.page.locator(".jp-OutputArea img")
                expect(pictures).to_have_count(stored, timeout=PATIENCE_SECONDS * 1000)
                pictures.evaluate_all("images => Promise.all(images.map(one => one.decode()))")


def test_a_slider_of_each_explorer_changes_its_picture(lesson):
    assert explorer_cells(lesson)
    for index in explorer_cells(lesson):
        view = ExplorerView.in_cell(lesson, index)
        assert view.step(view.sliders.first), f"cell {index}"
    assert lesson.faults() == []


def test_every_picture_has_a_text_alternative(lesson):
    pictures = lesson.page.locator(".jp-OutputArea img")
    texts = pictures.evaluate_all("images => images.map(image => image.alt || image.title)")
    assert texts
    assert [text for text in texts if len(text.split()) < 3] == []


@pytest.mark.parametrize("size", [(1280, 720), (1920, 1080), (1024, 768)], ids=str)
def test_page_down_alone_shows_every_step_whole_whatever_is_touched(lesson, size):
    before = written(lesson)
    lesson.page.set_viewport_size({"width": size[0], "height": size[1]})
    present(lesson)
    faults = []
    try:
        for found in visit_slides(lesson):
            faults += found
            wall = on_the_wall(lesson)
            touch_each_kind_of_control(lesson.page)
            assert on_the_wall(lesson) == wall
    finally:
        lesson.page.keyboard.press("Escape")
    assert faults == []
    assert written(lesson) == before
