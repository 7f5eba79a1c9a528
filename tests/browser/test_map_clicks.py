from playwright.sync_api import expect

from tests.browser.steps import click_first_row, figure, idle, open_page, upload

BESIDE_THE_LINE = """line => {
    const {x, y} = line.getPointAtLength(line.getTotalLength() / 2)
        .matrixTransform(line.getScreenCTM());
    return [x - 6, y];
}"""


def test_from_a_rare_path_to_its_cases_and_into_one(page):
    routes = {f"usual-{n}": ("Order", "Approve", "Pay") for n in range(60)}
    routes |= {f"bypass-{n}": ("Order", "Pay") for n in range(2)}
    rows = [f"{case},{step}\n" for case, route in routes.items() for step in route]
    upload(page, "".join(["case,activity\n", *rows]).encode())
    expect(figure(page, "Events")).to_have_text("184")

    open_page(page, "Process map")
    page.get_by_text("Rare paths", exact=True).click()
    rare = page.locator(".canvas .edge.coloured")
    expect(rare).to_have_count(1)
    idle(page)
    page.get_by_role("button", name="Zoom out").click()
    drawing = page.locator(".canvas svg")
    zoomed = drawing.get_attribute("viewBox")
    page.mouse.click(*rare.locator("path.reach").evaluate(BESIDE_THE_LINE))
    expect(page.get_by_role("heading", name="Order → Pay")).to_be_visible()
    expect(page.get_by_text("2 cases (3.2%)", exact=True)).to_be_visible()
    expect(drawing).to_have_attribute("viewBox", zoomed)

    click_first_row(page)
    expect(page.get_by_role("heading", name="Case bypass-0")).to_be_visible()
    page.get_by_role("tab", name="Route").click()
    expect(page.locator(".canvas .node.faint")).to_have_text("Approve")

    open_page(page, "Process map")
    page.get_by_role("button", name="Leave them out").click()
    expect(page.get_by_role("button", name="60 cases")).to_be_visible()
    page.get_by_text("Directly follows", exact=True).click()
    expect(page.get_by_role("heading", name="Cases end with")).to_be_visible()
    idle(page)
    page.locator(".bars button").last.click()
    expect(page.get_by_role("heading", name="Ends with Pay")).to_be_visible()
