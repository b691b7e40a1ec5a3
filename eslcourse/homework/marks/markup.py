"""Markdown as HTML that needs no script and no network: formulas become MathML."""

import html
import re
from functools import lru_cache
from xml.etree import ElementTree

from latex2mathml.converter import convert_to_element
from markupsafe import Markup
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

_Attachments = dict[str, dict[str, str]]


def markdown_html(source: str, trusted: bool, attachments: _Attachments | None = None) -> Markup:
    """Only the master's own text may hold HTML; anyone else's is shown as they typed it."""
    if attachments:
        return _render(source, trusted, attachments)
    return _render_once(source, trusted)


@lru_cache(1000)  # the questions are the same for the whole class
def _render_once(source: str, trusted: bool) -> Markup:
    return _render(source, trusted, {})


def _render(source: str, trusted: bool, attachments: _Attachments) -> Markup:
    renderer = _Renderer(
        escape=not trusted,
        allow_harmful_protocols=False,
        exclude_anchor_links=True,
        attachments=attachments,
    )
    try:
        return Markup(MarkdownWithMath(renderer=renderer).render(source))
    except Exception:  # a missing attachment, or nesting too deep for the parser
        return Markup("<pre>{}</pre>").format(source)


class _Renderer(IPythonRenderer):
    def block_html(self, html: str) -> str:
        # A hint still folds in a question that the student has typed in.
        text = super().block_html(html)
        folding = re.sub(r"&lt;(/?(?:details|summary))&gt;", r"<\1>", text)
        return text if folding == text else folding.strip().removeprefix("<p>").removesuffix("</p>")

    def inline_math(self, body: str) -> str:
        return _mathml(body, "inline")

    def block_math(self, body: str) -> str:
        return _mathml(body, "block")

    def latex_environment(self, name: str, body: str) -> str:
        return _mathml(f"\\begin{{{name}}}{body}\\end{{{name}}}", "block")


def _mathml(latex: str, display: str) -> str:
    lined_up = re.sub(r"(\\(?:begin|end))\{(?:aligned|align|eqnarray\*?)\}", r"\1{align*}", latex)
    try:
        formula = convert_to_element(lined_up, display=display)
    except Exception:  # the converter has an exception for each kind of slip
        return f"<code>{html.escape(latex)}</code>"
    for element in formula.iter():  # its own serialiser would let \text{<script>} through
        element.text = html.unescape(element.text or "")
        for name in ("href", "src", "style"):
            element.attrib.pop(name, None)
    text = ElementTree.tostring(formula, encoding="unicode", short_empty_elements=False)
    return f'<span class="formula-{display}">{text}</span>'
