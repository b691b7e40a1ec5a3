"""Read a cell's code without running it: the names that it binds and uses, and its strings."""

import ast
import re
import symtable
from functools import lru_cache

from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode


def code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


@lru_cache(4000)  # a class hands in the same given cells again and again
def as_python(source: str) -> str:
    """The cell without IPython's syntax, or "" if it would not compile."""
    body = re.sub(r"\A\s*%%.*", "", source)  # %%time and its like would hide the code below
    try:
        python = str(TransformerManager().transform_cell(body))
        symtable.symtable(python, "cell", "exec")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ""
    return python


def statements(source: str) -> list[ast.stmt]:
    return ast.parse(as_python(source)).body


def bound_by(source: str) -> set[str]:
    """The global names that the cell assigns, defines or imports."""
    symbols = _scope(source).get_symbols()
    return {each.get_name() for each in symbols if each.is_assigned() or each.is_imported()}


def used_by(source: str) -> set[str]:
    """The global names that the cell reads, in its functions too."""
    names = set()
    scopes = [_scope(source)]
    for scope in scopes:  # which grows as inner scopes are found
        symbols = scope.get_symbols()
        names |= {each.get_name() for each in symbols if each.is_global() and each.is_referenced()}
        scopes += scope.get_children()
    return names


@lru_cache(4000)
def _scope(source: str) -> symtable.SymbolTable:
    return symtable.symtable(as_python(source), "cell", "exec")


def imported_by(source: str) -> set[str]:
    """The modules and packages that the cell imports, by their first name."""
    modules = []
    for node in ast.walk(ast.parse(as_python(source))):
        if isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            modules.append(node.module or "")
    return {module.partition(".")[0] for module in modules} - {""}


def strings_in(source: str) -> set[str]:
    """The cell's strings, with * for each field of an f-string. A comment holds none."""
    strings = set()
    nodes = list[ast.AST](statements(source))
    for node in nodes:  # which grows as the tree is walked
        match node:
            case ast.Constant(value=str(text)):
                strings.add(text)
            case ast.JoinedStr(values=parts):
                fixed = (str(one.value) if isinstance(one, ast.Constant) else "*" for one in parts)
                strings.add("".join(fixed))
                nodes += [part for part in parts if not isinstance(part, ast.Constant)]
            case _:
                nodes += ast.iter_child_nodes(node)
    return strings
