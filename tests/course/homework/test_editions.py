"""Notebooks that were handed out before a problem set was rewritten."""

import json
import warnings
import zipfile
from pathlib import Path

import matplotlib.pyplot as plt
import pytest

from eslcourse.homework.intake.repair import read_submission
from eslcourse.homework.notebooks import notebook_bytes, parse_notebook
from tests.problem_sets.masters import master


def first_edition(path):
    with zipfile.ZipFile(Path(__file__).with_name("fixtures") / "first_edition.zip") as archive:
        return archive.read(path)


@pytest.mark.parametrize("name", ["hw1", "hw2", "hw3", "hw4", "hw5"])
def test_a_notebook_of_the_first_edition_is_named_as_such(name):
    old = parse_notebook(first_edition(f"homework/{name}.ipynb"))
    stripped = [cell | {"metadata": {}} for cell in old.cells]
    for cells in (old.cells[1:], stripped):
        with pytest.raises(ValueError, match="from the old problem sets"):
            read_submission(master(name), json.dumps({"cells": cells}).encode())
    read_submission(master(name), notebook_bytes(master(name).released))


@pytest.mark.slow
def test_a_class_that_sat_the_first_edition_is_graded_on_it(office, no_trial):
    office.master_path = office.root / "hw1.ipynb"
    office.master_path.write_bytes(first_edition("solutions/hw1.ipynb"))
    office.inbox.mkdir()
    (office.inbox / "a.ipynb").write_bytes(first_edition("solutions/hw1.ipynb"))
    plt.switch_backend("agg")
    with warnings.catch_warnings(action="ignore"):
        rows = office.grade()
    plt.close("all")
    assert office.table("status", "score") == [("graded", "45")]
    office.master_path = master("hw1").path
    assert office.grade() == rows and "earlier edition" in office.summary()
