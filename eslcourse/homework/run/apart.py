"""Keep the variables of hidden checks apart from a student's own.

A student cannot know that a hidden check has a variable `cost`, which would replace their helper
of that name, or that it calls `sum`, which they have made a variable.
"""

import ast
import builtins
import symtable
from collections.abc import Iterable

from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode

from ..master.problem_set import Master, is_check, split_cell

_UNREADABLE = (SyntaxError, ValueError, RecursionError, MemoryError)


def clashes(master: Master, cells: list[NotebookNode]) -> set[str]:
    """The names that mean one thing in the student's code cells and another in hidden checks."""
    parts = [split_cell(cell) for cell in master.solved.cells if cell.cell_type == "code"]
    agreed = _assigned(visible for visible, _ in parts)
    private = _assigned(hidden for _, hidden in parts) | set(dir(builtins))
    return (private - agreed) & _assigned(cell.source for cell in cells if not is_check(cell))


def preparation(names: set[str]) -> str:
    """Code that gives the built-in functions among these names their new names."""
    known = sorted(names & set(dir(builtins)))
    return "\n".join(f"from builtins import {name} as {_new(name)}" for name in known)


def renamed(source: str, names: set[str]) -> str:
    """Hidden code with new names in place of these."""
    if not any(name in source for name in names):
        return source
    tree = ast.parse(_python(source))
    _rename(tree, names, set())
    return ast.unparse(tree)


def _new(name: str) -> str:
    return f"hidden_{name}_"


def _rename(node: ast.AST, names: set[str], attributes: set[str]) -> None:
    """Parameters and a class's attributes keep their names, because callers spell them out."""
    here = names - attributes
    if isinstance(node, ast.Name) and node.id in here:
        node.id = _new(node.id)
    elif isinstance(node, ast.alias):
        if (node.asname or node.name) in here:
            node.asname = _new(node.asname or node.name)
    elif isinstance(node, ast.Global | ast.Nonlocal):
        node.names = [_new(name) if name in here else name for name in node.names]
    elif getattr(node, "name", None) in here:  # def, class and `except ... as`
        vars(node)["name"] = _new(vars(node)["name"])

    for child in ast.iter_child_nodes(node):
        if isinstance(node, ast.FunctionDef | ast.Lambda) and child is not node.args:
            parameters = {arg.arg for arg in ast.walk(node.args) if isinstance(arg, ast.arg)}
            _rename(child, names - parameters, set())
        elif isinstance(node, ast.ClassDef) and child in node.body:
            _rename(child, names, _assigned(map(ast.unparse, node.body)))
        else:
            _rename(child, names, attributes)


def _python(source: str) -> str:
    return str(TransformerManager().transform_cell(source))


def _assigned(sources: Iterable[str]) -> set[str]:
    names: set[str] = set()
    for source in sources:
        try:
            symbols = symtable.symtable(_python(source), "cell", "exec").get_symbols()
        except _UNREADABLE:  # such a cell does not run either
            continue
        names |= {s.get_name() for s in symbols if s.is_assigned() or s.is_imported()}
    return names
