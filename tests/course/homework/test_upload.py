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
    expected[3][6] = "8"
    expected[4][6] = "3"
    expected[8][6] = "0"
    office.grade(source=office.zip("download.zip", files))
    office.type_mark("kodi-502", 0)
    assert parsed(upload(office, canvas(), files, "--replace-scores").decode()) == expected
    assert listed(office, "No submission") == ["  Fox, Bo (504)"]
    assert listed(office, "No student") == ["  foxbo (777), foxbo_777_9007_hw.ipynb"]
    assert listed(office, "Unfinished") == ["  nunezzoe (503)"]
    assert listed(office, "Set by someone") == ["  Le, Ann (505) has EX, and would get 8"]
    assert listed(office, "The sheet had") == ["  Ma, Yu (506): 3 becomes 0"]
    assert "maximum" not in office.summary()

    # Canvas reads the first two numbers, and gives the file the name of that attachment.
    sent = {
        tuple(part for part in name.split("_") if part.isdecimal())[:2]: content
        for name, content in feedback(office).items()
    }
    assert list(sent) == [("501", "9001"), ("502", "9002"), ("506", "9006")]
    nbformat.validate(notebook := json.loads(sent["501", "9001"]))
    assert notebook["metadata"]["kernelspec"]["name"] == "python3"
    assert "8 of 10 points" in "".join(notebook["cells"][0]["source"])
    assert not re.search(b"SECRET|8642|grade_id", sent["501", "9001"])
    page = zipfile.ZipFile(io.BytesIO(sent["502", "9002"])).read("hw-feedback.html")
    assert b"3 of 10 points" in page


def test_an_emailed_file_reaches_the_sheet_by_id_and_never_by_name(office):
    files = {"Fox, Bo.ipynb": office.solved(), "anon_501_9000_hw.ipynb": office.solved()}
    assert upload(office, canvas(), files).decode() == canvas()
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
    expected[1][4] = "0"
    expected[2][4] = "8"
    expected[3][4] = "8"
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
    filled = upload(office, export, files, "--id-column", "username", "--scale")
    assert filled == sheet.format(9.6).encode("utf-16")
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


@pytest.mark.parametrize("written", ["Zoe\u0308 Ko", "Zoë\u00a0Ko", "ZOË  KO"])
def test_an_id_is_matched_however_it_is_coded(office, written):
    files = {"Zoë Ko.ipynb": office.solved()}
    filled = upload(office, f"Name,HW\n{written},\n", files, "--id-column=Name")
    assert filled.decode() == f"Name,HW\n{written},8\n"
    options = ["--id-column=Name", "--replace-scores", "Zoë Ko"]
    assert upload(office, f"Name,HW\n{written},EX\n", files, *options) == filled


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


@pytest.mark.parametrize("other", ["HW 1 late days", "HW 1: late days"])
def test_a_column_is_chosen_only_when_it_is_certain(tmp_path, other):
    text = canvas("Problem Set 1").replace("Homework 10", other)
    (tmp_path / "a.csv").write_text(text, encoding="utf-8")
    with pytest.raises(ValueError, match="give --column.*Problem Set 1"):
        read_sheet(tmp_path / "a.csv", "hw1", None, None)


def test_what_someone_else_has_typed_is_left_alone_and_listed(office):
    def column(*entries, options=()):
        sheet = "No,HW\n" + "".join(f"{n}.0,{entry}\n" for n, entry in enumerate(entries, 1))
        filled = upload(office, sheet, files, "--id-column=No", *options)
        return [row[1] for row in parsed(filled.decode())[1:]]

    files = {f"{n}.ipynb": office.solved() for n in range(1, 7)}
    typed = ["ex", "Excused", "85%", "N/A"]
    assert column("", "", *typed) == ["8", "8", *typed]
    assert len(listed(office, "Set by someone")) == 4
    office.type_mark("1", 2)
    office.type_mark("2", 2)
    assert column("8.00", "7", *typed) == ["10", "7", *typed]
    assert listed(office, "Set by someone")[0] == "  2.0 has 7, and would get 10"
    assert column("10", "7", *typed, options=["--replace-scores"]) == ["10", "10", *typed]
    assert column("8", "10", *typed, options=["--replace-scores", "3"])[:4] == [
        "8",
        "10",
        "8",
        "Excused",
    ]


@pytest.mark.parametrize(
    ("sheet", "place", "scaled"),
    [
        (canvas(most="25.00").replace(",501,", ",11.0,"), (3, 6), "20"),
        (
            MOODLE.replace("Maximum Grade", "Scale").replace("10.00", '"Poor\nFair\nGood\nFine"'),
            (1, 4),
            "Good",
        ),
    ],
    ids=["another maximum", "a scale"],
)
def test_scores_are_scaled_on_request_and_otherwise_not_written(office, sheet, place, scaled):
    name = (
        "kodi_11_900_hw.ipynb" if "Section" in sheet else "Di Ko_11_assignsubmission_file/a.ipynb"
    )
    for options, expected in (([], ""), (["--scale"], scaled)):
        rows = parsed(upload(office, sheet, {name: office.solved()}, *options).decode())
        assert rows[place[0]][place[1]] == expected
        assert ("no score is written" in office.summary()) == (not options)


@pytest.mark.parametrize(
    "sheet",
    [
        b"student,points,reason\n501,-25%,Two days late, sorry\n\nkodi,+0.5,<b>Typo</b>\n",
        "Student;Points;Reason\r\n501;–2;Two days late, sorry\r\n501.0;0,5;<b>Typo</b>\r\n".encode(
            "cp1252"
        ),
    ],
)
def test_an_adjustment_reaches_the_score_the_upload_and_the_feedback(office, sheet):
    files = {"kodi_LATE_501_9001_hw.ipynb": office.solved()}
    upload(office, canvas(), files)
    (office.out / "adjustments.csv").write_bytes(sheet)
    assert parsed(upload(office, canvas(), files).decode())[3][6] == "6.5"
    (row,) = office.rows().values()
    assert (row["score"], row["p2"]) == ("6.5", "5")
    for text in ("6.5 of 10", "-2 points: Two days late, sorry", "+0.5 points: &lt;b&gt;"):
        assert text in office.page(row)
    assert (office.out / "adjustments.csv").read_bytes() == sheet


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("Di Ko,-1,Late", r"row 2: nobody is called Di Ko; did you mean kodi \(501\)"),
        (",-1,Late", "row 2: give the student"),
        ("501,-1,", "give a reason"),
        ("501,-1,5,Late", "with a point"),
        ("501,lots,Late", "not a number"),
    ],
)
def test_a_doubtful_adjustment_is_refused(office, line, words):
    office.solved().save(office.inbox / "kodi_501_9001_hw.ipynb")
    office.out.mkdir()
    (office.out / "adjustments.csv").write_text(f"student,points,reason\n{line}\n")
    with pytest.raises(ValueError, match=words):
        office.grade()


def test_a_penalty_that_is_waived_in_the_gradebook_stays_waived(office):
    def uploaded(entry):
        sheet = canvas().replace("=A,4.50,,", f"=A,4.50,{entry},")
        return parsed(upload(office, sheet, files).decode())[3][6]

    files = {"kodi_501_9001_hw.ipynb": office.solved()}
    assert uploaded("") == "8"
    (office.out / "adjustments.csv").write_text("student,points,reason\n501,-3,Late")
    assert uploaded("8") == "5"
    assert uploaded("8") == uploaded("8") == "8"
    assert listed(office, "Set by someone") == ["  Ko, Di (501) has 8, and would get 5"]
    assert listed(office, "Send their pages")[0].startswith("  kodi (501)")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252"])
@pytest.mark.parametrize(
    "row", ["501;-10\u00a0%;Late, sorry", "501,-10%,Late, sorry;;", '"501,-10 %,""Late, sorry""";;']
)
def test_adjustments_as_an_excel_with_semicolons_saves_them(office, row, encoding):
    office.solved().save(office.inbox / "kodi_501_9001_hw.ipynb")
    office.out.mkdir()
    sheet = f"student,points,reason;;\r\n{row}\r\n;;\r\n"
    (office.out / "adjustments.csv").write_bytes(sheet.encode(encoding))
    office.grade()
    assert office.table("score", "note") == [("7.2", "includes -0.8 (Late, sorry)")]


def test_an_adjustment_finds_a_name_however_its_accents_and_spaces_are_coded(office):
    office.solved().save(office.inbox / "Zoë Ko.ipynb")
    office.out.mkdir()
    sheet = "student,points,reason\nZoe\u0308\u00a0Ko,-1,Late\n"
    (office.out / "adjustments.csv").write_text(sheet, encoding="utf-8")
    assert office.grade()["Zoë Ko.ipynb"]["score"] == "7"
