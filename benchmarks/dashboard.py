"""How long the dashboard takes to draw after a click, measured in Chromium.

python -m benchmarks.dashboard [--events N] [--shape NAME] [--log FILE]
"""

import argparse
import os
import re
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Locator, Page, sync_playwright

from core.conditions.activities import HasActivity
from core.workspace.filter_sets import store_filters
from core.workspace.store import StoredLog, Workspace

from .logs import SHAPES, simulated_log
from .processes import CASETRAIL, print_header, print_row

PORT = 8599
ADDRESS = f"http://127.0.0.1:{PORT}"
REPEATS = 5
# From the key or button going down to the first frame after the script has finished.
_STOPWATCH = """() => {
    window.drawn = new Promise((resolve, reject) => {
        setTimeout(() => reject("nothing was redrawn"), 30000);
        const app = document.querySelector("[data-testid=stApp]");
        let began, ran = false;
        for (const kind of ["pointerdown", "keydown"])
            addEventListener(kind, () => { began ??= performance.now() }, {capture: true});
        new MutationObserver((_, observer) => {
            if (app.dataset.testScriptState !== "notRunning") { ran = true; return }
            if (!ran) return;
            observer.disconnect();
            requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - began)));
        }).observe(app, {attributeFilter: ["data-test-script-state"]});
    });
}"""


@contextmanager
def served(workspace: Workspace) -> Iterator[None]:
    command = [str(CASETRAIL), "--port", str(PORT), "--no-browser"]
    settings = os.environ | {"CASETRAIL_WORKSPACE": str(workspace.root)}
    with subprocess.Popen(command, env=settings, stderr=subprocess.PIPE) as server:
        try:
            next(line for line in server.stderr or () if b"Casetrail is at" in line)
            yield
        finally:
            server.kill()


def at_rest(page: Page) -> None:
    page.wait_for_timeout(500)
    page.wait_for_selector("[data-testid=stApp][data-test-script-state=notRunning]")
    page.wait_for_timeout(700)


def timed(page: Page, action: Callable[[], None]) -> float:
    at_rest(page)
    page.evaluate(_STOPWATCH)
    action()
    return float(page.evaluate("window.drawn")) / 1000


def report(what: str, seconds: list[float]) -> None:
    print_row(what, f"{seconds[0]:.2f}", f"{statistics.median(seconds[1:]):.2f}")


def measure(page: Page, workspace: Workspace, stored: StoredLog) -> None:
    def button(name: str) -> Locator:
        return page.get_by_role("button", name=name).first

    page.goto(f"{ADDRESS}/?log={stored.id}")
    page.get_by_text("Read with").wait_for()
    menu = page.get_by_test_id("stSidebarNav").get_by_role("link")
    titles = [title.splitlines()[-1] for title in menu.all_inner_texts()]
    visits = [
        [timed(page, menu.nth(n).click) for n in [*range(1, len(titles)), 0]] for _ in range(3)
    ]
    for title, seconds in zip([*titles[1:], titles[0]], zip(*visits, strict=True), strict=True):
        report(f"Open {title}", list(seconds))

    # Taking out the first of a stack leaves filters that the server has not seen together.
    stack = tuple(map(HasActivity, stored.log.activities[:REPEATS]))
    view = store_filters(workspace, stored.id, stack)
    for name in ("ranking", "variants", "map"):
        page.goto(f"{ADDRESS}/{name}?log={stored.id}&view={view}")
        button("Has “").wait_for()
        report(
            f"Change a filter on {name}", [timed(page, button("Has “").click) for _ in stack[1:]]
        )
        view = store_filters(workspace, stored.id, stack := (*stack[1:], stack[0])[::-1])
    slider = page.get_by_role("slider", name="Paths")
    report("Move the Paths slider", [timed(page, lambda: slider.press("ArrowLeft")) for _ in stack])
    button("Fit").click()
    activities = page.locator(".canvas .node", has_text=re.compile("[0-9]"))  # not Start or End
    boxes = [activities.nth(n) for n in range(REPEATS)]
    report("Click an activity", [timed(page, box.click) for box in boxes])
    page.goto(f"{ADDRESS}/case?log={stored.id}&case={stored.log.case_ids[0]}")
    button("Previous").wait_for()
    report("Go to the next case", [timed(page, button("Previous").click) for _ in stack])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, default=1_000_000)
    parser.add_argument("--shape", choices=SHAPES, default="loans")
    parser.add_argument("--log", type=Path)
    asked = parser.parse_args()
    browser = os.environ.get("CASETRAIL_TEST_BROWSER") or shutil.which("chromium")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        workspace = Workspace(folder)
        stored = workspace.add(asked.log or simulated_log(asked.shape, asked.events))
        chromium = playwright.chromium.launch(executable_path=browser, args=quiet)
        page = chromium.new_page(viewport={"width": 1440, "height": 900})
        print_header("Action", "First time, seconds", "Median after that")
        began = time.perf_counter()
        with served(workspace):
            page.goto(ADDRESS)
            page.get_by_text("Or try a simulated sample").wait_for()
            print_row("Start the server and show Load", f"{time.perf_counter() - began:.2f}", "")
            measure(page, workspace, stored)


if __name__ == "__main__":
    main()
