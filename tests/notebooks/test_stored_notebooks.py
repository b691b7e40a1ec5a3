"""The notebooks as they are committed. `python tools/store_notebooks.py` cures most failures."""

import json
import re

import nbformat
import pytest

import eslhelpers as esl
from tools.store_notebooks import COMPANIONS, LESSONS, MASTERS, NOTEBOOKS, WIDGET_VIEW

each_notebook = pytest.mark.parametrize(
    "path",
    [*LESSONS, *COMPANIONS, *MASTERS, *sorted(NOTEBOOKS.glob("homework/*.ipynb"))],
    ids=lambda path: path.relative_to(NOTEBOOKS).as_posix(),
)
MACHINE_PATH = r"/(?:home|Users|root|tmp|work|var|opt)/|site-packages|\b[A-Z]:\\\\Users"
TIME_OR_ADDRESS = r"\b\d\d:\d\d:\d\d|\d{4}-\d\d-\d\d|\bat 0x[0-9a-fA-F]+"


def code_cells(path):
    return [cell for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == "code"]


def explorers_shown(cell):
    """Explorers that a cell makes at its top level: `explore.loss()`, `a = explore.loss()`."""
    called = re.findall(r"^(?:\w+ = )?(?:esl\.)?explore\.(\w+)\(", cell.source, re.MULTILINE)
    last_statement = re.findall(r"^[^\s)\]}].*", cell.source, re.MULTILINE)[-1:]
    is_displayed = any(re.match(r"(esl\.)?explore\.\w+\(|\w+$", line) for line in last_statement)
    return set(called) & set(esl.explore.ALL) if is_displayed else set()


@each_notebook
def test_is_valid_small_and_free_of_widget_state(path):
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    assert path.stat().st_size <= 1_500_000
    assert notebook.metadata.kernelspec.name == "python3"
    assert "widgets" not in notebook.metadata
    assert WIDGET_VIEW.encode() not in path.read_bytes()


@each_notebook
def test_says_nothing_of_when_or_where_it_ran(path):
    notebook = nbformat.read(path, as_version=4)
    for cell in notebook.cells:
        assert "execution" not in cell.metadata
        for output in cell.get("outputs", []):
            output.get("data", {}).pop("image/png", None)
    assert re.findall(f"{MACHINE_PATH}|{TIME_OR_ADDRESS}", json.dumps(notebook)) == []


@pytest.mark.parametrize("path", LESSONS + COMPANIONS + MASTERS, ids=lambda path: path.stem)
def test_was_run_once_from_top_to_bottom(path):
    counts = [cell.execution_count for cell in code_cells(path)]
    assert counts == list(range(1, len(counts) + 1))


def test_every_explorer_is_in_a_lesson_with_its_picture():
    shown = set()
    for cell in (cell for path in LESSONS for cell in code_cells(path)):
        if names := explorers_shown(cell):
            assert any("image/png" in out.get("data", {}) for out in cell.outputs), cell.source
            shown |= names
    assert shown == set(esl.explore.ALL)
