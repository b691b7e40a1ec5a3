"""Run a lesson, present it at 1280 x 720, and save a picture of every slide.

Reports slides that are cut off, error boxes and untypeset mathematics. Every fragment is shown
and every fold-out answer is open.
"""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from PIL import Image, ImageDraw

from tools.lab import Notebook, chromium, open_notebook, run_script, serve

_OVERFLOWS = """async () => {
    const cells = [...document.querySelectorAll(".jp-deck-mod-onscreen")];
    for (const cell of cells) for (const fold of cell.querySelectorAll("details")) fold.open = true;
    for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
    if (!cells.length) return ["is blank"];

    const found = [];
    const height = cells.reduce((sum, cell) => sum + cell.getBoundingClientRect().height, 0);
    const room = innerHeight - 20;
    if (height > room) found.push(`is ${Math.ceil(height - room)} px too tall`);
    const boxes = ".cm-scroller, .jp-OutputArea-output, .jp-RenderedMarkdown, pre, .esl-explorer";
    for (const box of cells.flatMap(cell => [...cell.querySelectorAll(boxes)])) {
        const excess = box.scrollWidth - box.clientWidth;
        const start = box.textContent.slice(0, 40).toWellFormed();
        if (excess > 2) found.push(`is ${excess} px too wide at "${start}"`);
    }
    return found;
}"""


def slides(cells: list[dict[str, Any]]) -> list[list[int]]:
    """For each slide, the indices of the cells that it shows."""
    found: list[list[int]] = []
    for index, cell in enumerate(cells):
        kind = cell["metadata"].get("slideshow", {}).get("slide_type")
        if kind in ("slide", "subslide") or not found:
            found.append([index])
        elif kind not in ("notes", "skip"):
            found[-1].append(index)
    return found


def present(notebook: Notebook) -> None:
    """Enter lecture mode on the first slide, with the toolbar button that a lecturer uses."""
    notebook.cell(0)
    notebook.page.locator('[data-command="deck:toggle"]:visible').click()
    notebook.page.locator(".jp-Deck .jp-deck-mod-visible").first.wait_for()


def visit_slides(notebook: Notebook) -> Iterator[list[str]]:
    """Show each slide in full, and yield what is cut off on it."""
    cells = notebook.cells()
    for number, shown in enumerate(slides(cells), 1):
        notebook.cell(shown[-1])
        opening = cells[shown[0]]["source"].partition("\n")[0][:50]
        overflows = run_script(notebook.page, _OVERFLOWS)
        yield [f"slide {number} ({opening}) {overflow}" for overflow in overflows]


def write_contact_sheets(pictures: list[Path], out: Path) -> None:
    for first in range(0, len(pictures), 9):
        sheet = Image.new("RGB", (3 * 644, 3 * 364))
        for place, picture in enumerate(pictures[first : first + 9]):
            with Image.open(picture) as slide:
                small = slide.reduce(2)
            ImageDraw.Draw(small).text((3, 3), str(first + place + 1), fill="red", font_size=20)
            sheet.paste(small, (place % 3 * 644, place // 3 * 364))
        sheet.save(out / f"sheet-{first // 9 + 1}.png")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notebook", type=Path, metavar="NOTEBOOK")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR")
    args = parser.parse_args()
    if not args.notebook.is_file():
        parser.error(f"there is no file {args.notebook}")
    args.out.mkdir(parents=True, exist_ok=True)
    pictures = []
    with (
        serve(args.notebook.resolve().parent) as server,
        chromium() as browser,
        open_notebook(browser, server, args.notebook.name) as notebook,
    ):
        notebook.run_all()
        faults = notebook.faults()
        present(notebook)
        for number, overflows in enumerate(visit_slides(notebook), 1):
            faults += overflows
            pictures.append(args.out / f"slide-{number:02}.png")
            notebook.page.screenshot(path=pictures[-1], animations="disabled")
    write_contact_sheets(pictures, args.out)
    print(*faults, f"{len(pictures)} slides in {args.out}, {len(faults)} faults", sep="\n")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
