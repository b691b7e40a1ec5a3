"""Every explorer by keyboard, in the dark theme, in a window 1024 pixels wide."""

import base64
import io

from PIL import Image

import eslhelpers as esl
from tests.browser.explorer_view import ExplorerView

# The lowest contrast ratio of any text, as WCAG 2 defines it.
LEAST_CONTRAST = """box => {
    const channels = colour => colour.match(/[\\d.]+/g).map(Number);
    const linear = c => (c /= 255) <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4;
    const luminance = ([r, g, b]) => 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b);
    const behind = node => {
        const colour = channels(getComputedStyle(node).backgroundColor);
        return colour.length === 3 ? colour : behind(node.parentElement);
    };
    const texts = ".esl-control > span, input[type=text], button, select, .esl-readout b";
    return Math.min(...[...box.querySelectorAll(texts)].map(node => {
        const pair = [channels(getComputedStyle(node).color), behind(node)].map(luminance);
        return (Math.max(...pair) + 0.05) / (Math.min(...pair) + 0.05);
    }));
}"""
CLIPPED = """box => [box.closest(".jp-OutputArea-output"), box]
    .concat(...box.querySelectorAll(".esl-control, input[type=text], button"))
    .filter(node => node.scrollWidth > node.clientWidth + 1).map(node => node.textContent)"""
PICTURE = """image => {
    const canvas = document.createElement("canvas");
    [canvas.width, canvas.height] = [image.naturalWidth, image.naturalHeight];
    canvas.getContext("2d").drawImage(image, 0, 0);
    return canvas.toDataURL().split(",")[1];
}"""


def test_every_explorer_is_readable_and_works_by_keyboard(run_cells):
    calls = [f"esl.explore.{name}()" for name in esl.explore.ALL]
    notebook = run_cells("import eslhelpers as esl", *calls, dark=True, width=1024)
    assert notebook.page.locator("body").get_attribute("data-jp-theme-light") == "false"
    for index, name in enumerate(esl.explore.ALL, 1):
        view = ExplorerView.in_cell(notebook, index)
        assert len(view.image.get_attribute("alt").split()) >= 5, name
        for slider in view.sliders.all():
            assert slider.get_attribute("aria-label").strip(), name
        assert view.step(view.sliders.first), name

        assert view.box.evaluate(LEAST_CONTRAST) >= 4.5, name
        assert view.box.evaluate(CLIPPED) == [], name
        picture = Image.open(io.BytesIO(base64.b64decode(view.image.evaluate(PICTURE))))
        # Black text on a transparent picture would vanish into the dark page.
        assert picture.getchannel("A").getextrema() == (255, 255), name
        shown = view.image.bounding_box()
        assert shown["width"] >= 0.8 * picture.width, name
        assert abs(shown["height"] - picture.height * shown["width"] / picture.width) < 2, name
    assert notebook.faults() == []
