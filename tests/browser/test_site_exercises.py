"""Exercises on the site, checked by Python in the page."""

import re
from textwrap import indent

import nbformat
import pytest
from playwright.sync_api import expect

from tools.lab import PATIENCE_SECONDS, wait_until
from tools.static_site import host, verdict_on, visit
from tools.store_notebooks import COMPANIONS, LESSONS

pytestmark = pytest.mark.xdist_group("site")
RIGHT = "✓ That is right."
STUB = "def double(x):\n    ...  # your lines go here"
SOLUTION = "def double(x):\n    return 2 * x"


def double(*lines):
    return "def double(x):\n" + indent("\n".join(lines), "    ")


@pytest.fixture
def page(browser, pyodide, hosted):
    """A phone, from which no request leaves the test's own server."""
    with browser.new_context(viewport={"width": 390, "height": 844}, has_touch=True) as context:
        faults = []
        outside = re.compile(f"^(?!{re.escape(hosted)})http")
        context.route(outside, lambda route: faults.append(route.request.url) or route.abort())
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        yield page
    assert faults == []


@pytest.fixture
def exercise(page, recorded, hosted):
    visit(page, f"{hosted}recorded/exercises.html")
    return page.locator("#double")


def exercises_of(path):
    """The id of each exercise's cell, its stub, its solution, and whether it has a picture."""
    found = []
    for cell in nbformat.read(path, 4).cells:
        tags = cell.metadata.get("tags", [])
        if "your-turn" in tags:
            found.append({"id": cell.id, "stub": cell.source, "draws": False})
        elif "your-turn-picture" in tags:
            found[-1]["draws"] = True
        elif found and (block := re.search(r"(?s)>Solution<.*?```python\n(.*?)```", cell.source)):
            found[-1].setdefault("solution", block[1])
    return found


WITH_EXERCISES = [path for path in LESSONS + COMPANIONS if exercises_of(path)]


@pytest.mark.parametrize("lesson", WITH_EXERCISES, ids=lambda path: path.stem)
def test_each_exercise_refuses_a_wrong_answer_and_takes_its_solution(page, course, hosted, lesson):
    page.route("**/eslhelpers-mathjax/*", lambda route: route.abort())  # only to save time
    page.set_default_timeout(PATIENCE_SECONDS * 1000)
    page.goto(f"{hosted}course%20site/{lesson.stem}.html")
    for one in exercises_of(lesson):
        exercise = page.locator(f'[id="{one["id"]}"]')
        assert exercise.get_by_role("textbox").input_value() == one["stub"]
        assert verdict_on(exercise, one["stub"]).startswith("Your turn")
        wrong = verdict_on(exercise, one["stub"] + "\n    return 0.123")
        assert wrong.startswith("Not yet.") and "could not" not in wrong
        assert exercise.locator("img").count() == 0
        assert verdict_on(exercise, one["solution"]) == RIGHT
        assert bool(exercise.locator("img").count()) == one["draws"]


def test_nothing_is_fetched_before_the_first_answer_and_the_wait_shows(page, recorded, hosted):
    fetched = []
    page.context.on("request", lambda request: fetched.append(request.url.rpartition("/")[2]))
    visit(page, f"{hosted}recorded/exercises.html")
    assert [name for name in fetched if re.search("python|pyodide|png", name)] == []

    held = []
    page.context.route("**/*.whl", lambda route: held.append(route))
    page.get_by_role("button", name="Check").first.click()
    page.wait_for_function("document.querySelector('progress:not([hidden])')?.value > 0.6")
    wait_until(lambda: page.evaluate("0") or held, "the request to be held")
    held[0].continue_()
    page.get_by_text("Your turn: fill in").wait_for()
    assert "pyodide.asm.wasm" in fetched
    assert page.locator("progress:visible").count() == 0


def test_verdicts_and_what_is_printed(page, exercise):
    assert "This is the square." in verdict_on(exercise, double("return x**2"))
    assert "line 3:\n    return y * z" in verdict_on(exercise, double("y = 1", "return y * z"))
    assert re.search(r"(?s)line 2.*never closed", verdict_on(exercise, double("return (x")))
    assert "SystemExit" in verdict_on(exercise, "raise SystemExit")
    assert verdict_on(exercise, SOLUTION) == RIGHT
    exercise.get_by_alt_text("A green picture").wait_for()
    assert "is not defined" in verdict_on(exercise, "")  # the last answer is forgotten
    assert exercise.locator("img").count() == 0
    assert verdict_on(page.locator("#one-cell"), "answer = 7") == RIGHT

    markup = "</textarea></pre><img src=x> $x$ é"
    answer = double(f"print({markup!r}, end='')", f"print({RIGHT!r})", f"return {markup!r}")
    assert verdict_on(exercise, answer).startswith("Not yet.")
    assert exercise.locator(".esl-printed").text_content() == f"{markup}{RIGHT}\n"
    assert exercise.locator("img").count() == 0
    page.reload()
    assert exercise.get_by_role("textbox").input_value() == answer


def test_a_phones_keyboard_breaks_no_code(page, exercise):
    assert exercise.get_by_role("textbox").evaluate("box => box.autocapitalize") in ("off", "none")
    curled = double("print(“a”, ‘b’)", "return\N{NO-BREAK SPACE}3 * x – x")
    assert verdict_on(exercise, curled) == RIGHT
    assert verdict_on(exercise, double("print('it’s')", "return 2 * x")) == RIGHT
    assert exercise.locator(".esl-printed").text_content() == "it’s\n"
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_an_endless_loop_is_stopped_and_the_next_try_works(exercise):
    assert "loop" in verdict_on(exercise, double("while True:", "    print('again')"))
    printed = exercise.locator(".esl-printed").text_content()
    assert printed.startswith("again\n") and printed.endswith("not shown")
    assert verdict_on(exercise, SOLUTION) == RIGHT
    exercise.get_by_role("textbox").fill("while True: pass")
    for name in ("Check", "Stop"):
        exercise.get_by_role("button", name=name).click()
    expect(exercise.get_by_role("status")).to_have_text("Stopped.")


def test_an_answer_is_typed_and_checked_by_keyboard_alone(page, exercise):
    editor = exercise.get_by_role("textbox")
    page.get_by_role("link", name="Handout").focus()
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    expect(exercise.get_by_role("button", name="Check")).to_be_focused()  # Tab passes through
    for key in ("Shift+Tab", "ControlOrMeta+a"):
        page.keyboard.press(key)
    page.keyboard.type("def double(x):\nif True:\ny = x\n")
    for key in ("Shift+Tab", "Shift+Tab", "Tab"):
        page.keyboard.press(key)
    page.keyboard.type("return x + y")
    assert editor.input_value() == double("if True:", "    y = x", "return x + y")
    for key in ("Escape", "Tab", "Enter"):
        page.keyboard.press(key)
    exercise.get_by_text(RIGHT).wait_for()


def test_an_answer_survives_a_reload_and_a_reset_can_be_undone(page, exercise):
    editor = exercise.get_by_role("textbox")
    editor.fill(SOLUTION)
    page.reload()
    assert editor.input_value() == SOLUTION
    assert page.locator("#one-cell textarea").input_value() == "answer = ..."
    for name, text in [("Reset", STUB), ("Undo reset", SOLUTION), ("Reset", STUB)]:
        exercise.get_by_role("button", name=name, exact=True).click()
        assert editor.input_value() == text
    page.reload()
    assert editor.input_value() == STUB


@pytest.mark.parametrize("lost", ["python-worker.js", "pyodide.mjs", "pyodide.asm.wasm", "numpy*"])
def test_it_says_why_python_cannot_load_and_tries_again(page, exercise, lost):
    page.context.route(f"**/{lost}", lambda route: route.abort())
    assert re.match("Python could not be loaded: .* did not", verdict_on(exercise, SOLUTION))
    assert exercise.get_by_role("link", name="in JupyterLab").is_visible()
    if lost == "numpy*":
        page.context.unroute(f"**/{lost}")
        assert verdict_on(exercise, SOLUTION) == RIGHT


def test_offline_and_from_disk_it_still_offers_the_solution(page, exercise, recorded):
    page.context.set_offline(True)
    assert "you are offline" in verdict_on(exercise, SOLUTION)
    visit(page, (recorded / "exercises.html").as_uri())
    assert "opened from disk" in verdict_on(exercise, SOLUTION)
    page.get_by_text("Solution", exact=True).click()
    assert page.locator("details[open] pre").inner_text().strip() == SOLUTION


def test_python_can_come_from_another_host(browser, pyodide, recorded, hosted):
    """As it does by default. A second server of the test's own stands in for that host."""
    settings = (recorded / "_static/python.json").read_text(encoding="utf-8")
    with host(pyodide) as address, browser.new_context() as context:
        elsewhere = settings.replace("../_pyodide/", address)
        context.route("**/python.json", lambda route: route.fulfill(body=elsewhere))
        context.route("**/_pyodide/*", lambda route: route.abort())
        visit(page := context.new_page(), f"{hosted}recorded/exercises.html")
        assert verdict_on(page.locator("#double"), SOLUTION) == RIGHT


def test_paper_has_the_stub_and_no_editor(page, exercise):
    assert not exercise.locator(".highlight").is_visible()
    page.emulate_media(media="print")
    assert exercise.inner_text().strip() == STUB
