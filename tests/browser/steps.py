"""What a user does in the browser."""

from playwright.sync_api import expect


def upload(page, content, name="log.csv"):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    idle(page)
    page.locator("input[type=file]").first.set_input_files(file)


def idle(page):
    page.wait_for_selector("[data-testid=stApp][data-test-script-state=notRunning]")


def open_page(page, title):
    page.get_by_test_id("stSidebarNav").get_by_role("link", name=title).click()


def figure(page, title):
    metric = page.get_by_test_id("stMetric").filter(has=page.get_by_text(title, exact=True))
    return metric.get_by_test_id("stMetricValue")


def click_first_row(page, table=0):
    """Tables are drawn on a canvas, so a row is found by its place."""
    grid = page.locator(".dvn-scroller").nth(table)
    expect(grid).to_be_visible()
    idle(page)
    grid.hover(position={"x": 90, "y": 50})
    page.wait_for_timeout(400)
    grid.click(position={"x": 100, "y": 52}, delay=50)


def click_heading(page, x):
    grid = page.locator(".dvn-scroller").first
    expect(grid).to_be_visible()
    idle(page)
    grid.hover(position={"x": x, "y": 15})
    page.wait_for_timeout(400)
    grid.click(position={"x": x, "y": 17}, delay=50)
    page.wait_for_timeout(600)  # nothing should happen, so there is nothing to wait for
    idle(page)


def downloaded(page, label):
    with page.expect_download() as download:
        page.get_by_role("button", name=label).click()
    return download.value.path().read_bytes()
