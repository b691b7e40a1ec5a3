import json
import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

pytestmark = pytest.mark.usefixtures("office")


def release(course, master):
    master.save(course.master_path)
    course.command("release", course.master_path, "--out", course.root / "released")
    return (course.root / "released" / "hw.ipynb").read_text(encoding="utf-8")


@pytest.mark.slow
def test_cells_are_those_that_nbgrader_releases(course):
    course.master().save(course.root / "source" / "hw" / "hw.ipynb")
    command = [sys.executable, "-m", "nbgrader", "generate_assignment", "hw"]
    subprocess.run(command, cwd=course.root, check=True, capture_output=True)
    theirs = json.loads((course.root / "release" / "hw" / "hw.ipynb").read_bytes())
    for cell in (cell for cell in theirs["cells"] if cell["cell_type"] == "code"):
        cell["metadata"]["tags"] = ["raises-exception"]
    assert json.loads(release(course, course.master()))["cells"] == theirs["cells"]
    nbformat.validate(course.untouched().content)


def test_nothing_secret_is_left(course):
    master = course.master()
    master.content["metadata"]["widgets"] = {"state": "SECRET"}
    master["p1_answer"]["outputs"] = [{"output_type": "stream", "name": "stdout", "text": "SECRET"}]
    master["p3_why"]["attachments"] = {"proof.png": {"image/png": "SECRET"}}
    master.set(text3="Why?\n=== BEGIN MARK SCHEME ===\nSECRET\n=== END MARK SCHEME ===")
    text = release(course, master)
    assert "SECRET" not in text and "8642" not in text and "Why?" in text


def test_a_master_without_cell_ids_gets_ones_that_outlast_an_edit(course):
    master = course.master()
    for cell in master.cells:
        del cell["id"]
    first = json.loads(release(course, master))["cells"]
    master.cells[:0] = [{"cell_type": "markdown", "metadata": {}, "source": "New."}] * 2
    second = json.loads(release(course, master))["cells"]
    assert second[2:] == first and second[0]["id"] != second[1]["id"]


@pytest.mark.parametrize(
    ("sources", "words"),
    [
        ({"p1_check": "### BEGIN HIDDEN TEST\nx\n### END HIDDEN TESTS"}, "cell 5, BEGIN HIDDEN"),
        ({"p1_check": "# begin hidden tests\nx\n# end hidden tests"}, "cell 5.*misspelt"),
        ({"setup": "### BEGIN SOLUTION\nx\n### END SOLUTION"}, "cell 2: Solution region"),
        ({"p1_check": "### AUTOTEST double(6)"}, "cell 5 uses AUTOTEST"),
        ({"p1_check": "### HASHED AUTOTEST double(6)"}, "cell 5 uses AUTOTEST"),
        ({"p1_check": "assert double(1) == 3, 'odd'"}, "own check p1_check .AssertionError: odd"),
        ({"setup": "import lost\nk = 2", "p2_check": "k"}, "p2_check .ModuleNotFoundError.*lost"),
    ],
)
def test_a_master_that_would_leak_or_mark_wrongly_is_refused(course, sources, words):
    with pytest.raises(ValueError, match=words):
        release(course, course.master().set(**sources))
    assert not (course.root / "released").exists()


def test_a_check_that_the_blank_copy_passes_is_named(course, capsys):
    release(course, course.master())
    assert "Warning" not in capsys.readouterr().out
    release(course, course.master().set(p2_check="assert callable(square)"))
    assert "the blank copy passes p2_check, and earns 5 of its 5" in capsys.readouterr().out


def test_bad_metadata_is_refused(course):
    with pytest.raises(ValueError, match="Duplicate grade id: p1_check"):
        release(course, course.master().paste("p1_check"))
    with pytest.raises(ValueError, match="not an nbgrader master"):
        release(course, course.master().strip())


def test_work_is_never_overwritten(course):
    answered = course.solved().save(course.root / "student" / "hw.ipynb")
    older = course.master().save(course.root / "last year" / "hw.ipynb")
    for path in (course.master_path, answered, older):
        before = path.read_bytes()
        with pytest.raises(ValueError, match="master itself|not an unanswered"):
            course.command("release", course.master_path, "--out", path.parent)
        assert path.read_bytes() == before


@pytest.mark.slow
def test_registering_the_commands_does_not_import_nbgrader():
    code = "import sys, eslcourse.homework.commands; sys.exit('nbgrader' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_the_manuals_master_releases_without_a_warning(course, capsys):
    manual = (Path(__file__).parents[3] / "docs" / "writing-homework.md").read_text("utf-8")
    sources = re.findall(r"^```\w+\n(.*?)\n```", manual, re.DOTALL | re.MULTILINE)
    names = ["text1", "setup", "p1_answer", "p1_check", "p3_why"]
    master = course.master().set(**dict(zip(names, sources, strict=False)))
    master.cells[:] = [master[name] for name in names]
    text = release(course, master)
    assert "def middle" in text and not re.search("sorted|even count|Model answer", text)
    assert "Warning" not in capsys.readouterr().out
