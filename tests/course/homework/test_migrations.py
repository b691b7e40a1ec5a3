"""Grading folders that earlier releases wrote, with typed marks, attachments and late files."""

import zipfile
from pathlib import Path
from unittest import mock

import pytest
from traitlets.config import PyFileConfigLoader

from eslcourse.homework.marks import folder
from eslcourse.homework.run.scoring import Runner


@pytest.fixture
def old(office):
    return unpacked(office, "format_1.zip")


def unpacked(office, name):
    with zipfile.ZipFile(Path(__file__).parent / "fixtures" / name) as archive:
        archive.extractall(office.root)
    return office


EXPECTED = [
    ("annle", "501", "graded", "9.5", "False"),
    ("foxbo", "504", "graded", "4", "False"),
    ("hal", "", "graded", "9", "False"),  # it was read as student "quiz", with Canvas id 2026
    ("kodi", "502", "duplicate", "10", "True"),
    ("yuma", "505", "graded", "10", "False"),
]


def table(old):
    return old.table("student", "lms_id", "status", "score", "needs_manual_grade")


def test_marks_are_kept_in_one_row_for_each_student_and_nobody_is_run_again(old):
    assert ("foxbo_504_link", "") in old.table("student", "score")
    with mock.patch.object(Runner, "score", side_effect=AssertionError):
        rows = old.grade()
    assert table(old) == EXPECTED
    page = old.page(rows["annle_501_9001_hw.ipynb"])
    assert "<strong>Good</strong>" in page and "<msup>" in page and "SECRET" not in page
    assert "A hidden check did not pass" in old.page(rows["foxbo_504_9004_hw.ipynb"])
    assert not list(old.out.glob("grades-edited*"))


def test_each_of_two_notebooks_keeps_the_mark_typed_on_it(old):
    for name, score in (("kodi_502_9002_hw.ipynb", "8.5"), ("kodi_502_9003_hw-1.ipynb", "10")):
        old.grade("--assign", name, "502")
        assert table(old)[3] == ("kodi", "502", "graded", score, "False")


def test_an_interrupted_migration_and_an_edited_master_lose_nothing(old):
    with (
        mock.patch.object(folder.GradingFolder, "save", side_effect=KeyboardInterrupt),
        pytest.raises(KeyboardInterrupt),
    ):
        old.grade()
    edits = {"text3": "Why has no square a minus sign?", "p2_check": "assert square(-2) == 4"}
    old.hand_out(old.master().set(**edits))
    old.grade()
    assert table(old) == EXPECTED


def test_format_2_keeps_its_marks_its_assigned_file_and_its_formgrader(office):
    old = unpacked(office, "format_2.zip")
    before, sources = (
        old.table("student", "file", "score", "feedback"),
        [old.inbox, old.root / "mail"],
    )
    with mock.patch.object(Runner, "score", side_effect=AssertionError):
        rows = old.grade(source=sources)
    assert old.table("student", "file", "score", "feedback") == before
    assert [row[2] for row in before] == ["9.5", "6", "10"]
    assert "<strong>Good</strong>" in old.page(rows["annle_501_9001_hw.ipynb"])
    assert PyFileConfigLoader(str(old.out / "nbgrader_config.py")).load_config().Exchange.root
    assert "GradeUI" in (old.out / "autograded/hal/hw/hw.ipynb").read_text(encoding="utf-8")
    rows = old.grade("--assign", "kodi_502_9002_hw.ipynb", "502", source=sources)
    assert rows["kodi_502_9002_hw.ipynb"]["score"] == "3.5"
