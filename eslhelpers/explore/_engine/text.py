"""An explorer's numbers as text, and its still picture as HTML."""

from html import escape
from numbers import Integral, Real
from typing import Any

from .canvas import WIDTH

HOW_TO_REVIVE = "To bring it to life, choose Run ▸ Run All Cells."

# A saved notebook keeps the widget's output but not the widget, and JupyterLab fills that output
# with an error. Only the still, which comes just before it, is there to hide it.
_HIDE_DEAD_WIDGET = (
    "<style>.jp-OutputArea-child:has(.esl-still) + .jp-OutputArea-child:not(:has(.esl-explorer))"
    " { display: none }</style>"
)


def as_text(value: Any) -> str:
    """At least two significant digits, and few enough that every platform prints the same."""
    if isinstance(value, Integral) or not isinstance(value, Real):
        return str(value)
    number = float(value)
    if abs(number) >= 1000:
        return f"{number:.3g}"
    return f"{number:.2g}" if 1e-12 < abs(number) < 0.00995 else f"{round(number, 3) + 0.0:.3f}"


def still_html(name: str, png_base64: str, description: str, readout: list[tuple[str, str]]) -> str:
    """What a saved notebook shows. A live view hides the still that bears its `name`."""
    numbers = " &emsp; ".join(f"{escape(label)} <b>{escape(text)}</b>" for label, text in readout)
    return (
        f'<div class="esl-still {name} tex2jax_ignore mathjax_ignore">'
        f"<p><i>This is a saved picture. {HOW_TO_REVIVE}</i></p>"
        f'<img alt="{escape(description)}" width="{WIDTH}" '
        f'src="data:image/png;base64,{png_base64}">'
        f"<p>{numbers}</p></div>"
        f"{_HIDE_DEAD_WIDGET}"
    )
