"""What a lesson costs to run, and whether an explorer's memory stays flat through a lecture."""

import gc
from collections.abc import Iterator

import matplotlib.pyplot as plt
import nbformat
import psutil
from nbclient import NotebookClient

from benchmarks._report import print_table, seconds
from eslhelpers import explore
from tools.store_notebooks import LESSONS, lacks_book_data

_PEAK = "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"  # Linux, in kB


def lessons() -> Iterator[list[str]]:
    for path in LESSONS:
        if not lacks_book_data(path):
            notebook = nbformat.read(path, as_version=4)
            notebook.cells.append(nbformat.v4.new_code_cell(_PEAK))
            took = seconds(NotebookClient(notebook).execute)
            peak = int(notebook.cells[-1].outputs[0].text) * 1024 / 1e6
            yield [path.stem, f"{took:.0f}", f"{peak:.0f}"]


def _state(when: str) -> list[str]:
    gc.collect()
    return [when, f"{psutil.Process().memory_info().rss / 1e6:.0f}", str(len(plt.get_fignums()))]


def lecture() -> Iterator[list[str]]:
    explorer = explore.decision_boundary()
    for move in range(1, 2001):
        if move % 10:
            explorer.controls["k"].value = 1 + move % 97
        else:
            explorer.controls["n"].value = 100 + move % 310
        if move in (400, 1200, 2000):
            yield _state(f"{move:,} moves")
    for made in range(1, 51):
        explorer = explore.decision_boundary()
        if made in (10, 30, 50):
            yield _state(f"{made} re-creations")


if __name__ == "__main__":
    print_table(["Lesson", "Seconds, with the kernel's start", "Kernel's peak, MB"], lessons())
    print_table(["`decision_boundary`, after", "Process, MB", "Open figures"], lecture())
