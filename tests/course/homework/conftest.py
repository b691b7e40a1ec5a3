"""A small master that starts quickly, and ways to make and grade submissions of it."""

import argparse
import copy
import csv
import json
from pathlib import Path

import pytest

from eslhelpers.course.homework.commands import add_commands

DOUBLE = "def double(x):\n    return x + x"
SQUARE = "def square(x):\n    return x**2"


def cell(name, source, kind="code", points=None, solution=False, locked=False):
    made = {"id": f"id-{name}", "cell_type": kind, "metadata": {}, "source": source}
    if kind == "code":
        made |= {"execution_count": None, "outputs": []}
    if points or solution or locked:
        tag = {"grade_id": name, "grade": bool(points), "solution": solution, "locked": locked}
        made["metadata"]["nbgrader"] = tag | {"schema_version": 3, "task": False}
    if points:
        made["metadata"]["nbgrader"]["points"] = points
    return made


def function(name, body):
    return f"def {name}(x):\n    ### BEGIN SOLUTION\n    {body}\n    ### END SOLUTION"


def check(visible, hidden):
    return f"{visible}\n### BEGIN HIDDEN TESTS\n{hidden}\n### END HIDDEN TESTS"


class Notebook:
    """A notebook as plain JSON, so that a test can damage it as an editor would."""

    def __init__(self, content):
        self.content = content
        self.cells = content["cells"]

    def __getitem__(self, name):
        return next(made for made in self.cells if made["id"] == f"id-{name}")

    def set(self, **sources):
        for name, source in sources.items():
            self[name]["source"] = source
        return self

    def add(self, after, source, kind="code"):
        self.cells.insert(
            self.cells.index(self[after]) + 1, cell(f"new{len(self.cells)}", source, kind)
        )
        return self

    def paste(self, name, source=None):
        pasted = copy.deepcopy(self[name]) | {"id": f"pasted-{len(self.cells)}"}
        pasted["source"] = source or pasted["source"]
        self.cells.insert(self.cells.index(self[name]) + 1, pasted)
        return self

    def delete(self, *names):
        for name in names:
            self.cells.remove(self[name])
        return self

    def strip(self, ids=False):
        self.content["metadata"] = {}
        for made in self.cells:
            made["metadata"] = {}
            if ids:
                del made["id"]
        return self

    def bytes(self):
        return json.dumps(self.content, indent=1, ensure_ascii=False).encode()

    def save(self, path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(self.bytes())
        return path


class Course:
    """Ten points: 3 and 5 for two functions, and 2 for a written answer."""

    def __init__(self, root):
        self.root, self.inbox, self.out = root, root / "inbox", root / "graded"
        self.master_path = self.master().save(root / "masters" / "hw.ipynb")
        self.command("release", self.master_path, "--out", root / "released")

    @staticmethod
    def master():
        cells = [
            cell("title", "# Arithmetic à la carte\n\nAnswer every question.", "markdown"),
            cell("setup", "import math", locked=True),
            cell(
                "text1", "Double $x$.\n\n<details><summary>Hint</summary>Add.</details>", "markdown"
            ),
            cell("p1_answer", function("double", "return 2 * x  # SECRET"), solution=True),
            cell(
                "p1_check",
                check("assert double(1) == 2", "two = 8642\nassert double(two) == sum([two, two])"),
                points=3,
            ),
            cell("text2", "Now square it.", "markdown"),
            cell("p2_answer", function("square", "return x * x  # SECRET"), solution=True),
            cell("p2_check", check("assert square(3) == 9", "square(-8642) == 8642**2"), points=5),
            cell("text3", "Why is a square never negative?", "markdown"),
            cell("p3_why", "SECRET: like signs multiply to plus.", "markdown", 2, solution=True),
        ]
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        return Notebook(
            {"nbformat": 4, "nbformat_minor": 5, "metadata": {"kernelspec": kernel}, "cells": cells}
        )

    def untouched(self):
        return Notebook(json.loads((self.root / "released" / "hw.ipynb").read_bytes()))

    def solved(self, **sources):
        return self.untouched().set(p1_answer=DOUBLE, p2_answer=SQUARE).set(**sources)

    @staticmethod
    def command(*words):
        parser = argparse.ArgumentParser()
        add_commands(parser.add_subparsers())
        args = parser.parse_args([str(word) for word in words])
        args.run(args)

    def grade(self, *options, source=None):
        self.command("grade", self.master_path, source or self.inbox, "--out", self.out, *options)
        return self.rows()

    def rows(self):
        with Path(self.out, "grades.csv").open(encoding="utf-8-sig", newline="") as table:
            return {row["file"]: row for row in csv.DictReader(table)}

    def page(self, row):
        return (self.out / row["feedback"]).read_text(encoding="utf-8")


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)


@pytest.fixture(scope="module")
def shared_course(tmp_path_factory):
    return Course(tmp_path_factory.mktemp("course"))
