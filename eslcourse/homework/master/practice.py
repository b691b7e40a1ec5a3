"""An edition for working alone: every check is complete, and each solution is folded under it."""

import ast
import copy
import re

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell
from nbgrader.utils import is_grade, is_solution, is_task

from ...code import statements
from ...files import text_digest
from .problem_set import Master, is_check, split_check
from .student_copy import MARK_SCHEME, relinked

_NOTICE = (
    "**This is the practice edition.** There is nothing to hand in. Each check is complete, and "
    "the worked solution is folded under it. The checks' code is folded too, as it holds answers."
)


def practice_edition(master: Master) -> NotebookNode:
    notebook = copy.deepcopy(master.released)
    pairs = list(zip(master.solved.cells, notebook.cells, strict=True))
    links = master.solved.metadata.get("eslhelpers", {}).get("links", {})
    cells, secrets = [new_markdown_cell(_NOTICE, id="practice")], []
    pictures: dict[str, NotebookNode] = {}
    for place, (solved, cell) in enumerate(pairs):
        cells.append(cell)
        if is_check(solved):
            cell.source = _complete_check(solved.source)
            cell.metadata.jupyter = {"source_hidden": True}
        cell.metadata.pop("nbgrader", None)
        if secret := _secret(solved):
            secrets.append(secret.replace("attachment:", f"attachment:{place}-"))
            pictures |= {
                f"{place}-{name}": one for name, one in solved.get("attachments", {}).items()
            }
        following = pairs[place + 1][0] if pairs[place + 1 :] else None
        ends_part = is_solution(solved) or is_grade(solved) or is_task(solved)
        if secrets and (following is None or (ends_part and not is_check(following))):
            body = relinked("\n\n".join(secrets), links)
            fold = f"<details><summary>Solution</summary>\n\n{body}\n\n</details>"
            cells.append(new_markdown_cell(fold, id=f"solution-{place}", attachments=pictures))
            secrets, pictures = [], {}
    notebook.cells = cells
    notebook.metadata.eslhelpers = {"practice": text_digest(notebook)}
    return notebook


def _secret(cell: NotebookNode) -> str:
    """What the student copy lacks of a question or an answer, as Markdown."""
    if is_solution(cell):
        placeholders = r"(?m)(^\w+ = None\n)+(?=.*BEGIN SOLUTION)"
        text = _without_markers(re.sub(placeholders, "", cell.source))
        return f"```python\n{text}\n```" if cell.cell_type == "code" else text
    return "\n\n".join(scheme.strip() for scheme in MARK_SCHEME.findall(cell.source))


def _complete_check(source: str) -> str:
    visible, hidden = split_check(source)
    if hidden and hidden != source:  # the visible part's "It passes" would come too early
        source = re.sub(r"""^print\(["'][^\n]*\)\s*\Z""", "", visible, flags=re.M) + hidden
    code = _without_markers(source)
    last = statements(code)[-1:]
    shows_verdict = last and isinstance(last[0], ast.Expr)
    if shows_verdict and not ast.unparse(last[0]).startswith("checks."):
        return code
    return f'{code}\nprint("Every check passes.")'


def _without_markers(source: str) -> str:
    return re.sub(r".*(BEGIN|END) (SOLUTION|HIDDEN TESTS|MARK SCHEME).*\n?", "", source).rstrip()
