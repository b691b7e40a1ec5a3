"""The time from `python run.py`, in a fresh clone with empty caches, to a slider that moves."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Browser, expect

from tools import lab

from ._report import print_table

ROOT = Path(__file__).parents[1]
LESSON = "01_setup_and_epe.ipynb"
# Offline, with an empty cache, uv fails at once, and run.py turns to pip.
INSTALLERS = {"uv": {}, "pip": {"UV_OFFLINE": "1"}}


def first_run(browser: Browser, home: Path, settings: dict[str, str]) -> tuple[float, float]:
    """Seconds until JupyterLab is up, and until Run All has ended and a slider has moved."""
    subprocess.run(["git", "clone", "--quiet", ROOT, home / "clone"], check=True)
    caches = {"UV_CACHE_DIR": str(home / "cache"), "PIP_NO_CACHE_DIR": "1"}
    environment = lab.private_environment(home) | caches | settings | {"JUPYTER_TOKEN": "first"}
    options = ["--no-browser", "--ip=127.0.0.1", "--expose-app-in-browser"]
    options.append("--LabApp.extension_manager=readonly")
    start = time.perf_counter()
    with (home / "log").open("wb") as log:
        command = [sys.executable, str(home / "clone" / "run.py"), *options]
        process = subprocess.Popen(command, env=environment, stdout=log, stderr=log)
    try:
        server = lab.Server(home, lab.await_server(process, home)["url"], "first", environment)
        serving = time.perf_counter() - start
        with lab.open_notebook(browser, server, LESSON) as lesson:
            lesson.run_all()
            sources = [cell["source"] for cell in lesson.cells()]
            cell = lesson.cell(next(i for i, one in enumerate(sources) if one[:8] == "explore."))
            before = cell.locator(".esl-readout").text_content() or ""
            cell.get_by_role("slider").first.press("ArrowRight")
            expect(cell.locator(".esl-readout")).not_to_have_text(before)
            return serving, time.perf_counter() - start
    finally:
        lab.stop(process)


def main() -> None:
    times = {}
    with lab.chromium() as browser:
        for name, settings in INSTALLERS.items():
            with tempfile.TemporaryDirectory() as home:
                times[name] = first_run(browser, Path(home), settings)
    print_table(
        ["Installer", "JupyterLab is up, s", "A slider moves, s", "Against pip"],
        (
            [name, f"{up:.0f}", f"{moves:.0f}", f"{moves / times['pip'][1]:.2f}"]
            for name, (up, moves) in times.items()
        ),
    )


if __name__ == "__main__":
    main()
