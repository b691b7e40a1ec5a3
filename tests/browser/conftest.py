from contextlib import ExitStack

import nbformat
import pytest

from tools.lab import open_notebook, serve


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
