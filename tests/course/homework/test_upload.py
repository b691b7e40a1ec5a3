"""From a download to what the learning system takes back. The forms are those of its source."""

import csv
import io
import json
import re
import zipfile

import nbformat
import pytest

from eslcourse.homework.platforms.sheet import read_sheet

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Homework 10 (70),{title} (71),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,{most},(read only)
"Ko, Di",501,00123,dk1,=A,4.50,,90.00
"Ko, Di",502,00124,dk2,A,,,
"Núñez, Zoë",503,00125,zn,A,EX,,
"Fox, Bo",504,00126,bf,B,,,
"Le, Ann",505,00127,al,B,,EX,
"Ma, Yu",506,00128,ym,B,,3.00,
"""
MOODLE = """\
Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,\
Last modified (submission),Last modified (grade),Feedback comments
Participant 11,Di Ko,a@example.org,Submitted,,10.00,Yes,"Monday, 5 October 2026, 9:00 AM",-,
Participant 12,Di Ko,b@example.org,Submitted,,10.00,Yes,-,-,"Two
lines"
Participant 13,Zoë O'Neil,c@example.org,Submitted,,10.00,Yes,-,-,
Participant 14,Bo Fox,d@example.org,No submission,,10.00,Yes,-,-,
"""
GERMAN = """\
ID,Vollständiger Name,Status,Bewertung,Bestwertung,Zuletzt geändert (Abgabe),\
Zuletzt geändert (Bewertung)
Teilnehmer/in11,Di Ko,Abgegeben,,"10,00",-,-
"""


def canvas(title="HW", most="10.00"):
    return CANVAS.format(title=title, most=most)


def parsed(text, delimiter=","):
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))


def upload(office, sheet, files, *options):
    path = office.root / "export.csv"
    path.write_bytes(sheet.encode() if isinstance(sheet, str) else sheet)
    office.grade("--gradebook", path, *options, source=office.zip("download.zip", files))
    return (office.out / "upload" / "grades.csv").read_bytes()


def feedback(office):
    with zipfile.ZipFile(office.out / "upload" / "feedback.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def listed(office, heading):
    return re.search(rf"{heading}.*:\n((?:  .*\n)+)", office.summary())[1].split("\n")[:-1]


def test_canvas_gets_its_own_sheet_back_and_feedback_that_opens(office):
    half = office.solved(p2_answer="def square(x):\n    return 0")
    files = {
        "kodi_501_9001_hw.ipynb": office.solved(),
        "kodi_502_9000_notes.pdf": b"%PDF",
        "kodi_LATE_502_9002_hw.zip": office.zip("own.zip", {"hw.ipynb": half}).read_bytes(),
        "nunezzoe_503_9003_hw.ipynb": office.solved(p3_why="Not marked yet."),
        "leann_505_9005_hw.ipynb": office.solved(),
        "team_1_506_9006_hw.ipynb": office.untouched(),
        "foxbo_777_9007_hw.ipynb": office.solved(),  # Bo Fox's name, but not his id
    }
    expected = parsed(canvas())
    expected[3][6], expected[4][6], expected[8][6] = "8", "3", "0"
    assert parsed(upload(office, canvas(), files).decode()) == expected
    assert listed(office, "No submission") == ["  Fox, Bo (504)"]
    assert listed(office, "No student") == ["  foxbo (777), foxbo_777_9007_hw.ipynb"]
    assert listed(office, "Unfinished") == ["  nunezzoe (503)"]
    assert listed(office, "Excused") == ["  Le, Ann (505)"]
    assert listed(office, "The sheet had") == ["  Ma, Yu (506): 3.00 becomes 0"]
    assert "maximum" not in office.summary()

    # Canvas reads the first two numbers, and gives the file the name of that attachment.
    sent = {
        tuple(part for part in name.split("_") if part.isdecimal())[:2]: content
        for name, content in feedback(office).items()
    }
    assert list(sent) == [("501", "9001"), ("502", "9002"), ("506", "9006")]
    nbformat.validate(notebook := json.loads(sent["501", "9001"]))
    assert "8 of 10 points" in "".join(notebook["cells"][0]["source"])
    assert not re.search(b"SECRET|8642|grade_id", sent["501", "9001"])
    page = zipfile.ZipFile(io.BytesIO(sent["502", "9002"])).read("hw-feedback.html")
    assert b"3 of 10 points" in page


def test_an_emailed_file_reaches_the_sheet_by_id_and_never_by_name(office):
    files = {"Fox, Bo.ipynb": office.solved(), "anon_501_9000_hw.ipynb": office.solved()}
    assert upload(office, canvas(most="20.00"), files).decode() == canvas(most="20.00")
    assert "the sheet's maximum is 20, and the homework's is 10" in office.summary()
    filled = upload(office, canvas(), files, "--assign", "Fox, Bo.ipynb", "504")
    assert parsed(filled.decode())[6][6] == "8"
    assert listed(office, "Send their pages") == ["  Fox, Bo (504)"]


def test_moodle_gets_its_worksheet_back_and_a_team_is_no_participant(office):
    files = {
        "Di Ko_11_assignsubmission_file_/hw.ipynb": office.untouched(),
        "Di Ko_12_assignsubmission_file/hw.ipynb": office.solved(),
        "Team Red_12_assignsubmission_file/hw.ipynb": office.untouched(),
        "Zoë ONeil_13_assignsubmission_file_hw.ipynb": office.solved(),
        "Team Blue_14_assignsubmission_file/hw.ipynb": office.solved(),
    }
    expected = parsed(MOODLE)
    expected[1][4], expected[2][4], expected[3][4] = "0", "8", "8"
    assert parsed(upload(office, "\ufeff" + MOODLE, files).decode("utf-8-sig")) == expected
    assert [line.split(" (")[0] for line in listed(office, "No student")] == [
        "  Team Blue",
        "  Team Red",
    ]
    assert [name.split("_", 4)[1:] for name in feedback(office)] == [
        [number, "assignsubmission", "file", "hw-feedback.html"] for number in ("11", "12", "13")
    ]


@pytest.mark.parametrize("name", ["Di Ko_11", "Teilnehmerin_11"])
def test_a_translated_worksheet_and_blind_marking(office, name):
    files = {f"{name}_assignsubmission_file/hw.ipynb": office.solved()}
    assert parsed(upload(office, GERMAN, files).decode())[1][3] == "8"


def test_blackboards_sheet_goes_back_in_its_own_encoding(office):
    sheet = "Last Name\tUsername\tStudent ID\tHW [Total Pts: 12 Score] |77\r\nKö\tDK1\t007\t{}\r\n"
    files = {"HW_dk1_attempt_2026-10-03-14-05-59_hw.ipynb": office.solved()}
    export = sheet.format("Needs Grading").encode("utf-16")
    filled = upload(office, export, files, "--id-column", "username")
    assert filled == sheet.format(8).encode("utf-16")
    assert "maximum is 12" in office.summary()
    assert not (office.out / "upload" / "feedback.zip").exists()


@pytest.mark.parametrize(
    ("sheet", "options", "score"),
    [
        (
            "No,HW Points Grade <Numeric MaxPoints:10>,End-of-Line Indicator\n#0012,{},#\n#12,,#\n",
            [],
            "7.5",
        ),
        ("Autumn;;\nNo;Name;Sums\n0012;Zoë;{}\n\n12;Di;1,5\n", ["--column", "sums"], "7,5"),
    ],
)
def test_any_sheet_is_filled_by_its_id_column(office, sheet, options, score):
    files = {"0012.ipynb": office.solved()}
    office.grade(source=office.zip("download.zip", files))
    office.type_mark("0012", 4.5, "p2_check")
    filled = upload(office, sheet.format("").encode("cp1252"), files, "--id-column=No", *options)
    assert filled == sheet.format(score).encode("cp1252")


@pytest.mark.parametrize("title", ["hw1", "HW 01", "Homework 1", "Homework #1: losses"])
def test_the_column_is_found_by_the_homeworks_name(tmp_path, title):
    (tmp_path / "a.csv").write_text(canvas(title), encoding="utf-8")
    assert read_sheet(tmp_path / "a.csv", "hw1", None, None).title == f"{title} (71)"


@pytest.mark.parametrize(
    ("sheet", "options", "words"),
    [
        (canvas("Sums"), [], r'--column, one of "Homework 10 \(70\)", "Sums \(71\)"$'),
        (canvas(), ["--column", "Sums"], "which column is 'Sums'"),
        (canvas(), ["--id-column", "Login"], "no column is named 'Login'"),
        ("First name,ID number,HW\nDi,12,\n", [], '--id-column, one of "First name", "ID number"'),
        ("PK\x03\x04", [], "save the sheet as CSV"),
    ],
)
def test_an_unclear_sheet_is_refused_before_any_grading(office, sheet, options, words):
    with pytest.raises(ValueError, match=words):
        upload(office, sheet, {"a.ipynb": office.solved()}, *options)
    assert not office.out.exists()
