"""The project's nbval set-up, run on notebooks that it must reject."""

import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

from tools.store_notebooks import BOOK_LESSON

ROOT = Path(__file__).parents[2]


def stored(source, text=None, stream="stdout"):
    outputs = [new_output("stream", name=stream, text=text)] if text else []
    return new_code_cell(source, execution_count=1, outputs=outputs)


# Each cell, and a word of the failure it must cause.
CASES = {
    "another number": (stored("print(0.211)", "0.210\n"), "0.211"),
    "a user warning": (stored("import warnings; warnings.warn('careful')"), "UserWarning"),
    "a NumPy warning": (stored("import numpy; x = numpy.log(0)"), "RuntimeWarning"),
    "a future warning": (stored("import warnings; warnings.warn('x', FutureWarning)"), "stderr"),
    "an unknown magic": (stored("%nonesuch\nassert False"), "stderr"),
    "a stored complaint": (
        stored("import sys; print('x', file=sys.stderr)", "x\n", "stderr"),
        "wrote to stderr",
    ),
    "a cell never run": (new_code_cell("print(1)"), "Nothing is stored"),
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("nbval")
    cells = [cell for cell, _ in CASES.values()] + [stored("print(0.21)", "0.21\n")]
    nbformat.write(new_notebook(cells=cells), folder / "00_cases.ipynb")
    nbformat.write(new_notebook(cells=[stored("assert False")]), folder / BOOK_LESSON)
    for name in ("conftest.py", "pyproject.toml"):
        (folder / name).write_bytes((ROOT / name).read_bytes())
    subprocess.run(
        [sys.executable, "-m", "pytest", ".", "--junitxml=results.xml"],
        cwd=folder,
        env=os.environ | {"ESLHELPERS_BOOK_DATA": "", "PYTHONPATH": str(ROOT)},
    )
    cases = ElementTree.parse(folder / "results.xml").iter("testcase")
    return dict(zip([*CASES, "the same number", "the book lesson"], cases, strict=True))


@pytest.mark.parametrize("case", CASES)
@pytest.mark.slow
def test_fails_on(results, case):
    assert CASES[case][1] in results[case].find("failure").text


@pytest.mark.slow
def test_passes_the_same_number(results):
    assert list(results["the same number"]) == []


@pytest.mark.slow
def test_skips_the_book_lesson_without_its_data_and_says_why(results):
    assert "ESLHELPERS_BOOK_DATA" in results["the book lesson"].find("skipped").get("message")
