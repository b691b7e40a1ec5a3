"""Each "Your turn" cell: untouched, with its folded solution, and with each mistake it knows."""

import ast
import re
import textwrap
import tomllib
from contextlib import redirect_stdout
from dataclasses import dataclass
from io import StringIO
from pathlib import Path
from unittest import mock

import matplotlib.pyplot as plt
import nbformat
import pytest

from tools.store_notebooks import BOOK_LESSON, LESSONS

MISTAKES = tomllib.loads(Path(__file__).with_name("mistakes.toml").read_text(encoding="utf-8"))
BLANK = "    ...  # your lines go here"


@dataclass
class Exercise:
    lesson: Path
    cells: list
    index: int

    @property
    def source(self):
        return self.cells[self.index].source

    @property
    def name(self):
        return re.match(r"def (\w+)", self.source)[1]

    @property
    def solution(self):
        """The body of the function in the next cell's fold."""
        folds = self.cells[self.index + 1].source
        assert re.findall("<summary>(.*)</summary>", folds) == ["Hint", "Solution"]
        signature, body = re.search(r"```python\n(.*?)\n(.*?)\n```", folds, re.DOTALL).groups()
        assert self.source.startswith(signature)
        return textwrap.dedent(body)

    def run(self, body):
        """What the cell prints with this answer, after only the lesson's imports."""
        namespace, printed = {}, StringIO()
        imports = next(cell.source for cell in self.cells if cell.cell_type == "code")
        assert BLANK in self.source
        plt.switch_backend("agg")
        with plt.rc_context(), mock.patch.object(plt, "show"), redirect_stdout(printed):
            exec(imports, namespace)
            exec(self.source.replace(BLANK, textwrap.indent(body, "    ")), namespace)
        plt.close("all")
        return printed.getvalue().strip()


def is_exercise(cell):
    return "your-turn" in cell.metadata.get("tags", [])


def exercises_in(lesson):
    cells = nbformat.read(lesson, as_version=4).cells
    return [Exercise(lesson, cells, i) for i, cell in enumerate(cells) if is_exercise(cell)]


def names(source, context):
    nodes = list(ast.walk(ast.parse(source)))
    found = {one.id for one in nodes if isinstance(one, ast.Name) and isinstance(one.ctx, context)}
    defined = {one.name for one in nodes if isinstance(one, ast.FunctionDef)}
    return found | defined if context is ast.Store else found


EXERCISES = [exercise for lesson in LESSONS for exercise in exercises_in(lesson)]
each_exercise = pytest.mark.parametrize("exercise", EXERCISES, ids=lambda one: one.name)


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_a_lesson_has_at_least_two(lesson):
    assert lesson.name == BOOK_LESSON or sum(one.lesson == lesson for one in EXERCISES) >= 2


@each_exercise
def test_untouched_it_prints_one_calm_line(exercise):
    assert re.fullmatch("Your turn.*", exercise.run("..."))


@each_exercise
def test_its_solution_is_short_and_passes(exercise):
    assert len(exercise.solution.splitlines()) <= 5
    assert exercise.run(exercise.solution) == "✓ That is right."


@each_exercise
def test_each_mistake_gets_its_own_message(exercise):
    known = ast.literal_eval(re.search(r"slips = (\{.*?\})", exercise.source, re.DOTALL)[1])
    assert len(known) >= 2
    assert list(MISTAKES[exercise.name]) == list(known)
    for message, body in MISTAKES[exercise.name].items():
        assert exercise.run(body) == f"Not yet. {message}"


@each_exercise
def test_no_other_cell_reads_a_name_that_it_sets(exercise):
    others = [one for one in exercise.cells if one.cell_type == "code" and not is_exercise(one)]
    read = set().union(*(names(cell.source, ast.Load) for cell in others))
    assert names(exercise.source, ast.Store) & read == set()


@each_exercise
def test_it_is_off_the_slides(exercise):
    around = exercise.cells[exercise.index - 1 : exercise.index + 2]
    assert [cell.metadata.slideshow.slide_type for cell in around] == ["notes"] * 3
