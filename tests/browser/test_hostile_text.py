"""Hostile text in every field stays text on every page and tab."""

from urllib.parse import urlencode, urlsplit

from playwright.sync_api import expect

from core.workspace.store import Workspace
from pages.widgets.navigation import PAGES
from tests.browser.servers import free_port, running_dashboard
from tests.browser.steps import idle, open_page
from tests.hard_logs import LEAK, hostile_log, store_with_hostile_work

# What the hostile text would become as HTML or Markdown.
COME_ALIVE = (
    f"img[src='{LEAK}'], a[href$='{LEAK}'], .katex, strong:text-is('b'), code:text-is('c'), "
    ".stMarkdownColoredText:text-is('r'), [aria-label='home icon']"
)
STICKS_OUT = "[...document.querySelectorAll('.stMain')].some(e => e.scrollWidth > e.clientWidth)"


def check_each_tab(page, path):
    idle(page)
    assert page.locator(COME_ALIVE).count() == 0, path
    assert page.get_by_text("could not finish this page").count() == 0, path
    assert not page.evaluate(STICKS_OUT), path
    tabs = page.get_by_role("tablist").nth(len(path) - 1).get_by_role("tab")
    for place in range(tabs.count()):
        tab = tabs.nth(place)
        if tab.get_attribute("aria-selected") != "true":
            after_its_run(page, tab.click)
        check_each_tab(page, [*path, tab.inner_text()])


def after_its_run(page, action):
    page.evaluate(
        """() => {
            window.ran = false
            const app = document.querySelector('[data-testid=stApp]')
            new MutationObserver(() => { window.ran = true })
                .observe(app, {attributeFilter: ['data-test-script-state']})
        }"""
    )
    action()
    page.wait_for_function("window.ran")


def test_it_stays_text_and_nothing_is_fetched(chromium, tmp_path, file):
    path = file(hostile_log(), "<img src=leak.png> ![x](leak.png).csv")
    stored = store_with_hostile_work(Workspace(tmp_path / "workspace"), path)
    with running_dashboard(tmp_path, free_port()) as url, chromium.new_context() as context:
        requested, page = [], context.new_page()
        context.on("request", lambda request: requested.append(request.url))
        page.goto(f"{url}/?log={stored.id}")
        expect(page.get_by_role("heading", name="leak.png")).to_be_visible()
        check_each_tab(page, ["Load"])
        for title, _ in list(PAGES.values())[1:]:
            after_its_run(page, lambda title=title: open_page(page, title))
            check_each_tab(page, [title])
        for case_id in stored.log.case_ids.filter(stored.log.case_ids.str.contains(LEAK))[[0, -1]]:
            page.goto(f"{url}/case?{urlencode({'log': stored.id, 'case': case_id})}")
            expect(page.get_by_role("heading", level=1)).to_contain_text("leak.png")
            check_each_tab(page, [case_id])
        assert page.evaluate("window.hacked") is None
    own = (url, "data:", "blob:")
    assert [a for a in requested if not a.startswith(own) or urlsplit(a).path.endswith(LEAK)] == []
