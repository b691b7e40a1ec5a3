import subprocess
import sys
from pathlib import Path

import pytest

from eslhelpers.course.cli import main
from tools.lab import Server, await_server, private_environment, stop
from tools.store_notebooks import LESSONS, NOTEBOOKS


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.*")}


def test_copies_the_lessons_and_homework_but_no_solutions(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(["start", "--copy-only"]) == 0
    originals = [*LESSONS, *NOTEBOOKS.glob("homework/*.ipynb")]
    expected = {path.relative_to(NOTEBOOKS): path.read_bytes() for path in originals}
    assert contents(tmp_path / "esl-course") == expected


def test_again_keeps_edits_says_so_and_restores_what_is_missing(tmp_path, capsys):
    argv = ["start", str(tmp_path), "--copy-only"]
    main(argv)
    edited = Path("homework/hw1.ipynb")
    (tmp_path / edited).write_text("my answers")
    (tmp_path / "notes.txt").write_text("my notes")
    before = contents(tmp_path)
    (tmp_path / LESSONS[1].name).unlink()
    capsys.readouterr()

    assert main(argv) == 0
    assert contents(tmp_path) == before
    copied, kept, _ = capsys.readouterr().out.splitlines()
    assert copied.startswith("Copied 1 notebook to")
    assert kept == f"Kept your version of {edited}"


def test_a_copy_cut_short_is_not_taken_for_the_students_work(tmp_path, monkeypatch):
    def fill_the_disk(path, _):
        path.write_text("{")
        raise OSError("No space left on device")

    argv = ["start", str(tmp_path), "--copy-only"]
    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", fill_the_disk)
        assert main(argv) == 1
    assert main(argv) == 0
    assert (tmp_path / LESSONS[0].name).read_bytes() == LESSONS[0].read_bytes()
    assert not list(tmp_path.glob(".*"))


@pytest.fixture
def started(tmp_path):
    command = [sys.executable, "-m", "eslhelpers", "start", "my course"]
    options = ["--no-browser", "--ip=127.0.0.1", "--IdentityProvider.token=passed-on"]
    environment = private_environment(tmp_path)
    with (tmp_path / "log").open("wb") as log:
        process = subprocess.Popen(command + options, cwd=tmp_path, env=environment, stderr=log)
    try:
        yield Server(tmp_path, await_server(process, tmp_path)["url"], "passed-on", environment)
    finally:
        stop(process)


def test_opens_jupyterlab_on_lesson_1_of_the_copy(started, tmp_path):
    (tmp_path / "my course" / "mine.txt").touch()
    served = {entry["name"] for entry in started.request("GET", "api/contents")["content"]}
    assert served == {"mine.txt", "homework", *(lesson.name for lesson in LESSONS)}
    (page_for_the_browser,) = tmp_path.glob("runtime/jpserver-*-open.html")
    assert f"/lab/tree/{LESSONS[0].name}?token=passed-on" in page_for_the_browser.read_text()
