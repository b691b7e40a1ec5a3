import json
import shutil
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup

from eslcourse.cli import main
from eslcourse.files import write_whole
from tests.course.lecturer import write
from tools.store_notebooks import LESSONS, NOTEBOOKS

pytestmark = pytest.mark.slow


def read(page):
    return BeautifulSoup(page.read_text(encoding="utf-8"), "html.parser")


@pytest.fixture
def export(tmp_path, capsys):
    def export(status=0):
        assert main(["export", str(tmp_path / "site"), "--from", str(tmp_path / "mine")]) == status
        return "".join(capsys.readouterr())

    return export


def test_a_lecturers_own_notebooks_and_linked_files_are_published(export, tmp_path):
    mine, site = tmp_path / "mine", tmp_path / "site"
    links = "[a](week/b.ipynb#Bias) [b](https://example.org/b.ipynb) [c](h%C3%A4ndout%201.pdf)"
    write(
        mine / "10_extra.ipynb",
        f"# p <n & <b>k\n\n{links} ![d](week/d.png) [e](gone.pdf)",
        '# pd.read_csv("marks.csv")',
    )
    write(mine / "9 é.ipynb", "No heading")
    write(mine / "week/b.ipynb", "# B\n\n## Bias")
    for name in ("händout 1.pdf", "week/d.png", "marks.csv"):
        (mine / name).write_text(name, encoding="utf-8")
    assert export().splitlines() == [
        f"Read 3 notebooks from {mine}",
        "Took händout 1.pdf",
        "Took week/d.png",
        "Left out gone.pdf: there is no such file",
        "Left out marks.csv: no notebook uses it",
        f"Wrote {site / 'index.html'}",
    ]
    for name in ("händout 1.pdf", "week/d.png", "10_extra.ipynb"):
        assert (site / name).read_bytes() == (mine / name).read_bytes()
    assert not (site / "marks.csv").exists()
    targets = [link["href"] for link in read(site / "10_extra.html").select("article p a")]
    assert targets == [
        "10_extra.ipynb",
        "10_extra.handout.html",
        "week/b.html#Bias",
        "https://example.org/b.ipynb",
        "h%C3%A4ndout%201.pdf",
    ]
    assert read(site / "week/b.html").select_one("#Bias")
    titles = [link.text for link in read(site / "index.html").select("article li a")]
    assert titles == ["9 é", "p <n & k", "B"]


def test_solutions_are_never_published_wherever_they_lie(export, tmp_path):
    mine = tmp_path / "mine"
    master = NOTEBOOKS / "solutions/hw1.ipynb"
    secrets = ["hw1.ipynb", "homework/hw2.ipynb", "homework/hw3.ipynb", "solutions/a.txt", "b.html"]
    write(mine / "01.ipynb", " ".join(f"[link]({name})" for name in [*secrets, "../outside.txt"]))
    for folder in ("homework", "solutions"):
        (mine / folder).mkdir()
    for name in ("hw1.ipynb", "homework/hw2.ipynb", "b.html"):
        shutil.copy(master, mine / name)
    added = nbformat.read(NOTEBOOKS / "homework/hw4.ipynb", 4)
    added.cells.append(nbformat.v4.new_code_cell("answer = 42"))
    nbformat.write(added, mine / "homework/hw4.ipynb")
    answered = nbformat.read(NOTEBOOKS / "homework/hw3.ipynb", 4)
    next(
        c for c in answered.cells if c.metadata.get("nbgrader", {}).get("solution")
    ).source += "\nanswer = 42"
    nbformat.write(answered, mine / "homework/hw3.ipynb")
    (mine / "solutions/a.txt").write_text("42")
    (tmp_path / "outside.txt").write_text("42")
    write(mine / "submissions/ada.ipynb", "A student's work")

    report = export()
    assert report.count("Left out") == len(secrets) + 3
    published = [one.name for one in (tmp_path / "site").rglob("*") if one.suffix == ".ipynb"]
    assert published == ["01.ipynb"]
    assert not any((tmp_path / "site" / name).exists() for name in secrets)
    assert len(read(tmp_path / "site/01.html").select("article .esl-text a")) == 0


def test_in_a_working_copy_it_reads_that_copy(tmp_path, monkeypatch):
    write(tmp_path / LESSONS[0].name, "# My own words")
    monkeypatch.chdir(tmp_path)
    for _ in range(2):  # the second time, the site lies among the notebooks
        assert main(["export", "site"]) == 0
        assert "My own words" in read(tmp_path / f"site/{LESSONS[0].stem}.html").h1.text


def test_a_site_of_the_last_release_is_taken_over_whole(export, tmp_path):
    mine, site = tmp_path / "mine", tmp_path / "site"
    write(mine / "01 one.ipynb", "# One\n\n## A $k$ heading\n\n[b](week/b.ipynb)")
    write(mine / "week/b.ipynb", "# B")
    manifest = Path(__file__).parents[2] / "released/3a669bc-site.json"  # as it wrote it for these
    old = json.loads(manifest.read_bytes())["files"]
    for name in old:
        write_whole(site / name, b"old")
    shutil.copy(manifest, site / ".eslhelpers-site.json")
    export()
    assert all((site / name).exists() for name in old if name.endswith((".html", ".ipynb")))
    for path in site.rglob("*"):
        assert any(path.iterdir()) if path.is_dir() else path.read_bytes() != b"old"
    assert read(site / "01 one.html").find(id="A-$k$-heading")


def test_it_replaces_and_removes_its_own_files_but_nobody_elses(export, tmp_path):
    mine, site = tmp_path / "mine", tmp_path / "site"
    write(mine / "01.ipynb", "# Old")
    write(mine / "02.ipynb", "# Withdrawn")
    site.mkdir()
    (site / "01.html").write_text('<meta content="eslhelpers export" name="generator"/>')  # d7328b9
    (site / "CNAME").write_text("mine")
    export()
    write(mine / "01.ipynb", "# New")
    (mine / "02.ipynb").unlink()
    export()
    assert not list(site.glob("02.*"))
    assert (site / "CNAME").read_text() == "mine"

    write(mine / "01.ipynb", "# Newer")
    write(mine / "03.ipynb", "# Three")
    (site / "03.html").write_text("my page")
    assert "03.html is not an exported page" in export(status=1)
    assert (site / "03.html").read_text() == "my page"
    assert read(site / "01.html").h1.text == "New¶"
