"""Every lesson in JupyterLab: as stored, after Run All, and as slides.

A lesson is opened once, and its tests follow each other as a reader's steps do.
"""

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser.explorer_view import ExplorerView, explorer_cells
from tests.browser.lecturer import touch_each_kind_of_control, written
from tools.check_slides import faults_of_fit, on_the_wall, present, visit_slides
from tools.lab import PATIENCE_SECONDS, open_notebook, serve
from tools.store_notebooks import COMPANIONS, LESSONS, NO_BOOK_DATA, NOTEBOOKS, lacks_book_data

OTHER_SCREENS = [{"width": 1920, "height": 1080}, {"width": 1024, "height": 768}]
EACH_LESSON = [
    pytest.param(path, id=path.stem, marks=pytest.mark.xdist_group(path.stem))
    for path in LESSONS + COMPANIONS
]


@pytest.fixture(scope="module")
def server():
    with serve(NOTEBOOKS) as server:
        yield server


@pytest.fixture(scope="module", params=EACH_LESSON)
def path(request):
    return request.param


@pytest.fixture(scope="module")
def stored(browser, server, path):
    with open_notebook(browser, server, path.name) as notebook:
        yield notebook


@pytest.fixture(scope="module")
def lesson(stored, path):
    if lacks_book_data(path):
        pytest.skip(f"{path.name} {NO_BOOK_DATA}")
    stored.run_all()
    return stored


def assert_shows_its_pictures(notebook, path, trusted):
    cells = nbformat.read(path, as_version=4).cells
    outputs = [output.get("data", {}) for cell in cells for output in cell.get("outputs", [])]
    with_outputs = [cell for cell in notebook.cells() if cell.get("outputs")]
    assert all(cell["metadata"]["trusted"] for cell in with_outputs) == trusted
    assert notebook.faults() == []
    pictures = notebook.page.locator(".jp-OutputArea img")
    count = sum("image/png" in data for data in outputs)
    expect(pictures).to_have_count(count, timeout=PATIENCE_SECONDS * 1000)
    pictures.evaluate_all("images => Promise.all(images.map(one => one.decode()))")


def test_stored_lesson_shows_its_pictures(stored, path):
    assert_shows_its_pictures(stored, path, trusted=False)


def test_a_slider_of_each_explorer_changes_its_picture(lesson, path):
    assert bool(explorer_cells(lesson)) == (path in LESSONS)
    for index in explorer_cells(lesson):
        view = ExplorerView.in_cell(lesson, index)
        assert view.step(view.sliders.first), f"cell {index}"
    assert lesson.faults() == []


def test_every_picture_has_a_text_alternative(lesson):
    pictures = lesson.page.locator(".jp-OutputArea img")
    texts = pictures.evaluate_all("images => images.map(image => image.alt || image.title)")
    assert [text for text in texts if len(text.split()) < 3] == []


def test_page_down_alone_shows_every_step_whole_on_any_screen_whatever_is_touched(lesson):
    before, usual_screen, faults = written(lesson), lesson.page.viewport_size, []
    present(lesson)
    for number, found in enumerate(visit_slides(lesson), 1):
        faults += found
        wall = on_the_wall(lesson)
        for screen in OTHER_SCREENS:
            lesson.page.set_viewport_size(screen)
            faults += [f"slide {number} at {screen} {fault}" for fault in faults_of_fit(lesson)]
        lesson.page.set_viewport_size(usual_screen)
        touch_each_kind_of_control(lesson.page)
        assert on_the_wall(lesson) == wall
    lesson.page.keyboard.press("Escape")
    assert faults == []
    assert written(lesson) == before


def test_a_trusted_lesson_shows_its_pictures_too(browser, tmp_path):
    # Trust changes only how each kind of output is shown, and this lesson stores every kind.
    path = NOTEBOOKS / "06_real_data.ipynb"
    assert all(kinds_of_output(other) <= kinds_of_output(path) for other in LESSONS)
    (tmp_path / path.name).write_bytes(path.read_bytes())
    with serve(tmp_path) as server:
        server.trust(path.name)
        with open_notebook(browser, server, path.name) as notebook:
            assert_shows_its_pictures(notebook, path, trusted=True)


def kinds_of_output(path):
    cells = nbformat.read(path, as_version=4).cells
    return {kind for c in cells for out in c.get("outputs", []) for kind in out.get("data", {})}
