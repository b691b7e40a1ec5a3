import nbformat
import pytest
from nbclient.exceptions import CellExecutionError
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from tools.store_notebooks import store

WIDGET_WITH_PICTURE = """
import ipywidgets
bundle = ipywidgets.IntSlider()._repr_mimebundle_() | {"image/png": "AAAA", "text/plain": "k = 3"}
display(bundle, raw=True)
"""
FIGURES = """
import matplotlib.pyplot as plt
from eslhelpers._alt_text import describe_figures
describe_figures()
plt.subplots(label='Error "falls" with n')
plt.subplots()[1].set(title="Bias", xlabel="$k$", ylabel="error")
plt.show()
"""


@pytest.mark.slow
def test_stores_pictures_and_nothing_that_changes_between_runs(tmp_path):
    path = tmp_path / "lesson.ipynb"
    cells = [
        new_markdown_cell("# Title", metadata={"slideshow": {"slide_type": "slide"}}),
        new_code_cell(WIDGET_WITH_PICTURE, metadata={"execution": {"shell.execute_reply": "noon"}}),
        new_code_cell(FIGURES, metadata={"slideshow": {"slide_type": "-"}}),
    ]
    our_own = {"earlier_edition": ["p3_why"]}
    nbformat.write(new_notebook(cells=cells, metadata={"widgets": {}, "eslhelpers": our_own}), path)

    assert store(path)
    first = path.read_bytes()
    assert not store(path)
    assert path.read_bytes() == first

    notebook = nbformat.read(path, as_version=4)
    _, widget, figures = notebook.cells
    assert [cell.id for cell in notebook.cells] == [cell.id for cell in cells]
    assert "widgets" not in notebook.metadata
    assert notebook.metadata.eslhelpers == our_own
    assert widget.metadata == figures.metadata == {"slideshow": {"slide_type": "fragment"}}
    assert widget.outputs[0].data == {"image/png": "AAAA", "text/plain": "k = 3"}
    assert [set(output.data) for output in figures.outputs] == [{"image/png", "text/plain"}] * 2
    assert [output.metadata["image/png"]["alt"] for output in figures.outputs] == [
        'Error "falls" with n',
        "Bias; error against k",
    ]


@pytest.mark.parametrize(
    "source, cause",
    [
        ("import warnings; warnings.warn('careful')", "careful"),
        ("import warnings; warnings.warn('soon gone', FutureWarning)", "wrote to stderr"),
        ("%nonesuch", "nonesuch"),
    ],
)
@pytest.mark.slow
def test_a_notebook_that_complains_is_left_as_it_was(tmp_path, source, cause):
    path = tmp_path / "lesson.ipynb"
    nbformat.write(new_notebook(cells=[new_code_cell(source)]), path)
    before = path.read_bytes()
    with pytest.raises((CellExecutionError, ValueError), match=cause):
        store(path)
    assert path.read_bytes() == before
