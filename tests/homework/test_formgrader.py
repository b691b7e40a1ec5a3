"""Marking in nbgrader's formgrader, in a browser, as docs/homework.md describes it."""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager

import psutil
from playwright.sync_api import expect, sync_playwright


@contextmanager
def jupyter_lab(folder, home):
    """Yield the address and token of a JupyterLab started in the folder."""
    own = {f"JUPYTER_{name}_DIR": str(home) for name in ("RUNTIME", "CONFIG", "DATA")}
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--port=0"]
    server = psutil.Popen(command, cwd=folder, env=os.environ | own, stderr=subprocess.DEVNULL)
    try:
        deadline = time.monotonic() + 120
        while not list(home.glob("jpserver-*-open.html")):
            assert server.poll() is None and time.monotonic() < deadline
            time.sleep(0.2)
        info = json.loads(next(home.glob("jpserver-*.json")).read_bytes())
        yield info["url"], info["token"]
    finally:
        for process in [*server.children(recursive=True), server]:
            process.kill()
        server.wait()


def test_marks_and_comments_reach_the_table_and_survive_regrading(course):
    course.solved(p3_why="Like signs.").save(course.inbox / "Student Á.ipynb")
    assert course.grade()["Student Á.ipynb"]["needs_manual_grade"] == "True"

    with jupyter_lab(course.out, course.root / "jupyter") as (url, token), sync_playwright() as pw:
        page = pw.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_default_timeout(120_000)
        page.route(lambda address: not address.startswith(url), lambda route: route.abort())
        page.goto(f"{url}formgrader/gradebook?token={token}")
        page.locator("#main-table").get_by_text("hw", exact=True).click()
        page.wait_for_url("**/gradebook/hw")
        page.locator("#main-table").get_by_text("hw", exact=True).click()
        page.get_by_text("Submission #1").click()
        expect(page.locator("#p2_check")).to_have_attribute("placeholder", "5", timeout=120_000)
        expect(page.get_by_text("SECRET: like signs")).to_be_visible()
        page.wait_for_load_state("networkidle")
        for field, text in (("#p3_why", "1.5"), ("#p3_why-comment", "And <b>zero</b>?")):
            with page.expect_response(lambda response: response.request.method == "PUT"):
                page.locator(field).fill(text)
                page.locator(field).blur()

    course.master().set(text2="Now square it, please.").save(course.master_path)
    row = course.grade()["Student Á.ipynb"]
    assert (row["score"], row["p3"], row["needs_manual_grade"]) == ("9.5", "1.5", "False")
    assert "And &lt;b&gt;zero&lt;/b&gt;?" in course.page(row)
