"""Jupyter Notebook 7 is a second front end for the same lessons."""

from tests.browser.explorer_view import ExplorerView, explorer_cells
from tools.lab import open_notebook, serve
from tools.store_notebooks import NOTEBOOKS


def test_a_lesson_runs_and_its_sliders_move(browser):
    with (
        serve(NOTEBOOKS, app="notebook") as server,
        open_notebook(browser, server, "01_setup_and_epe.ipynb") as lesson,
    ):
        assert lesson.page.evaluate("window.jupyterapp.name") == "Jupyter Notebook"
        lesson.run_all()
        view = ExplorerView.in_cell(lesson, explorer_cells(lesson)[0])
        assert view.step(view.sliders.first)
        assert lesson.faults() == []
