"""The student is the unit: whatever comes in, and in whatever order, each has one row."""

import re
import shlex

import pytest

PDF = b"%PDF-1.7"
MOODLE = "Di Ko_12_assignsubmission_file/hw.ipynb"


def wrong_homework(office):
    notebook = office.untouched()
    for cell in notebook.cells:
        cell["source"] = "def cube(x):\n    return x**3" if "outputs" in cell else "Cube it."
    return notebook


@pytest.mark.parametrize("stem", ["hw", "quiz"])
@pytest.mark.parametrize("given", ["the file", "its folder", "the folder around", "a zip"])
def test_a_date_in_a_name_is_no_canvas_id(office, given, stem):
    for name, notebook in {
        f"gus/{stem}_2026_10_03.ipynb": office.solved(),
        f"hal/{stem}_2026_10_09.ipynb": office.untouched(),
    }.items():
        path = notebook.save(office.inbox / name)
        sources = {"the file": path, "its folder": path.parent, "the folder around": office.inbox}
        office.grade(source=sources.get(given) or office.zip("late.zip", {name: notebook}))
    assert sorted(office.table("score", "lms_id")) == [("0", ""), ("8", "")]
    if stem == "hw":  # which names nobody
        assert office.table("student", "score") == [("gus", "8"), ("hal", "0")]


@pytest.mark.parametrize("given", ["the file", "its folder", "its folder, emptied"])
def test_with_no_id_only_the_same_path_replaces_a_file(office, given):
    folder = office.root / "from students"
    for name, notebook in {"hw.ipynb": office.solved(), "hw (1).ipynb": office.untouched()}.items():
        path = notebook.save(folder / name)
        office.grade(source=path if given == "the file" else folder)
        if "emptied" in given:
            path.unlink()
    assert sorted(office.table("file", "score")) == [("hw (1).ipynb", "0"), ("hw.ipynb", "8")]
    office.grade(source=office.solved(p1_answer="").save(folder / "hw.ipynb"))
    assert sorted(office.table("file", "score")) == [("hw (1).ipynb", "0"), ("hw.ipynb", "5")]
    assert "replaces a file of the same path" in office.summary()


def test_the_same_name_in_another_place_waits_for_the_instructor(office):
    first = office.zip("first.zip", {"a.ipynb": office.untouched()})
    sources = [first, office.zip("late.zip", {"a.ipynb": office.solved()})]
    office.grade(source=sources)
    assert office.table("status", "needs_manual_grade") == [("duplicate", "True")] * 2
    with pytest.raises(ValueError, match="could be several files"):
        office.grade("--assign", "a.ipynb", "a", source=sources)
    advice = shlex.split(re.search("add (--assign .*?);", office.summary())[1])
    for _ in range(2):
        office.grade(*advice, source=sources)
        assert office.table("student", "status", "score") == [("a", "graded", "8")]


def test_one_path_may_bring_one_student_after_another(office):
    for student, notebook in (("12", office.solved()), ("13", office.untouched())):
        path = notebook.save(office.root / "Downloads" / "hw.ipynb")
        office.grade("--assign", "hw.ipynb", "12", source=path)  # the second time, by mistake
        office.grade("--assign", "hw.ipynb", student, source=path)
    assert office.table("lms_id", "score") == [("12", "8"), ("13", "0")]


def blank_beside(name):
    return f"left blank, but may be in {name} (p3_why); also handed in {name}"


def test_a_proof_that_is_emailed_later_takes_back_the_zero(office):
    office.solved().save(office.inbox / "kodi_12_900_hw.ipynb")
    assert office.grade()["kodi_12_900_hw.ipynb"]["p3"] == "0"
    (office.inbox / "3d proof.pdf").write_bytes(PDF)
    office.grade("--assign", "3d proof.pdf", "12")
    assert office.table("p3", "note") == [("", blank_beside("3d proof.pdf"))]
    office.grade("--assign", "3d proof.pdf", "13")
    assert office.table("lms_id", "p3", "needs_manual_grade")[1] == ("12", "0", "False")


def test_attachments_go_in_the_note_of_one_row(office):
    inner = office.zip("inner.zip", {"work/hw.ipynb": office.solved(), "work/a.csv": "1"})
    files = {
        "annle_501_9000_3d proof.pdf": PDF,
        "annle_501_9001_hw.ipynb": office.solved(),
        "foxbo_504_9004_hw.ipynb": office.solved(),
        "foxbo_504_link.html": "<a>",
        "kodi_502_9002_work.zip": inner.read_bytes(),
        "yuma_505_9005_hw.pdf": PDF,
    }
    office.grade(source=office.zip("canvas.zip", files))
    assert office.table("score", "needs_manual_grade", "note", "feedback") == [
        ("8", "True", blank_beside("annle_501_9000_3d proof.pdf"), "feedback/annle-501.html"),
        ("8", "True", blank_beside("foxbo_504_link.html"), "feedback/foxbo-504.html"),
        ("8", "True", blank_beside("kodi_502_9002_work.zip"), "feedback/kodi-502.html"),
        ("", "True", "the file is a PDF, not a notebook", "feedback/yuma-505.html"),
    ]


def test_online_text_and_a_change_of_name_make_no_second_row(office):
    text = {"Di Ko_12_assignsubmission_onlinetext/onlinetext.html": "<p>Soon.</p>"}
    office.grade(source=office.zip("first.zip", text))
    office.grade(source=office.zip("next.zip", {MOODLE.replace("Ko", "Ko-Li"): office.solved()}))
    assert office.table("student", "score", "note") == [
        ("Di Ko-Li", "8", blank_beside(next(iter(text))))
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


def test_a_file_is_assigned_to_its_own_name_however_that_is_coded(office):
    office.solved().save(office.inbox / "Zoë Ko.ipynb")
    rows = office.grade("--assign", "Zoë Ko.ipynb", "Zoe\u0308\u00a0Ko")
    assert rows["Zoë Ko.ipynb"]["score"] == "8"


@pytest.mark.parametrize("typed", ["Zoë.ipynb", "Zoe\u0308.ipynb"])
@pytest.mark.parametrize("saved", ["Zoë.ipynb", "Zoe\u0308.ipynb"])
@pytest.mark.parametrize("folder", ["", "Zoe\u0308's/"])
def test_a_file_to_assign_is_found_however_its_name_is_coded(office, folder, saved, typed):
    source = office.inbox / folder
    source.mkdir(parents=True)
    office.solved().save(source / saved)
    office.grade("--assign", folder + typed, "12", source=source)
    assert office.table("lms_id", "score") == [("12", "8")]


def test_a_namesake_may_be_someone_else(office):
    download = office.zip("all.zip", {MOODLE: office.untouched()})
    sources = [download, office.solved().save(office.root / "Di Ko.ipynb")]
    with pytest.raises(ValueError, match="by nobody"):
        office.grade("--assign", "x.ipynb", "12", source=sources)
    for options in [["--new-student", "Di Ko.ipynb", "Di Ko, evening"]] * 2 + [[]]:
        office.grade(*options, source=sources)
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
    office.untouched().save(office.inbox / "a" / "hw.ipynb")
    second = office.solved().save(office.inbox / "a" / "hw (1).ipynb")
    office.solved().save(office.inbox / "b" / "hw.ipynb")
    office.grade()
    assert office.table("status", "score", "needs_manual_grade")[0] == ("duplicate", "8", "True")
    second.unlink()
    office.grade()
    assert office.table("status", "score", "note")[0] == ("graded", "0", "replaces a/hw (1).ipynb")
    office.grade("--assign", "hw (1).ipynb", "a")
    assert office.table("status", "score") == [("graded", "8")] * 2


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


def test_a_name_that_matches_nobody_is_refused_with_the_likely_one(office):
    office.untouched().save(office.inbox / "diazcarla_103_900_hw.ipynb")
    sources = [office.inbox, office.solved().save(office.root / "carla.ipynb")]
    with pytest.raises(ValueError, match=r"did you mean diazcarla \(103\)\? .*--new-student"):
        office.grade("--assign", "carla.ipynb", "Carla Diaz", source=sources)
    office.grade("--assign", "carla.ipynb", "103", source=sources)
    assert office.table("lms_id", "score") == [("103", "8")]


@pytest.mark.parametrize("has_own_file", [True, False])
def test_correcting_an_assignment_restores_both_students(office, has_own_file):
    def everything():
        pages = {path.name: path.read_bytes() for path in (office.out / "feedback").iterdir()}
        return office.rows(), pages, sorted(office.out.glob("autograded/*/*/*.ipynb"))

    office.solved(p3_why="Signs.").save(office.inbox / "leann_7006_900_hw.ipynb")
    if has_own_file:
        office.untouched().save(office.inbox / "ruizjose_7001_901_hw.ipynb")
    sources = [
        office.inbox,
        office.solved(p3_why="Signs.", p1_answer="").save(office.root / "jose.ipynb"),
    ]
    office.grade(source=sources)
    office.type_mark("leann-7006", 1.5, comment="For Ann.")
    ann = office.grade(source=sources)["leann_7006_900_hw.ipynb"]
    assert (
        office.grade("--assign", "jose.ipynb", "7006", source=sources)["jose.ipynb"]["score"]
        == "6.5"
    )
    rows = office.grade("--assign", "jose.ipynb", "7001", source=sources)
    jose = rows["jose.ipynb"]
    assert (
        len(rows) == 2 and rows["leann_7006_900_hw.ipynb"] == ann and "For Ann." in office.page(ann)
    )
    assert (jose["student"], jose["score"]) == ("ruizjose" if has_own_file else "jose", "5")
    assert "Ann" not in office.page(jose) and "leann" not in str(jose) + office.page(jose)

    before = everything()
    office.grade("--assign", "leann_7006_900_hw.ipynb", "7001", source=sources)
    office.grade("--assign", "leann_7006_900_hw.ipynb", "7006", source=sources)
    assert everything() == before


def test_late_work_is_listed_as_far_as_the_download_says(office):
    names = ["a_1_10_hw.ipynb", "b_LATE_2_11_hw.ipynb"]
    office.grade(source=office.zip("canvas.zip", dict.fromkeys(names, office.solved())))
    assert office.table("late") == [("",), ("yes",)] and "csv):\n  b (2)\n" in office.summary()
    office.out = office.root / "blackboard"
    names = ["T_c_attempt_2026-10-01-23-59-30_h.ipynb", "T_d_attempt_2026-10-03-01-59-59_h.ipynb"]
    download = office.zip("blackboard.zip", dict.fromkeys(names, office.solved()))
    for options in (["--due", "2026-10-01 23:59"], []):
        office.grade(*options, source=download)
        assert office.table("late") == [("",), ("2026-10-03 01:59:59, 1 day, 2:00:00 late",)]
    assert office.table("needs_manual_grade") == [("False",)] * 2


@pytest.mark.parametrize(
    ("notebook", "first", "second"),
    [
        ("kodi_12_900_hw.ipynb", "kodi_12_901_proof.pdf", "kodi_12_902_proof-1.pdf"),
        (MOODLE, *[MOODLE.replace("hw.ipynb", "proof.pdf")] * 2),
    ],
)
def test_a_different_pdf_calls_the_marker_back(office, notebook, first, second):
    download = office.zip("first.zip", {notebook: office.solved(), first: PDF})
    (row,) = office.grade(source=download).values()
    entry = row["feedback"][9:-5]
    office.type_mark(entry, 1, comment="Half a proof.")
    office.grade(source=download)
    assert office.table("score", "needs_manual_grade") == [("9", "False")]

    late = office.zip("late.zip", {notebook: office.solved(), second: PDF + b" mended"})
    for _ in range(2):
        (row,) = office.grade(source=late).values()
        assert row["needs_manual_grade"] == "True" and "changed since you marked" in row["note"]
        assert "Half a proof" not in office.page(row)
    office.type_mark(entry, 2)
    office.grade(source=late)
    assert office.table("score", "needs_manual_grade") == [("10", "False")]


@pytest.mark.parametrize(
    "names",
    [
        ["a_1_10_hw.ipynb", "a_LATE_1_11_proof.pdf"],
        ["T_a_attempt_2026-10-01-09-00-00_h.ipynb", "T_a_attempt_2026-10-02-09-00-00_proof.pdf"],
    ],
)
def test_a_late_file_that_is_no_notebook_is_listed_as_late(office, names):
    files = dict(zip(names, [office.solved(), PDF], strict=True))
    office.grade("--due", "2026-10-01 23:59", source=office.zip("all.zip", files))
    assert f"but only with {names[1]}" in office.summary().partition("\nLate")[2]


@pytest.mark.parametrize(("moved", "marked", "unmarked"), [("full", "7", "5"), ("half", "5", "7")])
def test_a_mark_follows_its_notebook_when_a_hand_in_is_split(office, moved, marked, unmarked):
    files = {
        "kodi_5_9001_full.ipynb": office.solved(p3_why="Like signs make plus."),
        "kodi_5_9002_half.ipynb": office.untouched().set(p1_answer="double = lambda x: 2 * x"),
    }
    download = office.zip("download.zip", files)
    office.grade(source=download)
    office.type_mark("kodi-5", 1.5)
    (name,) = (name for name in files if moved in name)
    for options in (["--assign", name, "7"], []):
        office.grade(*options, source=download)
        assert dict(office.table("lms_id", "score")) == {marked: "9.5", unmarked: "3"}


def test_a_name_that_two_students_share_is_refused_with_their_ids(office):
    files = {f"kodi_{number}_900{number}_hw.ipynb": office.solved() for number in (5, 7)}
    office.solved().save(office.inbox / "emailed.ipynb")
    sources = [office.zip("download.zip", files), office.inbox]
    with pytest.raises(ValueError, match="kodi could be several students; give one of 5, 7"):
        office.grade("--assign", "emailed.ipynb", "kodi", source=sources)
