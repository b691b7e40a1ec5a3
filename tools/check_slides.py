"""Run a lesson, page through its slides with Page Down, and save a picture of each.

Reports slides that are cut off or too full, steps that come out of turn, error boxes and untypeset
mathematics.
"""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from PIL import Image, ImageDraw

from tools.lab import Notebook, chromium, open_notebook, run_script, serve

SMALLEST_FIT = 0.85  # lecture mode shrinks a full slide; below this the back row cannot read it
WRONG_OPTION = '<details class="option">'  # the clicker passes over it

_ON_THE_WALL = """() => {
    const cells = [...document.querySelectorAll(".jp-Deck .jp-Cell")]
        .filter(cell => cell.checkVisibility({visibilityProperty: true}));
    return [
        cells.map(cell => Number(cell.dataset.windowedListIndex)),
        cells.flatMap(cell => [...cell.querySelectorAll("details[open]")]).length,
    ];
}"""
_MEASURE = """async () => {
    const cells = [...document.querySelectorAll(".jp-deck-mod-visible")];
    const within = selector => cells.flatMap(cell => [...cell.querySelectorAll(selector)]);
    await Promise.allSettled(within("img").map(image => image.decode()));
    for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
    const parts = [...cells, ...within("img, table, mjx-math, input, button")];
    // An observer knows of every box that clips a part, the screen included.
    const seen = await new Promise(done => {
        const observer = new IntersectionObserver(entries => done(entries, observer.disconnect()));
        for (const part of parts) observer.observe(part);
    });
    const lost = size => seen.map(one => one.boundingClientRect[size] - one.intersectionRect[size]);
    const boxes = within(".cm-scroller, .jp-OutputArea-output, .jp-RenderedMarkdown, pre");
    return {
        fit: Number(document.body.style.getPropertyValue("--esl-fit")),
        tall: Math.max(...lost("height")),
        wide: Math.max(...lost("width"), ...boxes.map(box => box.scrollWidth - box.clientWidth)),
    };
}"""


def slides(cells: list[dict[str, Any]], core: bool = False) -> list[list[int]]:
    """For each slide, the indices of the cells that it shows."""
    found: list[list[int]] = []
    for index, cell in enumerate(cells):
        kind = cell["metadata"].get("slideshow", {}).get("slide_type")
        if kind in ("slide", "subslide") or not found:
            found.append([index])
        elif kind not in ("notes", "skip"):
            found[-1].append(index)
    return [one for one in found if not core or "core" in cells[one[0]]["metadata"].get("tags", [])]


def present(notebook: Notebook, core: bool = False, start: int = 0) -> None:
    """Enter lecture mode with the toolbar button that a lecturer uses."""
    notebook.cell(start)
    button = '[data-jp-item-name="esl-core"]' if core else '[data-command="deck:toggle"]'
    notebook.page.locator(f"{button}:visible").click()
    notebook.page.locator(".jp-Deck .esl-counter").wait_for()


def on_the_wall(notebook: Notebook) -> tuple[list[int], int]:
    """The indices of the cells that can be seen, and the number of open answers."""
    return tuple(notebook.page.evaluate(_ON_THE_WALL))


def _steps(cells: list[dict[str, Any]], slide: list[int]) -> Iterator[tuple[list[int], int]]:
    """What each press should leave on the wall: one more cell, or one more open answer."""
    answers = 0
    for count, index in enumerate(slide, 1):
        yield slide[:count], answers
        is_prediction = "prediction" in cells[index]["metadata"].get("tags", [])
        source = "" if is_prediction else cells[index]["source"]
        for _ in range(source.count("<details") - source.count(WRONG_OPTION)):
            answers += 1
            yield slide[:count], answers


def faults_of_fit(notebook: Notebook) -> list[str]:
    """How the slide on the wall fails to fit the screen."""
    size = run_script(notebook.page, _MEASURE)
    faults = [f"is {size[way]:.0f} px too {way}" for way in ("tall", "wide") if size[way] > 2]
    if round(size["fit"], 3) < SMALLEST_FIT:
        faults.append(f"is too full: it is shrunk to {size['fit']:.0%}")
    return faults


def visit_slides(notebook: Notebook, core: bool = False) -> Iterator[list[str]]:
    """From the first slide, press Page Down until each is whole, and yield its faults."""
    cells = notebook.cells()
    for number, slide in enumerate(slides(cells, core), 1):
        faults = []
        for step, expected in enumerate(_steps(cells, slide)):
            if step or number > 1:
                notebook.page.keyboard.press("PageDown")
            if (seen := on_the_wall(notebook)) != expected:
                faults.append(f"shows {seen} in place of {expected}")
        faults += faults_of_fit(notebook)
        opening = cells[slide[0]]["source"].partition("\n")[0][:50]
        yield [f"slide {number} ({opening}) {fault}" for fault in faults]


def write_contact_sheets(pictures: list[Path], out: Path) -> None:
    for first in range(0, len(pictures), 9):
        sheet = Image.new("RGB", (3 * 644, 3 * 364))
        for place, picture in enumerate(pictures[first : first + 9]):
            with Image.open(picture) as slide:
                slide.thumbnail((640, 360))
                ImageDraw.Draw(slide).text((3, 3), str(first + place + 1), "red", font_size=20)
                sheet.paste(slide, (place % 3 * 644, place // 3 * 364))
        sheet.save(out / f"sheet-{first // 9 + 1}.png")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notebook", type=Path, metavar="NOTEBOOK")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR")
    parser.add_argument("--core", action="store_true", help="only the core's slides")
    parser.add_argument("--size", type=int, nargs=2, default=[1280, 720], metavar=("W", "H"))
    args = parser.parse_args()
    if not args.notebook.is_file():
        parser.error(f"there is no file {args.notebook}")
    args.out.mkdir(parents=True, exist_ok=True)
    width, height = args.size
    pictures = []
    with (
        serve(args.notebook.resolve().parent) as server,
        chromium() as browser,
        open_notebook(browser, server, args.notebook.name, width=width, height=height) as notebook,
    ):
        notebook.run_all()
        faults = notebook.faults()
        present(notebook, args.core)
        for number, found in enumerate(visit_slides(notebook, args.core), 1):
            faults += found
            pictures.append(args.out / f"slide-{number:02}.png")
            notebook.page.screenshot(path=pictures[-1], animations="disabled")
    write_contact_sheets(pictures, args.out)
    print(*faults, f"{len(pictures)} slides in {args.out}, {len(faults)} faults", sep="\n")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
