from eslhelpers.course.site.export import export_course
from tools.lab import PATIENCE_SECONDS, page_faults, run_script
from tools.store_notebooks import NOTEBOOKS


def test_every_page_typesets_with_no_network(browser, tmp_path):
    index = export_course(NOTEBOOKS, tmp_path)
    page = browser.new_page(offline=True)
    page.set_default_timeout(PATIENCE_SECONDS * 1000)
    failed = []
    page.on("requestfailed", lambda request: failed.append(request.url))
    page.goto(index.as_uri())
    links = page.locator("li a").evaluate_all("links => links.map(link => link.href)")
    assert links
    for link in links:
        page.goto(link)
        run_script(page, "() => new Promise(done => MathJax.Hub.Queue(done))")
        assert page.locator(".MathJax").count() > 0, link
        assert page_faults(page) == [], link
    assert set(failed) <= {"about:blank"}  # MathJax measures text against a blank font
