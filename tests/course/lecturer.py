"""Small notebooks of a lecturer's own."""

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

# Its picture and readout can be worked out by hand: a bar of height k, whose colour is a choice.
EXPLORER = """
from eslhelpers import explore

def frame(left, right):
    left.set(xlim=(0, 1), ylim=(0, 100))

def bar(left, right, k, n, colour, seed):
    left.bar(0.5, k, width=1, color=colour)
    return {"k times n": k * n, "colour": colour, "seed": seed}

controls = {
    "k": explore.slider("k", 5, 1, 100),
    "n": explore.slider("n", 20, 10, 100, 10),
    "colour": explore.choice("colour", "red", ["red", "blue"]),
}
(bars := explore.Explorer("A bar of height k.", controls, [frame, bar], 2, {"k": lambda n: n}))
"""


def explorer_cell(source, *settings):
    return new_code_cell(source, id="bars", metadata={"eslhelpers": {"settings": list(settings)}})


def write(path, text, *cells):
    """Write a notebook that opens with `text`. A string after that makes a code cell."""
    cells = [new_code_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=[new_markdown_cell(text), *cells]), path)
    return path
