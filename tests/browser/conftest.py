from contextlib import ExitStack

import nbformat
import pytest

from eslcourse.site.export import export_course
from tests.course.lecturer import EXPLORER, explorer_cell, write
from tools.lab import open_notebook, serve
from tools.static_site import host
from tools.store_notebooks import NOTEBOOKS

POINTER = """
from eslhelpers.explore._engine import Pointer

def square(ax):
    ax.set(xlim=(0, 4), ylim=(0, 2))

def pointed(**more):
    controls = {"x": explore.slider("x", 0, 0, 4), "y": explore.slider("y", 0, 0, 2)}
    layers = [square, lambda ax, x, y: {"at": f"{x},{y}"}]
    return explore.Explorer("A point.", controls, layers, _pointer=Pointer("x", "y", **more))

display(pointed(), pointed(click=print))
"""
INTERACT = (
    "import ipywidgets\n\nipywidgets.interact(lambda m=6: print('seven times', m, 'is', 7 * m));"
)
FORMULAS = r"$\newcommand{\risk}{R} a \coloneqq \textcolor{blue}{b}$ and then $\risk$"


@pytest.fixture(scope="session")
def sites(tmp_path_factory):
    """The folder of `course` and `recorded`. Their tests are one xdist group, to share them."""
    return tmp_path_factory.mktemp("sites")


@pytest.fixture(scope="session")
def hosted(sites):
    with host(sites) as address:
        yield address


@pytest.fixture(scope="session")
def course(sites):
    """The whole course, without sliders."""
    list(export_course(NOTEBOOKS, sites / "course site"))
    return sites / "course site"


@pytest.fixture(scope="session")
def recorded(sites):
    """A small site with sliders."""
    steps = {"eslhelpers": {"steps": [{"name": "one more", "add": [[2, 2, 1]]}]}}
    sketch = nbformat.v4.new_code_cell("explore.sketch()", id="sketch", metadata=steps)
    bars = explorer_cell(EXPLORER, {"k": 47, "n": 100})
    write(sites / "mine/a.ipynb", "# Bars", bars, POINTER, sketch, INTERACT)
    write(sites / "mine/formulas.ipynb", f"# Formulas\n\n{FORMULAS}")
    list(export_course(sites / "mine", sites / "recorded", sliders=True))
    return sites / "recorded"


@pytest.fixture
def run_cells(browser, tmp_path):
    """Open a notebook of the given cells (source text makes a code cell), and run it."""
    with ExitStack() as stack:

        def run(*cells, width=1280, **settings):
            cells = [nbformat.v4.new_code_cell(c) if isinstance(c, str) else c for c in cells]
            kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
            nbformat.write(
                nbformat.v4.new_notebook(cells=cells, metadata=kernel), tmp_path / "a.ipynb"
            )
            server = stack.enter_context(serve(tmp_path, **settings))
            notebook = stack.enter_context(open_notebook(browser, server, "a.ipynb", width=width))
            notebook.run_all()
            return notebook

        yield run
