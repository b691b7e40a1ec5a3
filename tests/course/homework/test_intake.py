"""The student is the unit: whatever comes in, and in whatever order, each has one row."""

import pytest

PDF = b"%PDF-1.7"
MOODLE = "Di Ko_12_assignsubmission_file/hw.ipynb"


def wrong_homework(office):
    notebook = office.untouched()
    for cell in notebook.cells:
        cell["source"] = "def cube(x):\n    return x**3" if "outputs" in cell else "Cube it."
    return notebook


@pytest.mark.parametrize("given", ["the file", "its folder", "the folder around", "a zip"])
def test_a_date_in_a_name_is_no_canvas_id(office, given):
    for name, notebook in {
        "gus/quiz_2026_10_03.ipynb": office.solved(),
        "hal/quiz_2026_10_09.ipynb": office.untouched(),
    }.items():
        path = notebook.save(office.inbox / name)
        sources = {"the file": path, "its folder": path.parent, "the folder around": office.inbox}
        office.grade(source=sources.get(given) or office.zip("late.zip", {name: notebook}))
    assert office.table("student", "score", "lms_id") == [("gus", "8", ""), ("hal", "0", "")]


def test_files_that_bear_no_name_replace_nothing(office):
    for notebook in (office.solved(), office.untouched()):
        office.grade(source=notebook.save(office.root / "Downloads" / "hw.ipynb"))
    assert sorted(office.table("score")) == [("0",), ("8",)]
    assert office.summary().count("nothing says whose it is") == 2


def test_attachments_go_in_the_note_of_one_row(office):
    inner = office.zip("inner.zip", {"work/hw.ipynb": office.solved(), "work/a.csv": "1"})
    files = {
        "annle_501_9000_a.pdf": PDF,
        "annle_501_9001_hw.ipynb": office.solved(),
        "foxbo_504_9004_hw.ipynb": office.solved(),
        "foxbo_504_link.html": "<a>",
        "kodi_502_9002_work.zip": inner.read_bytes(),
        "yuma_505_9005_hw.pdf": PDF,
    }
    office.grade(source=office.zip("canvas.zip", files))
    assert office.table("score", "needs_manual_grade", "note", "feedback") == [
        ("8", "False", "also handed in annle_501_9000_a.pdf", "feedback/annle-501.html"),
        ("8", "False", "also handed in foxbo_504_link.html", "feedback/foxbo-504.html"),
        ("8", "False", "", "feedback/kodi-502.html"),
        ("", "True", "the file is a PDF, not a notebook", "feedback/yuma-505.html"),
    ]


def test_online_text_and_a_change_of_name_make_no_second_row(office):
    text = {"Di Ko_12_assignsubmission_onlinetext/onlinetext.html": "<p>Soon.</p>"}
    office.grade(source=office.zip("first.zip", text))
    office.grade(source=office.zip("next.zip", {MOODLE.replace("Ko", "Ko-Li"): office.solved()}))
    assert office.table("student", "score", "note") == [
        ("Di Ko-Li", "8", f"also handed in {next(iter(text))}")
    ]


def test_a_students_own_zip_is_their_notebook(office):
    office.grade(source=office.zip("Di Ko.zip", {"hw.ipynb": office.solved()}))
    office.grade(source=office.zip("foxbo_504_9004_a.zip", {"sums.ipynb": office.solved()}))
    assert office.table("student", "lms_id", "score") == [("Di Ko", "", "8"), ("foxbo", "504", "8")]


@pytest.mark.parametrize("name", [MOODLE, "kodi_12_900_hw.ipynb"])
@pytest.mark.parametrize("emailed", ["Di Ko.ipynb", "ko_di hw (1).ipynb"])
def test_an_emailed_file_is_flagged_until_it_is_assigned(office, name, emailed):
    download = office.zip("all.zip", {name: office.untouched()})
    mail = office.solved(p3_why="Signs.").save(office.root / "mail" / emailed)
    office.grade(source=download)
    row = office.grade(source=mail)[emailed]
    assert office.table("status", "needs_manual_grade") == [("duplicate", "True")] * 2
    assert f'--assign "{emailed}" 12' in office.summary()
    office.type_mark(row["feedback"][9:-5], 2)
    for options in (["--assign", emailed, "12"], ["--assign", emailed, "12"], []):
        office.grade(*options, source=[mail, download])
        assert office.table("lms_id", "file", "status", "score") == [
            ("12", emailed, "graded", "10")
        ]
    assert len(list((office.out / "feedback").iterdir())) == 1


def test_a_namesake_may_be_someone_else(office):
    download = office.zip("all.zip", {MOODLE: office.untouched()})
    sources = [download, office.solved().save(office.root / "Di Ko.ipynb")]
    for file, student, words in (("x.ipynb", "12", "by nobody"), ("hw.ipynb/", "12", "by nobody")):
        with pytest.raises(ValueError, match=words):
            office.grade("--assign", file, student, source=sources)
    office.grade("--assign", "Di Ko.ipynb", "Di Ko, evening", source=sources)
    office.grade(source=sources)
    assert office.table("student", "status", "score") == [
        ("Di Ko", "graded", "0"),
        ("Di Ko, evening", "graded", "8"),
    ]


@pytest.mark.parametrize(
    ("first", "late", "orders"),
    [
        ("a_1_10_hw.ipynb", "a_LATE_1_11_hw.ipynb", [1, -1]),
        (
            "T_a_attempt_2026-10-01-09-00-00_h.ipynb",
            "T_a_attempt_2026-10-02-08-00-00_h.ipynb",
            [-1],
        ),
        (MOODLE, MOODLE, [1, -1]),
        ("a.ipynb", "a.ipynb", [1, -1]),
    ],
)
def test_a_late_notebook_replaces_the_first_in_one_command(office, first, late, orders):
    sources = [
        office.zip("first.zip", {first: office.untouched()}),
        office.zip("late.zip", {late: office.solved()}),
    ]
    for order in orders:
        office.grade(source=sources[::order])
        assert office.table("file", "status", "score") == [(late, "graded", "8")]


def test_blackboards_last_attempt_counts_and_its_receipt_gives_the_username(office):
    files = {}
    for day, notebook in ((1, office.solved()), (2, office.untouched())):
        start = f"Home_work_di_ko_attempt_2026-10-0{day}-09-00-00"
        files |= {f"{start}.txt": "Name: Di Ko (di_ko)\r\nAssignment: Home_work\r\n"}
        files |= {f"{start}_hw.ipynb": notebook}
    for _ in range(2):
        office.grade(source=office.zip("gradebook.zip", files))
        assert office.table("student", "lms_id", "status", "score") == [
            ("Di Ko", "di_ko", "graded", "0")
        ]


def test_two_notebooks_in_one_hand_in_wait_for_a_choice(office):
    office.untouched().save(office.inbox / "a.ipynb")
    second = office.solved().save(office.inbox / "a (1).ipynb")
    office.grade()
    assert office.table("status", "score", "needs_manual_grade") == [("duplicate", "8", "True")]
    second.unlink()
    office.grade()
    assert office.table("status", "score", "note") == [("graded", "0", "replaces a (1).ipynb")]
    office.grade("--assign", "a (1).ipynb", "a")
    assert office.table("status", "score") == [("graded", "8")]


@pytest.mark.parametrize("name", ["a_1_10_hw.ipynb", "a_1_11_hw2.ipynb"])
def test_the_wrong_homework_leaves_the_score_standing(office, name):
    first = office.solved(p3_why="Signs.").save(office.inbox / "a_1_10_hw.ipynb")
    office.grade()
    office.type_mark("a-1", 1)
    first.unlink()
    wrong_homework(office).save(office.inbox / name)
    (row,) = office.grade().values()
    assert (row["score"], row["needs_manual_grade"]) == ("9", "False")
    assert f"{name} was not graded (wrong homework" in office.summary()
    assert "could not be marked: wrong homework" in office.page(row)
