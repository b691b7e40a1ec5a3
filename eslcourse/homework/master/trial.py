"""Try a master before students meet it: its answers must pass, and its checks be able to fail."""

import ast
import copy
import math
import re
import threading
from collections.abc import Iterator

from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode
from nbgrader.utils import is_solution

from ..intake.repair import Repaired
from ..run.scoring import Limits, Scored, score
from ..run.status import Status
from .problem_set import Master, grade_id, is_check, split_cell

_AUTOTEST = re.compile(r"^[ \t]*#+[ \t]*(HASHED[ \t]+)?AUTOTEST\b", re.MULTILINE)
_ASKS = re.compile(r"(all|any|allclose|isclose|isinstance|array_equal|equals|\w+Error|Exception)")
_SHOWS = re.compile(r"print|pprint|display|info|debug|HTML|Markdown")


def try_master(master: Master, limits: Limits) -> dict[str, float]:
    """Time the master's cells. If it fails here, so would every correct submission."""
    for place, cell in enumerate(master.solved.cells, start=1):
        if cell.cell_type == "code" and _AUTOTEST.search(cell.source):
            raise ValueError(
                f"{master.path}: cell {place} uses AUTOTEST, which would check nothing here; "
                "write the test out, as in `assert halve(6) == 3`"
            )
    notebook = copy.deepcopy(master.solved)
    scored = _run(master, notebook, limits)
    if scored.status not in (Status.GRADED, Status.MISSING):
        raise ValueError(
            f"{master.path} breaks the limits itself ({'; '.join(scored.notes)}); "
            "see --timeout and --memory"
        )
    cause = ""
    for cell in notebook.cells:
        errors = [out for out in cell.get("outputs", []) if out.output_type == "error"]
        cause = cause or next((f"{error.ename}: {error.evalue}" for error in errors), "")
        name = grade_id(cell)
        if is_check(cell) and (errors or scored.scores[name] != master.points[name]):
            if not errors:
                cause = f"it ends in a number, which earns {scored.scores[name] or 0:g} points"
            elif errors[0].ename != "NameError":  # which would follow from an earlier error
                cause = f"{errors[0].ename}: {errors[0].evalue}"
            if master.points[name]:
                cause = " ".join(cause.split())
                raise ValueError(f"{master.path} fails its own check {name} ({cause})")
    return scored.seconds


def free_marks(master: Master, limits: Limits) -> list[str]:
    """A warning for each check from which the blank student copy earns something."""
    blank = copy.deepcopy(master.solved)
    for cell, stub in zip(blank.cells, master.released.cells, strict=True):
        if is_solution(cell):
            cell.source = stub.source
    return [
        f"the blank copy passes {name}, and earns {earned:g} of its {master.points[name]:g} points"
        for name, earned in _run(master, blank, limits).scores.items()
        if earned
    ]


def _run(master: Master, notebook: NotebookNode, limits: Limits) -> Scored:
    no_share = {cell.id: math.inf for cell in notebook.cells}
    return score(master, Repaired(notebook, [], set(), set()), limits, no_share, threading.Event())


def toothless_checks(master: Master) -> list[str]:
    """A warning for each place where a check may say "wrong" in a way that costs no marks."""
    code = [cell for cell in master.solved.cells if cell.cell_type == "code"]
    everything = "\n".join(cell.source for cell in code)
    return [
        f"{grade_id(cell)} {doubt}, so a wrong answer may pass; use assert"
        for cell in code
        if is_check(cell) and master.points[grade_id(cell)]
        for doubt in dict.fromkeys(
            doubt for part in split_cell(cell) for doubt in _doubts(part, everything)
        )
    ]


def _doubts(source: str, everything: str) -> Iterator[str]:
    if re.search(r"^\s*(!|%%(?!time\b))", source, re.MULTILINE):
        yield "runs a shell command or cell magic whose outcome is not looked at"
    try:
        tree = ast.parse(TransformerManager().transform_cell(source))
    except SyntaxError:  # the master fails such a check, and is refused for that
        return
    last = tree.body[-1] if tree.body and isinstance(tree.body[-1], ast.Expr) else None
    if last and re.search(r";\s*(#.*\s*)*\Z", source):  # a semicolon hides the value
        last = None
    if last and _called(last.value) == "run_docstring_examples":  # which only prints
        last = None
    ends_in_score = last and not isinstance(last.value, ast.Call | ast.Constant | ast.JoinedStr)
    if last and any(isinstance(value, str) for value in _outcomes(last.value)):
        yield "ends in words"
    for node in ast.walk(tree):
        match node:
            case ast.Assert(test=ast.Tuple()):
                yield "asserts a tuple, which is always true"
            case ast.Expr(value) if node is not last and _is_question(value):
                yield f"throws away the value of `{ast.unparse(value)}`"
            case ast.Expr(value) if node is not last and _runs_tests(value):
                yield f"throws away the outcome of `{ast.unparse(value)}`"
            case ast.Expr(ast.Call(args=shown) as call) if _only_shows(node) and not ends_in_score:
                if any(_is_question(part) for each in shown for part in ast.walk(each)):
                    yield f"only prints the outcome of `{ast.unparse(call)}`"
            case ast.If() | ast.ExceptHandler() if not ends_in_score and _lets_pass(node):
                yield f"does not fail in `{ast.unparse(node).splitlines()[0]}`"
            case ast.FunctionDef(name) if name.startswith("test") and node in tree.body:
                if len(re.findall(rf"\b{name}\b", everything)) == 1:
                    yield f"never calls {name}"
            case ast.ClassDef(name, bases) if "TestCase" in " ".join(map(ast.unparse, bases)):
                if not re.search(r"\b(main|run)\(", everything):
                    yield f"never runs {name}"


def _called(node: ast.AST) -> str:
    return ast.unparse(node.func).rpartition(".")[2] if isinstance(node, ast.Call) else ""


def _is_question(node: ast.AST) -> bool:
    return isinstance(node, ast.Compare) or bool(_ASKS.fullmatch(_called(node)))


def _runs_tests(node: ast.AST) -> bool:
    return _called(node) in ("testmod", "run_docstring_examples") or (
        _called(node) in ("main", "run") and "test" in ast.unparse(node).lower()
    )


def _outcomes(node: ast.expr) -> list[object]:
    if isinstance(node, ast.IfExp):
        return _outcomes(node.body) + _outcomes(node.orelse)
    if isinstance(node, ast.BoolOp):
        return [outcome for value in node.values for outcome in _outcomes(value)]
    return [node.value] if isinstance(node, ast.Constant) else []


def _only_shows(statement: ast.stmt) -> bool:
    shows = isinstance(statement, ast.Expr) and _SHOWS.fullmatch(_called(statement.value))
    return bool(shows) and "stderr" not in ast.unparse(statement)


def _lets_pass(node: ast.If | ast.ExceptHandler) -> bool:
    """Whether a branch that may stand for a wrong answer does nothing but print."""
    if isinstance(node, ast.ExceptHandler):
        caught = ast.unparse(node.type) if node.type else "Exception"
        if not re.search(r"Exception|AssertionError|CheckFailed", caught):
            return False  # a test that the answer raises this error
    branches = [*node.body, *getattr(node, "orelse", [])]
    return all(_only_shows(each) or isinstance(each, ast.Pass) for each in branches)
