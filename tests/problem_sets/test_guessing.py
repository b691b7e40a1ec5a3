"""A sheet of constant or random answers earns under a tenth of the marks."""

import ast
import re

import numpy as np
import pytest

from eslcourse.homework.master.problem_set import grade_id, split_check
from tests.problem_sets.masters import (
    checked_answers,
    each_master,
    master,
    model_namespace,
    run,
    solved_run,
)

pytestmark = pytest.mark.slow


def sheet_of_guesses(name, guess):
    """The points that each answer earns if all its blanks are filled in by `guess`."""
    earned = {}
    for answer_id, (answer, check) in checked_answers(name).items():
        namespace = model_namespace(name, answer_id)
        stub = next(cell for cell in master(name).released.cells if cell.id == answer.id)
        for node in ast.parse(stub.source).body:
            if isinstance(node, ast.FunctionDef):
                namespace[node.name] = lambda *_, blank=node.name, **__: guess(blank, "")
            for target in node.targets if isinstance(node, ast.Assign) else []:
                for blank in re.findall(r"\w+", ast.unparse(target)):
                    namespace[blank] = guess(blank, split_check(check.source)[0])
        if run(check.source, namespace) is None:
            earned[grade_id(check)] = master(name).points[grade_id(check)]
    return earned


def on_offer(blank, visible, namespace):
    """What the visible check says that a blank may be: its options, or the ends of its range."""
    for call in (node for node in ast.walk(ast.parse(visible)) if isinstance(node, ast.Call)):
        if call.args and ast.unparse(call.args[0]) == blank:
            given = [*call.args[1:], *(keyword.value for keyword in call.keywords)]
            if ast.unparse(call.func) == "checks.one_of":
                return list(ast.literal_eval(given[0]))
            if ast.unparse(call.func) == "checks.number" and len(given) == 3:
                return tuple(eval(ast.unparse(end), dict(namespace)) for end in given[1:])
    return (-10, 10)


@each_master
def test_guessing_earns_under_a_tenth(name):
    for value in (0, 1, 2, 3, 4, 0.1, 0.2, 0.25, 0.5, -1, "a", [0.5, 0.5], [[0.25, 0.25]] * 2):
        earned = sheet_of_guesses(name, lambda *_, value=value: value)
        assert sum(earned.values()) < 10, (value, earned)
    rng = np.random.default_rng(15)

    def at_random(blank, visible):
        offer = on_offer(blank, visible, solved_run(name)[0])
        if isinstance(offer, list):
            return offer[rng.integers(len(offer))]
        drawn = rng.uniform(*offer)
        return round(drawn) if offer[1] - offer[0] > 2 else drawn

    totals = [sum(sheet_of_guesses(name, at_random).values()) for _ in range(20)]
    assert np.mean(totals) + 3 * np.std(totals) / np.sqrt(len(totals)) < 10
