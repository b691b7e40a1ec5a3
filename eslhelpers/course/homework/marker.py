"""The notebook that a marker sees in the formgrader."""

import nbformat
from markupsafe import Markup
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbformat import NotebookNode
from nbgrader.utils import is_grade, is_locked, is_solution

from .master import Master

GUIDE = "marking-guide"  # the tag of a model answer that is shown to the marker


def for_marker(master: Master, notebook: NotebookNode) -> NotebookNode:
    """Make the student's text safe to show, and put the master's under each answer to mark."""
    models = {cell.id: cell for cell in master.solved.cells if is_grade(cell) and is_solution(cell)}
    released = {cell.id: cell.source for cell in master.released.cells}
    cells = []
    for cell in notebook.cells:
        if (
            cell.cell_type != "code"
            and not is_locked(cell)
            and cell.source != released.get(cell.id)
        ):
            _render(cell)
        cells.append(cell)
        if model := models.get(cell.id):
            text = f"```python\n{model.source}\n```" if model.cell_type == "code" else model.source
            guide = nbformat.v4.new_markdown_cell(
                f"*From the master, for the marker only:*\n\n{text}",
                id=f"guide-{len(cells)}",
                metadata={"tags": [GUIDE]},
                attachments=model.get("attachments", {}),
            )
            cells.append(guide)
    notebook.cells = cells
    return notebook


def _render(cell: NotebookNode) -> None:
    # The formgrader obeys HTML in a cell, and fails on a missing attachment. It leaves a block of
    # HTML alone if that has no blank line.
    html = markdown_html(cell.source, False, cell.get("attachments", {}))
    cell.metadata["eslhelpers"] = {"typed": cell.source}
    cell.cell_type, cell.source = "markdown", f"<div>{'&#10;'.join(html.splitlines())}</div>"


def markdown_html(source: str, trusted: bool, attachments: dict[str, dict[str, str]]) -> Markup:
    """Only the master's own text may hold HTML; a student's is shown as they typed it."""
    renderer = IPythonRenderer(
        escape=not trusted,
        allow_harmful_protocols=False,
        exclude_anchor_links=True,
        attachments=attachments,
    )
    try:
        return Markup(MarkdownWithMath(renderer=renderer).render(source))
    except Exception:  # a missing attachment, or nesting too deep for the parser
        return Markup("<pre>{}</pre>").format(source)
