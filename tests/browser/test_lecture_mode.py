"""The course's settings for the deck, and the checks that the lessons' tests rely on."""

from nbformat.v4 import new_code_cell, new_markdown_cell
from playwright.sync_api import expect

from tests.browser.explorer_view import ExplorerView
from tools.check_slides import present, visit_slides
from tools.lab import PATIENCE_SECONDS


def cell(kind, source, new_cell=new_markdown_cell):
    return new_cell(source, metadata={"slideshow": {"slide_type": kind}})


def test_keys_turn_slides_but_move_a_slider_that_has_the_focus(run_cells):
    notebook = run_cells(
        cell("slide", "A question"),
        cell("notes", "A note"),
        cell("fragment", "The answer"),
        cell("slide", "import eslhelpers as esl\nesl.explore.decision_boundary()", new_code_cell),
        cell("slide", "The end"),
    )
    present(notebook)
    shown = notebook.page.locator(".jp-deck-mod-visible")

    def press(key, texts):
        notebook.page.keyboard.press(key)
        expect(shown).to_contain_text(texts, timeout=PATIENCE_SECONDS * 1000)
        expect(shown).to_have_count(len(texts))

    expect(shown).to_have_count(1)
    press("Space", ["A question", "The answer"])
    press("ArrowRight", ["New sample"])
    expect(shown.locator(".jp-InputArea")).to_be_hidden()
    view = ExplorerView(notebook, shown.locator(".esl-explorer"))
    assert view.step(view.sliders.first)
    colour = "element => getComputedStyle(element).backgroundColor"
    assert view.box.locator(".noUi-connects").first.evaluate(colour) != "rgb(255, 255, 255)"
    press("ArrowRight", ["New sample"])
    view.image.click()
    press("PageDown", ["The end"])
    press("ArrowLeft", ["New sample"])
    press("PageUp", ["A question", "The answer"])


def test_the_checks_report_what_is_wrong(run_cells):
    notebook = run_cells(
        cell("slide", r"Sound: $\alpha^2$"),
        cell("slide", r"Unknown: $\nonesuch$"),
        cell("notes", r"Unclosed: $\alpha"),
        cell("slide", "Tall\n\n<details>\n\n" + "line\n\n" * 30 + "</details>"),
        cell("slide", "Wide\n\n$$" + "x + " * 100 + "x$$"),
        cell("slide", "1 / 0", new_code_cell),
    )
    kinds = [fault.partition(":")[0] for fault in notebook.faults()]
    assert kinds == ["error box", "broken mathematics", "untypeset mathematics"]
    present(notebook)
    sound, unknown, (tall,), (wide,), error = visit_slides(notebook)
    assert sound == unknown == error == []
    assert "too tall" in tall
    assert "too wide" in wide
