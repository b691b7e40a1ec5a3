"""A student's feedback page: their own work with its marks, and nothing secret from the master."""

from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from nbconvert import HTMLExporter
from nbformat import NotebookNode
from nbgrader.utils import is_locked

from .marker import GUIDE, markdown_html
from .master import Master, grade_id, is_check
from .report import Row


def feedback_page(
    master: Master, row: Row, cells: list[NotebookNode], comments: dict[str, str]
) -> str:
    """The page for one file. `cells` are those of its graded notebook, if it has one."""
    points = master.points
    released = {cell.id: cell for cell in master.released.cells}
    blocks = [
        _block(cell, released.get(cell.id))
        | {
            "mark": row.marks.get(grade_id(cell)),
            "points": points.get(grade_id(cell)),
            "comment": comments.get(grade_id(cell)),
        }
        for cell in cells
        if GUIDE not in cell.metadata.get("tags", [])
    ]
    problems = [
        {
            "name": name,
            "score": row.total(ids),
            "points": sum(points[i] for i in ids),
            "waiting": any(row.marks[i].needs_marker for i in ids),
        }
        for name, ids in master.problems.items()
        if row.marks
    ]
    return _template().render(
        homework=master.name,
        row=row,
        max_score=sum(points.values()),
        problems=problems,
        blocks=blocks,
        mathjax=HTMLExporter.mathjax_url.default_value,
    )


def _block(cell: NotebookNode, original: NotebookNode | None) -> dict[str, Any]:
    kept = cell.metadata.get("eslhelpers", {})
    source = original.source if original and is_locked(original) else kept.get("typed", cell.source)
    if cell.cell_type == "markdown":
        trusted = original is not None and source == original.source
        attachments = cell.get("attachments", {})
        return {"html": markdown_html(source, trusted, attachments)}
    outputs = cell.get("outputs", [])
    if is_check(cell):
        outputs = outputs[: kept.get("visible_outputs", 0)]
    return {
        "code": source,
        "outputs": [_output(output) for output in outputs],
        "hidden_error": kept.get("hidden_error"),
    }


def _output(output: NotebookNode) -> dict[str, str]:
    if output.output_type == "stream":
        return {"text": output.text}
    if output.output_type == "error":  # no traceback: it could pass through a hidden check
        return {"error": f"{output.ename}: {output.evalue}".removeprefix("CheckFailed: ")}
    for kind in ("image/png", "image/jpeg"):
        if kind in output.data:
            return {"image": f"data:{kind};base64,{output.data[kind]}"}
    return {"text": output.data.get("text/plain", "")}


@cache
def _template() -> jinja2.Template:
    source = Path(__file__).with_name("feedback.html").read_text(encoding="utf-8")
    environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters["g"] = "{:g}".format
    return environment.from_string(source)
