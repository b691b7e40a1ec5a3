"""From a key press to the new picture on the screen, in JupyterLab in Chromium."""

import math
import statistics
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import filterfalse
from pathlib import Path

import nbformat
from playwright.sync_api import Locator

from tools.lab import Notebook, chromium, open_notebook, run_script, serve

_SET_UP = f"""
import sys
sys.path.insert(0, {str(Path(__file__).resolve().parents[1])!r})
from benchmarks._yardsticks import floor, usual_recipe, without_looking_ahead
from eslhelpers import explore
"""
# Both clocks are the page's own, so the time that Playwright takes to press a key is left out.
# A step of less than a pixel is answered with the same picture, and has no time: NaN.
_ARM = """cell => {
    const picture = () => cell.querySelector("img:not(.esl-still img)");
    const old = picture()?.src;
    let pressed;
    addEventListener("keydown", event => { pressed = event.timeStamp }, {capture: true});
    window.took = new Promise(resolve => {
        const watcher = new MutationObserver(async changes => {
            const image = picture();
            const answered = image?.src !== old || changes.some(one => one.target === image);
            if (!image?.src || !answered) return;
            watcher.disconnect();
            if (image.src === old) return resolve(NaN);
            await image.decode();
            await new Promise(requestAnimationFrame);
            resolve(performance.now() - pressed);
        });
        watcher.observe(cell, {subtree: true, childList: true, attributeFilter: ["src"]});
    });
}"""


@dataclass(frozen=True)
class Bench:
    """A notebook with one cell to measure in."""

    notebook: Notebook

    @property
    def cell(self) -> Locator:
        return self.notebook.page.locator(".jp-CodeCell").nth(1)

    def show(self, source: str) -> float:
        """Run `source` in the cell. Returns the seconds until its picture is there."""
        self.notebook.cell(1)
        self.notebook.command("notebook:clear-cell-output")
        self.cell.locator(".cm-content").fill(source)
        return self._press(self.cell.locator(".cm-content"), "Control+Enter")

    def step(self, target: Locator, key: str, times: int) -> float:
        """The median seconds from a key press to the picture that it causes."""
        took = [self._press(target, key) for _ in range(times)]
        return statistics.median(filterfalse(math.isnan, took))

    def _press(self, target: Locator, key: str) -> float:
        target.focus()
        self.notebook.page.wait_for_timeout(100)  # the step before has come to rest
        self.cell.evaluate(_ARM)
        self.notebook.page.keyboard.press(key)
        return run_script(self.notebook.page, "() => window.took") / 1000


@contextmanager
def bench() -> Iterator[Bench]:
    with tempfile.TemporaryDirectory() as folder:
        cells = [nbformat.v4.new_code_cell(source) for source in (_SET_UP, "")]
        metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        nbformat.write(
            nbformat.v4.new_notebook(cells=cells, metadata=metadata), f"{folder}/b.ipynb"
        )
        with (
            serve(Path(folder)) as server,
            chromium() as browser,
            open_notebook(browser, server, "b.ipynb", height=900) as notebook,
        ):
            notebook.run_all()
            yield Bench(notebook)
