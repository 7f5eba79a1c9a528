import csv
import gzip
import re
from http.client import HTTPConnection
from io import StringIO

from playwright.sync_api import expect

from core import rank_cases, read_log
from core.samples import SAMPLES
from tests.browser.steps import (
    click_first_row,
    click_heading,
    downloaded,
    figure,
    open_page,
    upload,
)

HOSTILE = "![x](/leak.png) <img src=/leak.png> :red[a] www.b.example $c$"


def test_from_an_upload_through_the_map_and_the_ranking_to_a_case(page):
    path = SAMPLES[0].path
    rows = list(csv.DictReader(StringIO(path.read_text())))
    upload(page, gzip.compress(path.read_bytes()), "orders.csv.gz")
    expect(figure(page, "Events")).to_have_text(f"{len(rows):,}")

    open_page(page, "Process map")
    expect(page.locator(".canvas svg")).to_contain_text("Create order")

    open_page(page, "Ranking")
    top = rank_cases(read_log(path)).top(1)["case_id"][0]
    page.get_by_role("button", name="Download").first.click()
    assert downloaded(page, "Ranking, with reasons").splitlines()[1].startswith(top.encode())
    page.keyboard.press("Escape")
    click_heading(page, x=270)  # Amount, which must neither open a case nor reorder the page
    expect(page.get_by_role("heading", name="Ranking", exact=True)).to_be_visible()
    click_heading(page, x=page.locator(".dvn-scroller").first.bounding_box()["width"] - 15)
    expect(page.get_by_role("menuitem", name="Pin column")).to_be_visible()
    expect(page.get_by_role("menuitem", name="Sort")).to_have_count(0)
    page.keyboard.press("Escape")
    click_first_row(page)
    expect(page.get_by_role("heading", name=f"Case {top}")).to_be_visible()
    expect(page).to_have_url(re.compile(rf"(?=.*log=\w+)(?=.*case={top})"))

    other_tab = page.context.new_page()
    other_tab.goto(page.url)
    expect(other_tab.get_by_role("heading", name=f"Case {top}")).to_be_visible()


def test_bad_files_get_a_message_and_the_open_log_stays(page):
    page.get_by_role("button", name="Account onboarding").click()
    open_log = page.get_by_role("heading", name="Account onboarding (simulated)")
    expect(open_log).to_be_visible()

    upload(page, b"%PDF-1.7", "report.pdf")
    expect(page.get_by_text("a PDF document, not an event log")).to_be_visible()
    expect(open_log).to_be_visible()

    upload(page, b"x,activity\n1,Pay\n")
    expect(page.get_by_text("no column that looks like the case id")).to_be_visible()
    page.get_by_role("button", name="Cancel").click()
    expect(open_log).to_be_visible()

    upload(page, b"case,activity,date\n1,Pay,03/04/2024\n")
    page.get_by_text("month first, which gives 4 Mar 2024").click()
    page.get_by_role("button", name="Continue").click()
    expect(figure(page, "Period")).to_have_text("4 Mar 2024 to 4 Mar 2024")


def test_names_from_the_log_stay_text(page):
    rows = [f"{HOSTILE}{n},{HOSTILE},{HOSTILE},{n}\n{HOSTILE}{n},Pay,u,{n}\n" for n in range(9)]
    upload(page, f"case,activity,user,{HOSTILE}\n{''.join(rows)}".encode(), "![x](leak.png).csv")
    expect(page.get_by_role("heading", name="![x](leak.png).csv")).to_be_visible()
    open_page(page, "Process map")
    expect(page.locator(".canvas svg")).to_contain_text("![x](/leak.png)")
    open_page(page, "Ranking")
    click_first_row(page)
    title = page.get_by_role("heading", level=1, name="Case !")
    assert title.inner_text().replace("\u2060", "").startswith(f"Case {HOSTILE[:55]}")
    expect(page.locator("img[src*=leak], a[href*='b.example']:not([href*=case])")).to_have_count(0)


def test_the_server_sends_its_policy_and_answers_only_to_its_own_name(dashboard):
    def get(headers):
        connection = HTTPConnection(dashboard.removeprefix("http://"))
        connection.request("GET", "/case", headers=headers)
        return connection.getresponse()

    assert "img-src 'self' data: blob:" in get({}).headers["Content-Security-Policy"]
    assert get({"Host": "elsewhere.example"}).status == 400
