"""What the course site costs to record, to host and to read. It records every lesson: minutes."""

import shutil
import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path

import nbformat
from playwright.sync_api import Browser

from benchmarks._report import print_table, seconds
from eslcourse.site.export import export_course
from tools.lab import chromium, run_script
from tools.static_site import host, visit
from tools.store_notebooks import LESSONS, NOTEBOOKS

_LOADED = """() => ["navigation", "resource"].flatMap(type => performance.getEntriesByType(type))
    .filter(entry => !entry.name.includes("mathjax"))
    .reduce((sum, entry) => sum + entry.decodedBodySize, 0)"""
# For each stop of the first slider, on a second pass: the frames until its picture is there.
_FRAMES = """async () => {
    const slider = document.querySelector(".esl-still [type=range]");
    const figure = slider.closest("figure");
    const frames = [];
    figure.scrollIntoView();
    for (const pass of ["loading", "loaded"]) {
        for (let stop = 0; stop <= slider.max; stop++) {
            slider.value = stop;
            slider.dispatchEvent(new Event("input"));
            let count = 0;
            do count += Boolean(await new Promise(requestAnimationFrame));
            while (figure.ariaBusy === "true" || !figure.querySelector("img").complete);
            if (pass === "loaded") frames.push(count);
        }
    }
    return frames;
}"""


def recording(notebooks: Path, site: Path) -> Iterator[list[str]]:
    def export() -> None:
        print(*export_course(notebooks, site, sliders=True), sep="\n")

    yield ["Recording everything", f"{seconds(export):.0f} s", "600 s"]
    size = sum(path.stat().st_size for path in site.rglob("*") if path.is_file())
    pictures = len(list(site.rglob("*.webp")))
    yield ["The whole site", f"{size / 1e6:.0f} MB, {pictures:,} pictures", "150 MB"]
    lesson = nbformat.read(notebooks / LESSONS[1].name, as_version=4)
    lesson.cells.append(nbformat.v4.new_code_cell("changed = True"))
    nbformat.write(lesson, notebooks / LESSONS[1].name)
    yield ["Again, after a change to lesson 2's code", f"{seconds(export):.0f} s", ""]


def reading(browser: Browser, address: str) -> Iterator[list[str]]:
    loaded, frames = [], []
    for lesson in LESSONS:
        with browser.new_context() as context:
            visit(page := context.new_page(), f"{address}{lesson.stem}.html")
            loaded.append(page.evaluate(_LOADED))
            if page.locator(".esl-still [type=range]").count():
                frames += run_script(page, _FRAMES)
    yield [
        "The heaviest page before a move, MathJax aside",
        f"{max(loaded) / 1e6:.2f} MB",
        "1.5 MB",
    ]
    delay = f"median {statistics.median(frames):g}, most {max(frames)}"
    yield ["Frames until a loaded picture shows", delay, "2"]


def main() -> None:
    header = ["The site", "Measured", "Aim"]
    with tempfile.TemporaryDirectory() as temporary:
        notebooks, site = Path(temporary, "notebooks"), Path(temporary, "site")
        shutil.copytree(NOTEBOOKS, notebooks)
        rows = list(recording(notebooks, site))
        with host(site) as address, chromium() as browser:
            print_table(header, [*rows, *reading(browser, address)])


if __name__ == "__main__":
    main()
