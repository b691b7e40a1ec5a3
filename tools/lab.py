"""JupyterLab on loopback, driven in Chromium. For the browser tests, slide check and benchmarks.

with serve(folder) as server, chromium() as browser:
    with open_notebook(browser, server, "01_setup_and_epe.ipynb") as notebook:
        notebook.run_all()
        notebook.page.locator(".esl-explorer")
"""

import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

from playwright.sync_api import Browser, Locator, Page, sync_playwright

PATIENCE_SECONDS = 180  # generous: a busy machine must not fail a test
_RUN_SECONDS = 600  # long enough to run a whole lesson
BROWSER_NAMES = ("chromium", "chromium-browser", "google-chrome")
_PANEL = "window.jupyterapp.shell.currentWidget"


def wait_until(condition: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {PATIENCE_SECONDS} s for {what}")
        time.sleep(0.1)


def run_script(page: Page, function: str, argument: object = None) -> Any:
    """Call a JavaScript function. Playwright's own `evaluate` would wait for it for ever."""
    return page.evaluate(
        f"""argument => new Promise((done, fail) => {{
            setTimeout(fail, {_RUN_SECONDS * 1000}, Error("no answer in {_RUN_SECONDS} s"));
            Promise.resolve(({function})(argument)).then(done, fail);
        }})""",
        argument,
    )


def find_chromium() -> str | None:
    return next(filter(None, map(shutil.which, BROWSER_NAMES)), None)


@contextmanager
def chromium() -> Iterator[Browser]:
    executable = find_chromium()
    if executable is None:
        raise FileNotFoundError(f"none of {', '.join(BROWSER_NAMES)} is on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=executable, args=["--disable-gpu", "--disable-quic"]
        )
        try:
            yield browser
        finally:
            browser.close()


@dataclass(frozen=True)
class Server:
    folder: Path
    url: str
    token: str
    environment: dict[str, str]
    app: str = "jupyterlab"

    def request(self, method: str, path: str) -> Any:
        request = urllib.request.Request(
            self.url + path, method=method, headers={"Authorization": f"token {self.token}"}
        )
        without_proxy = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with without_proxy.open(request, timeout=PATIENCE_SECONDS) as response:
            return json.loads(response.read() or "null")

    def trust(self, name: str) -> None:
        jupyter_trust = "from nbformat.sign import TrustNotebookApp as App; App.launch_instance()"
        command = [sys.executable, "-c", jupyter_trust, str(self.folder / name)]
        subprocess.run(command, env=self.environment, check=True, capture_output=True)


def private_environment(home: Path) -> dict[str, str]:
    """An environment in which Jupyter neither reads nor writes the user's own settings."""
    return os.environ | {
        "IPYTHONDIR": str(home / "ipython"),
        "JUPYTER_CONFIG_DIR": str(home / "config"),
        "JUPYTER_DATA_DIR": str(home / "data"),
        "JUPYTER_RUNTIME_DIR": str(home / "runtime"),
        "JUPYTERLAB_SETTINGS_DIR": str(home / "settings"),
        "JUPYTERLAB_WORKSPACES_DIR": str(home / "workspaces"),
    }


def _write_settings(home: Path, subshell: bool | None, dark: bool) -> None:
    settings: dict[str, dict[str, Any]] = {
        "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
        "apputils-extension/themes": {"theme": f"JupyterLab {'Dark' if dark else 'Light'}"},
        "docmanager-extension/plugin": {"autosave": False},
    }
    if subshell is not None:
        mode = "perCommTarget" if subshell else "disabled"
        settings["apputils-extension/kernels-settings"] = {"commsOverSubshells": mode}
    for plugin, values in settings.items():
        path = home / "settings" / "@jupyterlab" / f"{plugin}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values), encoding="utf-8")


def await_server(process: subprocess.Popen[bytes], home: Path) -> dict[str, Any]:
    """What a starting server announces about itself: `url`, `token`, `root_dir`."""
    runtime = home / "runtime"

    def has_written_its_page() -> bool:
        # The server writes this page after its .json file, so by then that file is whole.
        return any(page.stat().st_size for page in runtime.glob("jpserver-*-open.html"))

    wait_until(lambda: process.poll() is not None or has_written_its_page(), "JupyterLab to start")
    if process.poll() is not None:
        raise RuntimeError("JupyterLab stopped:\n" + (home / "log").read_text(encoding="utf-8"))
    (announcement,) = runtime.glob("jpserver-*.json")
    return json.loads(announcement.read_text(encoding="utf-8"))


def stop(process: subprocess.Popen[bytes]) -> None:
    process.terminate()
    try:
        process.wait(PATIENCE_SECONDS)
    finally:
        process.kill()


@contextmanager
def serve(
    folder: Path, *, subshell: bool | None = None, dark: bool = False, app: str = "jupyterlab"
) -> Iterator[Server]:
    """Serve `folder` with JupyterLab, or with Notebook 7 if `app` is "notebook".

    Widget callbacks run on a subshell thread if `subshell` is true, on the main thread if it is
    false, and wherever this JupyterLab puts them if it is None.
    """
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        home = Path(temporary)
        _write_settings(home, subshell, dark)
        token = secrets.token_hex()
        environment = private_environment(home) | {"JUPYTER_TOKEN": token}
        command = [
            *(sys.executable, "-m", app, "--no-browser", "--allow-root", "--ip=127.0.0.1"),
            f"--ServerApp.root_dir={folder}",
            f"--port={20_000 + secrets.randbelow(10_000)}",  # Jupyter moves on if it is taken
            "--expose-app-in-browser",
            "--LabApp.extension_manager=readonly",  # the default one asks the network
        ]
        with (home / "log").open("wb") as log:
            process = subprocess.Popen(command, env=environment, stdout=log, stderr=log)
        try:
            yield Server(Path(folder), await_server(process, home)["url"], token, environment, app)
        finally:
            stop(process)


@dataclass(frozen=True)
class Notebook:
    """A notebook that is open in a browser tab."""

    page: Page

    def command(self, name: str) -> None:
        """Run one of JupyterLab's commands, such as "notebook:run-cell", to its end."""
        run_script(self.page, "async name => { await jupyterapp.commands.execute(name) }", name)

    def cell(self, index: int) -> Locator:
        """Select a cell and scroll to it."""
        run_script(
            self.page,
            f"""async index => {{
                const notebook = {_PANEL}.content;
                notebook.deselectAll();
                notebook.activeCellIndex = index;
                await notebook.scrollToItem(index, "start");
            }}""",
            index,
        )
        return self.page.locator(f'.jp-Notebook .jp-Cell[data-windowed-list-index="{index}"]')

    def run_cell(self, index: int, *, wait: bool = True) -> None:
        self.cell(index)
        if wait:
            self.command("notebook:run-cell")
        else:
            self.page.evaluate("() => { window.jupyterapp.commands.execute('notebook:run-cell') }")

    def run_all(self) -> None:
        self.command("notebook:run-all-cells")
        self.page.wait_for_function(
            """() => ![...document.querySelectorAll(".jp-OutputArea-output")]
                .some(output => output.textContent === "Loading widget...")"""
        )

    def cells(self) -> list[dict[str, Any]]:
        """The cells with their outputs, as saving the notebook now would write them."""
        return self.page.evaluate(f"{_PANEL}.model.toJSON().cells")

    def evaluate(self, expression: str) -> str:
        """The repr of a Python expression in the kernel, once the kernel gets to it."""
        result = run_script(
            self.page,
            f"""async value => {{
                const request = {{code: "", silent: true, user_expressions: {{value}}}};
                const kernel = {_PANEL}.sessionContext.session.kernel;
                return (await kernel.requestExecute(request).done).content.user_expressions.value;
            }}""",
            expression,
        )
        if result["status"] != "ok":
            raise RuntimeError(f"{expression}: {result['ename']}: {result['evalue']}")
        return result["data"]["text/plain"]

    def faults(self) -> list[str]:
        """Error boxes and untypeset mathematics, anywhere in the notebook."""
        self.page.wait_for_function(
            f"""() => {_PANEL}.content.widgets.every(cell => !cell.isPlaceholder())
                && !document.querySelector(".jp-RenderedMarkdown:empty")""",
            polling=100,
        )
        return page_faults(self.page)


def page_faults(page: Page) -> list[str]:
    """Error boxes and untypeset mathematics on a JupyterLab or exported page."""
    return page.evaluate(Path(__file__).with_name("page_faults.js").read_text(encoding="utf-8"))


@contextmanager
def open_notebook(
    browser: Browser,
    server: Server,
    name: str,
    *,
    width: int = 1280,
    height: int = 720,
    **screen: Any,
) -> Iterator[Notebook]:
    """Open a notebook in a new tab with a new kernel, and shut both down afterwards.

    `screen` goes to Playwright, as in device_scale_factor=2 or has_touch=True.
    """
    page = browser.new_page(viewport={"width": width, "height": height}, **screen)
    page.set_default_timeout(PATIENCE_SECONDS * 1000)
    try:
        workspace = secrets.token_hex(4)  # or JupyterLab reopens the previous tab's notebook
        route = "notebooks" if server.app == "notebook" else f"lab/workspaces/{workspace}/tree"
        page.goto(f"{server.url}{route}/{quote(name)}?token={server.token}")
        page.wait_for_function(
            """() => window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel
                ?.connectionStatus === "connected" """,
            polling=100,
        )
        run_script(
            page,
            f"""async () => {{
                await window.jupyterapp.restored;
                await {_PANEL}.revealed;
                await {_PANEL}.sessionContext.session.kernel.info;
                window.jupyterapp.shell.collapseLeft();
            }}""",
        )
        page.locator("#jupyterlab-splash").wait_for(state="detached")
        yield Notebook(page)
    finally:
        page.close()
        for session in server.request("GET", "api/sessions"):
            if session["path"] == name:
                server.request("DELETE", f"api/sessions/{session['id']}")
