"""What the formgrader tells a marker, and that nothing which they type is lost unnoticed."""

from contextlib import ExitStack

from playwright.sync_api import expect

from eslcourse.homework.run import scoring
from tests.course.homework.conftest import Course, InProcess
from tools import lab

PATIENCE = {"timeout": lab.PATIENCE_SECONDS * 1000}


def stored(course):
    with course.book() as book:
        mark = book.find_grade("p3_why", "hw", "hw", "a-1").manual_score
        return mark, book.find_comment("p3_why", "hw", "hw", "a-1").manual_comment


def test_a_marker_hears_why_a_mark_waits_and_when_one_is_not_saved(browser, tmp_path, monkeypatch):
    monkeypatch.setattr(scoring, "Kernel", InProcess)
    course = Course(tmp_path)
    files = {
        "a_1_10_hw.ipynb": course.solved(p1_answer="import on_my_laptop"),
        "a_1_11_<b>my_proof_.pdf": b"%PDF",
    }
    course.grade(source=course.zip("canvas.zip", files))
    with course.book() as book:
        submission = book.find_submission_notebook("hw", "hw", "a-1").id

    monkeypatch.chdir(course.out)  # the formgrader serves the folder that Jupyter starts in
    with browser.new_page() as page, ExitStack() as running:
        server = running.enter_context(lab.serve(course.out))
        page.set_default_timeout(PATIENCE["timeout"])
        page.route(lambda address: not address.startswith(server.url), lambda route: route.abort())
        page.goto(f"{server.url}formgrader?token={server.token}")
        page.wait_for_url("**/formgrader/gradebook")
        held = []
        page.route("**/api/comments?*", lambda route: held.append(route), times=1)
        page.goto(f"{server.url}formgrader/submissions/{submission}/")
        about_the_check, about_the_blank = page.locator(".alert-warning").all_inner_texts()
        assert "This mark waits" in about_the_check and "on_my_laptop" in about_the_check
        assert "left blank, but may be in a_1_11_<b>my_proof_.pdf" in about_the_blank
        assert (course.out / about_the_blank.split()[-1]).read_bytes() == b"%PDF"

        comment = page.locator("#p3_why-comment")
        expect(page.locator("#p3_why")).to_be_editable(**PATIENCE)
        expect(comment).not_to_be_editable()  # as the stored comments have not come yet
        lab.wait_until(lambda: page.evaluate("0") or held, "the request to be held")
        held[0].continue_()
        expect(comment).to_be_editable(**PATIENCE)
        comment.press_sequentially("Typed just before a reload.")
        page.reload()
        lab.wait_until(lambda: stored(course)[1] == "Typed just before a reload.", "the comment")
        for box in (page.locator("#p3_why"), comment):
            expect(box).to_be_editable(**PATIENCE)

        running.close()
        for count, (box, text) in enumerate([(page.locator("#p3_why"), "2"), (comment, "Lost.")]):
            box.fill(text)
            box.blur()
            expect(page.locator(".lost")).to_have_count(count + 1, **PATIENCE)
        expect(page.get_by_role("alert").first).to_contain_text("the formgrader has stopped")
        with page.expect_event("dialog") as asked:
            page.evaluate("() => { setTimeout(() => location.reload()) }")
        assert asked.value.type == "beforeunload"
        asked.value.dismiss()
    assert stored(course) == (None, "Typed just before a reload.")
