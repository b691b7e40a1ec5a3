"""Runs the lessons so that their explorers are recorded, and keeps the results for the next export.

A lesson's recordings lie in the site, in a folder named for everything that could change them.
"""

import hashlib
import json
import os
import re
import shutil
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from functools import cache
from importlib.metadata import version
from pathlib import Path

import joblib
import nbformat
from jupyter_core.utils import ensure_event_loop
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat import NotebookNode
from tqdm import tqdm

import eslhelpers
from eslhelpers.datasets import DATA_FOLDER

from ..code import code_cells
from ..files import write_whole
from ..material import Material, files_for, is_homework, why_withheld
from .cells import without_widgets
from .removal import loses_outputs

SLIDERS = "sliders"
PICTURES = "exercises' pictures"
_SHELVES = {SLIDERS: "_recordings", PICTURES: "_recordings/exercises"}
_MOST_KERNELS = 4  # each takes up to half a gigabyte
_OUTPUTS = "outputs.json"  # written last, so it also says that the lesson is done
_WATCH = "__import__('importlib').import_module('eslcourse.site.recorder').watch{!r}"
_KERNEL_ENVIRONMENT = {
    "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    "TQDM_DISABLE": "1",
}


def looks_like_explorer(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and bool(re.search(r"explore\.\w+\(|Explorer\(", cell.source))


def record_lessons(material: Material, site: Path, kind: str) -> Iterator[str]:
    """Give each lesson in `material` the outputs of a recorded run. Yields news for the user."""
    lessons = material.notebooks
    folders = _folders(material, site, kind)
    to_do = {name: one for name, one in folders.items() if not (one / _OUTPUTS).exists()}
    explorers = {name: sum(map(looks_like_explorer, lessons[name].cells)) for name in to_do}
    runs = {to_do[name]: name for name in sorted(to_do, key=lambda name: -explorers[name])}
    with _progress(list(runs), sum(explorers.values())):
        jobs = (
            joblib.delayed(_run)(lessons[name], (material.folder / name).parent, folder)
            for folder, name in runs.items()
        )
        in_parallel = joblib.Parallel(min(joblib.cpu_count(), _MOST_KERNELS), prefer="threads")
        failures = dict(zip(runs, in_parallel(jobs), strict=True))
    # A lesson may write a file that it names, and so change its own folder's name by running.
    for name, folder in _folders(material, site, kind).items():
        if folder != folders[name] and folders[name].exists():
            shutil.copytree(folders[name], folder, dirs_exist_ok=True)
        if failure := failures.get(folders[name]):
            yield f"Left out the {kind} of {name}, which stopped at {failure}"
            continue
        if name in to_do:
            yield f"Recorded the {kind} of {name}"
        yield from (f"In {name}, {remark}" for remark in _take_outputs(lessons[name], folder))


def _take_outputs(lesson: NotebookNode, folder: Path) -> list[str]:
    """Give the lesson its recorded outputs. Returns the recorder's remarks."""
    remarks = []
    outputs = nbformat.from_dict(json.loads((folder / _OUTPUTS).read_bytes()))
    for cell, of_cell in zip(code_cells(lesson), outputs, strict=True):
        cell.outputs = of_cell
        for metadata in (output.get("metadata", {}) for output in of_cell):
            remarks += metadata.get("remarks", [])
            if recording := metadata.get("recording"):
                recording.folder = f"{_SHELVES[SLIDERS]}/{folder.name}/{recording.folder}"
    return remarks


def has_recordings(site: Path) -> bool:
    return any((site / _SHELVES[SLIDERS]).glob("*/*/recording.json"))


def forget_other_recordings(material: Material, site: Path, kind: str) -> None:
    current = _folders(material, site, kind).values()
    for folder in (site / _SHELVES[kind]).glob("[0-9a-f]" * 16):
        if folder not in current:
            shutil.rmtree(folder)


def _folders(material: Material, site: Path, kind: str) -> dict[Path, Path]:
    folders = {}
    for name, notebook in material.notebooks.items():
        code = code_cells(notebook)
        if code and not is_homework(notebook):
            cells = [(cell.source, _settings(cell), loses_outputs(cell)) for cell in code]
            digest = hashlib.sha256(_engine() + json.dumps(cells).encode())
            # What only the text links to, such as the next lesson, changes no picture.
            for used in files_for(NotebookNode(cells=code), name, material.folder):
                if not why_withheld(material.folder, used):
                    digest.update((material.folder / used).read_bytes())
            folders[name] = site / _SHELVES[kind] / digest.hexdigest()[:16]
    return folders


@cache
def _engine() -> bytes:
    """Changes with the code, data and libraries that draw a picture."""
    paths = [
        *Path(eslhelpers.__file__).parent.rglob("*.py"),
        Path(__file__).with_name("recorder.py"),
        *DATA_FOLDER.glob("*.csv"),
    ]
    libraries = [version(name) for name in ("numpy", "scipy", "matplotlib", "scikit-learn")]
    content = b"".join(path.read_bytes() for path in sorted(paths))
    return hashlib.sha256(content + " ".join(libraries).encode()).digest()


def _settings(cell: NotebookNode) -> str:
    asked = cell.metadata.get("eslhelpers", {})
    return json.dumps([asked.get("settings", []), asked.get("steps", [])])


def _run(lesson: NotebookNode, working_folder: Path, folder: Path) -> str | None:
    """Run a lesson in a kernel of its own. Returns the error that stopped it, if any."""
    cells = []
    for number, cell in enumerate(deepcopy(code_cells(lesson))):
        into = None if loses_outputs(cell) else str(folder / str(number))
        watch = _WATCH.format((into, _settings(cell)))
        cells += [nbformat.v4.new_code_cell(watch), cell]
    ensure_event_loop(prefer_selector_loop=True)  # on Windows, zmq warns about the default loop
    client = NotebookClient(
        nbformat.from_dict(nbformat.v4.new_notebook() | {"cells": cells}),
        kernel_name="python3",
        coalesce_streams=True,
        resources={"metadata": {"path": working_folder}},
    )
    client.create_kernel_manager().kernel_spec_manager.kernel_dirs = []  # so: this very Python
    try:
        ran = client.execute(env=os.environ | _KERNEL_ENVIRONMENT, stderr=subprocess.DEVNULL)
    except CellExecutionError as error:
        return f"{error.ename}: {' '.join(error.evalue.split())}"
    except DeadKernelError:
        return "a cell that killed its kernel"
    except Exception as error:  # whatever it is, it must not stop the other lessons
        return repr(error)
    for cell in filter(loses_outputs, ran.cells):
        cell.outputs = []
    outputs = [
        [one for one in without_widgets(cell.outputs, ran) if one.get("name") != "stderr"]
        for cell in ran.cells[1::2]
    ]
    write_whole(folder / _OUTPUTS, json.dumps(outputs).encode())
    return None


@contextmanager
def _progress(folders: list[Path], explorers: int) -> Iterator[None]:
    """The kernels are other processes, so the bar counts the files that they have written."""
    finished = threading.Event()

    def count(pattern: str) -> int:
        return sum(1 for folder in folders for _ in folder.glob(pattern))

    def watch() -> None:
        with tqdm(
            total=explorers, desc="Recording explorers", delay=2, leave=False, disable=not explorers
        ) as bar:
            bar.bar_format = "{l_bar}{bar}| {n}/{total} [{elapsed}{postfix}]"
            while not finished.wait(1):
                bar.set_postfix_str(f"{count('*/*.webp')} pictures", refresh=False)
                bar.update(min(count("*/*.json"), explorers) - bar.n)
                bar.miniters = 0  # or tqdm waits for the next explorer before it draws again

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield
    finally:
        finished.set()
        watcher.join()
