"""Text alternatives for figures in a notebook. JupyterLab gives a plain PNG output none."""

from html import escape

from IPython import get_ipython
from IPython.core.pylabtools import print_figure
from IPython.display import display
from matplotlib.figure import Figure


def describe_figures() -> None:
    """From now on, a figure shown in this kernel carries its label as its text alternative."""
    if shell := get_ipython():
        shell.display_formatter.ipython_display_formatter.for_type(Figure, _show)


def _describe(figure: Figure) -> str:
    """The figure's label or, without one, its titles and axis labels."""
    parts = [figure.get_suptitle()]
    for ax in figure.axes:
        parts += [ax.get_title("left"), ax.get_title()]
        parts.append(" against ".join(filter(None, [ax.get_ylabel(), ax.get_xlabel()])))
    text = str(figure.get_label()) or "; ".join(dict.fromkeys(filter(None, parts))) or "A figure"
    return text.replace("$", "").replace("\\", "")


def _show(figure: Figure) -> None:
    bundle, alt = {"text/plain": repr(figure)}, _describe(figure)
    if png := print_figure(figure, "png", base64=True):  # None for an empty figure
        bundle["image/png"] = png
        bundle["text/html"] = f'<img alt="{escape(alt)}" src="data:image/png;base64,{png}">'
    display(bundle, metadata={"image/png": {"alt": alt}}, raw=True)
