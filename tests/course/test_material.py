"""Which files go with a notebook, and which notebooks may be handed out."""

from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from eslcourse.files import text_digest
from eslcourse.material import files_for, gather, read_notebook
from tests.course.lecturer import write

FILES = {
    "my_table.csv": "",
    "data/a.csv": "",
    "data/b.txt": "",
    "data/old/c.csv": "",
    "reader.py": "from pathlib import Path\nopen(Path(__file__).parent / 'my_table.csv')",
    "tools/__init__.py": "from .more import x",
    "tools/more.py": "x = open(__file__.replace('more.py', 'own.txt'))",
    "tools/own.txt": "",
}


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("# table = pd.read_csv('my_table.csv')\n# import reader", ""),
        ("print('Save it as my_table.csv')", ""),
        ("ax.plot(x, label='data'); s = f'{name}.csv'; t = '*' + '/' + './' + '..'", ""),
        (f"'{'long ' * 200}/*'; '\\0'; 'a\\0/*'; '/etc/hostname'", ""),
        ("%matplotlib inline\nopen('./my_table.csv')", "my_table.csv"),
        ("%%time\nopen('data/a.csv')", "data/a.csv"),
        ("Path('data') / 'old' / 'c.csv'", "data/old/c.csv"),
        ("open(f'data/{name}.txt')", "data/b.txt"),
        ("os.listdir('data/')", "data/a.csv data/b.txt data/old/c.csv"),
        ("import os, reader", "my_table.csv reader.py"),
        ("%run reader.py", "my_table.csv reader.py"),
        ("from tools.more import x", "tools/__init__.py tools/more.py tools/own.txt"),
    ],
)
def test_code_takes_the_files_that_its_strings_and_imports_name(tmp_path, code, expected):
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    notebook = read_notebook(write(tmp_path / "a.ipynb", "`my_table.csv`", code))
    found = files_for(notebook, Path("a.ipynb"), tmp_path)
    assert sorted(file.as_posix() for file in found) == expected.split()


def test_a_pasted_picture_is_no_file(tmp_path):
    pasted = new_markdown_cell('![](attachment:image.png) <img src="attachment:image.png">')
    pasted.attachments = {"image.png": {"image/png": "AAAA"}}
    write(tmp_path / "a.ipynb", "![](attachment:lost.png)", pasted)
    material = gather(tmp_path)
    assert (list(material.notebooks), material.report()) == ([Path("a.ipynb")], [])


@pytest.mark.parametrize(
    ("edit", "is_blank"),
    [
        (lambda cells: cells.append(new_code_cell("")), True),
        (lambda cells: cells[1].update(source="YOUR ANSWER HERE\n\nIt is 42."), False),
        (lambda cells: cells.append(new_markdown_cell("It is 42.")), False),
        (lambda cells: cells[0].update(source="Why? It is 42."), False),
    ],
)
def test_only_a_blank_student_copy_is_handed_out(tmp_path, edit, is_blank):
    write(tmp_path / "lesson.ipynb", "Text")
    stub = new_markdown_cell("YOUR ANSWER HERE", metadata={"nbgrader": {"solution": True}})
    copy = read_notebook(write(tmp_path / "hw.ipynb", "Why?", stub))
    copy.metadata.eslhelpers = {"blank": text_digest(copy)}
    edit(copy.cells)
    nbformat.write(copy, tmp_path / "hw.ipynb")
    assert (Path("hw.ipynb") in gather(tmp_path).notebooks) == is_blank
