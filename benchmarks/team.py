"""Many browsers at once, each with its own filter, as one simulated log after another is opened.

python -m benchmarks.team [--events N] [--browsers N] [--rounds N] [--pages NAME ...]

It exits 1 on any error, or if a browser is shown a count other than that of its own filter. The
counts come from Polars, without Casetrail. Memory is the server's resident size, on Linux.
"""

import argparse
import asyncio
import os
import re
import shutil
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl
from playwright.async_api import BrowserContext, Error, Page, async_playwright

from core.workspace.store import Workspace
from pages.widgets.navigation import PAGES

from .logs import SHAPES, simulate
from .processes import print_header, print_row
from .serving import served

USUAL_PAGES = ("map", "variants", "behaviour", "ranking", "review", "audit")
_AT_REST = "[data-testid=stApp][data-test-script-state=notRunning]"
_FAULTS = "[data-testid=stAlertContentError], [data-testid=stException]"
_CHROMIUM = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
_QUIET_SECONDS = 5  # the server collects garbage once it has been quiet for three


@dataclass(frozen=True)
class Log:
    id: str
    cases_with: dict[str, int]  # one activity for each browser; no two counts are alike


@dataclass
class Round:
    seconds: list[float] = field(default_factory=list)  # of each page
    counts: int = 0  # that were checked
    wrong: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)


def stored_log(workspace: Workspace, events: int, seed: int, browsers: int) -> Log:
    table, path = simulate(SHAPES["loans"], events, seed), workspace.root.with_name("log.csv")
    table.write_csv(path)
    counts = table.group_by("activity").agg(pl.col("case_id").n_unique()).sort("activity")
    apart = counts.unique("case_id", keep="first", maintain_order=True)
    if apart.height < browsers:
        sys.exit(f"This log has only {apart.height} filters with counts of their own.")
    return Log(workspace.add(path).id, dict(apart.head(browsers).rows()))


def megabytes(pid: int, figure: str) -> int:
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.partition(f"{figure}:")[2].split()[0]) // 1024


@dataclass(frozen=True)
class Visitor:
    tab: Page
    activity: str
    cases: int
    found: Round

    async def visit(self, url: str, log: Log, pages: list[str]) -> None:
        self.tab.on("pageerror", lambda error: self.found.errors.append(str(error)))
        try:
            await self.tab.goto(f"{url}/{pages[-1]}?log={log.id}")
            await self._add_filter()
            for name in pages:
                await self._open(name)
        except Error as error:
            faults = await self.tab.locator(_FAULTS).all_inner_texts()
            self.found.errors.append(f"{self.tab.url}: {faults or error.message}")

    async def _add_filter(self) -> None:
        tab, dialog = self.tab, self.tab.get_by_role("dialog")
        await tab.get_by_role("button", name="Filter").first.click()
        await dialog.get_by_role("combobox", name="Step").wait_for()
        await tab.wait_for_selector(_AT_REST)
        await dialog.get_by_role("combobox", name="Step").fill(self.activity)
        await tab.get_by_role("option", name=self.activity, exact=True).click()
        await dialog.get_by_role("button", name="Add", exact=True).click()
        await tab.wait_for_url(re.compile("view="))
        await dialog.wait_for(state="hidden")
        await tab.wait_for_selector(_AT_REST)

    async def _open(self, name: str) -> None:
        tab, title, began = self.tab, PAGES[name][0], time.monotonic()
        await tab.get_by_test_id("stSidebarNav").get_by_role("link", name=title).click()
        await tab.get_by_role("heading", name=title, level=1).wait_for()
        await tab.wait_for_selector(_AT_REST)
        self.found.seconds.append(time.monotonic() - began)
        self.found.errors += await tab.locator(_FAULTS).all_inner_texts()
        chips = await tab.locator("[class*=st-key-chip-]").all_inner_texts()
        self._check(name, chips, rf"“{self.activity}”.* {self.cases:,} cases")
        if name == "variants":  # its own count, from the filtered log
            text = await tab.get_by_test_id("stMain").inner_text()
            self._check(
                name, re.findall(r"variants among ([\d,]+ cases)", text), f"^{self.cases:,} "
            )

    def _check(self, page: str, shown: list[str], own: str) -> None:
        self.found.counts += 1
        if len(shown) != 1 or not re.search(own, shown[0].replace("\u2060", "")):
            self.found.wrong.append(f"{page}: {shown}, not {self.cases:,} with {self.activity}")


async def one_round(browsers: list[BrowserContext], url: str, log: Log, pages: list[str]) -> Round:
    """Each browser takes the pages in another order, in a tab that closes when all are done."""
    found, visits = Round(), []
    tabs = [await browser.new_page() for browser in browsers]
    for place, (activity, cases) in enumerate(log.cases_with.items()):
        visitor, first = Visitor(tabs[place], activity, cases, found), place % len(pages)
        visits.append(visitor.visit(url, log, pages[first:] + pages[:first]))
    await asyncio.gather(*visits)
    for tab in tabs:
        await tab.close()
    await asyncio.sleep(_QUIET_SECONDS)
    return found


async def all_rounds(workspace: Workspace, logs: list[Log], asked: argparse.Namespace) -> list[str]:
    """Prints a row for each, and returns what went wrong."""
    said: list[str] = []
    faults: list[str] = []
    url = f"http://127.0.0.1:{asked.port}"
    path = os.environ.get("CASETRAIL_TEST_BROWSER") or shutil.which("chromium")
    print_header(
        *("Log", "Pages shown", "Errors", "Own counts", "Median page, s", "Slowest, s"),
        *("Server afterwards, MB", "Peak so far, MB"),
    )
    async with async_playwright() as playwright:
        chromium = await playwright.chromium.launch(executable_path=path, args=_CHROMIUM)
        browsers = [
            await chromium.new_context(reduced_motion="reduce") for _ in range(asked.browsers)
        ]
        for browser in browsers:
            browser.set_default_timeout(asked.time_limit * 1000)
        with served(workspace, asked.port, said.extend) as pid:
            for number, log in enumerate(logs, start=1):
                found = await one_round(browsers, url, log, asked.pages)
                seconds = sorted(found.seconds) or [float("nan")]
                print_row(
                    *(number, len(found.seconds), len(found.errors)),
                    f"{found.counts - len(found.wrong)} of {found.counts}",
                    *(f"{seconds[len(seconds) // 2]:.1f}", f"{seconds[-1]:.1f}"),
                    *(f"{megabytes(pid, figure):,}" for figure in ("VmRSS", "VmHWM")),
                )
                faults += found.errors + found.wrong
    return faults + [f"The server said: {line.rstrip()}" for line in said]


def options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, default=1_000_000)
    parser.add_argument("--browsers", type=int, default=10)
    parser.add_argument("--rounds", type=int, default=8, help="each with another log")
    with_filters = [name for name in PAGES if name not in ("load", "case")]
    parser.add_argument("--pages", nargs="+", choices=with_filters, default=list(USUAL_PAGES))
    parser.add_argument("--time-limit", type=float, default=300, help="seconds an action")
    parser.add_argument("--port", type=int, default=8629)
    return parser.parse_args()


def main() -> None:
    asked = options()
    with TemporaryDirectory(prefix="casetrail-") as folder:
        workspace = Workspace(Path(folder) / "workspace")
        logs = [
            stored_log(workspace, asked.events, seed, asked.browsers)
            for seed in range(asked.rounds)
        ]
        faults = asyncio.run(all_rounds(workspace, logs, asked))
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
