"""Marking in nbgrader's formgrader, in a browser, as docs/homework.md describes it."""

from playwright.sync_api import expect

from tools import lab

# Left as it is, the first would hide the rest of the page, and the second would stop it loading.
AWKWARD = "Like signs, if $a<b$.\n\n$$\na^2\n$$\n\n<textarea> <!-- <script>window.ran = 1</script>"
LOST_PICTURE = "![sketch](attachment:lost.png)"


def test_marks_and_comments_reach_the_table_and_survive_regrading(course, browser, monkeypatch):
    notebook = course.solved(p3_why=AWKWARD).add("setup", LOST_PICTURE, "markdown")
    notebook.add("setup", "<script>window.ran = 2</script>", "raw")
    notebook.save(course.inbox / "Student Á.ipynb")
    assert course.grade()["Student Á.ipynb"]["needs_manual_grade"] == "True"

    monkeypatch.chdir(course.out)  # the formgrader serves the folder that Jupyter starts in
    with lab.serve(course.out) as server, browser.new_page() as page:
        page.set_default_timeout(patience := lab.PATIENCE_SECONDS * 1000)
        page.route(lambda address: not address.startswith(server.url), lambda route: route.abort())
        page.goto(f"{server.url}formgrader/gradebook?token={server.token}")
        page.locator("#main-table").get_by_text("hw", exact=True).click()
        page.wait_for_url("**/gradebook/hw")
        page.locator("#main-table").get_by_text("hw", exact=True).click()
        page.get_by_text("Submission #1").click()
        expect(page.locator("#p2_check")).to_have_attribute("placeholder", "5", timeout=patience)
        for text in (
            "SECRET: like signs",
            "if $a<b$",
            "$$ a^2 $$",
            "<textarea> <!--",
            LOST_PICTURE,
        ):
            expect(page.get_by_text(text)).to_be_visible()
        assert page.evaluate("window.ran") is None
        page.wait_for_load_state("networkidle")
        for field, text in (("#p3_why", "1.5"), ("#p3_why-comment", "And <b>zero</b>?")):
            with page.expect_response(lambda response: response.request.method == "PUT"):
                page.locator(field).fill(text)
                page.locator(field).blur()

    course.master().set(text2="Now square it, please.").save(course.master_path)
    row = course.grade()["Student Á.ipynb"]
    assert (row["score"], row["p3"], row["needs_manual_grade"]) == ("9.5", "1.5", "False")
    assert "And &lt;b&gt;zero&lt;/b&gt;?" in course.page(row)
