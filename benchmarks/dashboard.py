"""How long the dashboard takes to draw after a click, measured in Chromium, in seconds.

python -m benchmarks.dashboard [--events N] [--shape NAME] [--log FILE] [--parts NAME ...]

The first drawing is the page's frame with a progress bar and Cancel, or else the finished page.
"""

import argparse
import os
import shutil
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from core.workspace.store import Workspace

from .dashboard_tour import COLUMNS, Tour
from .logs import SHAPES, simulated_log
from .processes import print_header, print_row
from .serving import served

TARGET_SECONDS = 0.5
USUAL_PARTS = ("pages", "tabs", "filters", "clicks")


def options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, default=1_000_000)
    parser.add_argument("--shape", choices=SHAPES, default="loans")
    parser.add_argument("--log", type=Path)
    parser.add_argument(
        "--parts", nargs="+", choices=(*USUAL_PARTS, "requests"), default=USUAL_PARTS
    )
    parser.add_argument(
        "--reading",
        type=float,
        default=10,
        help="seconds spent on the Load page first, in which the server gets ready; 0 for none",
    )
    parser.add_argument("--time-limit", type=float, default=60, help="seconds an action")
    parser.add_argument("--port", type=int, default=8599)
    return parser.parse_args()


def print_summary(tour: Tour) -> None:
    timings = [timing for row in tour.rows for timing in row]
    drawn = sum((one.first_drawing or tour.limit) <= TARGET_SECONDS for one in timings)
    finished = sum((one.finished or tour.limit) <= TARGET_SECONDS for one in timings)
    print(
        f"\nOf {len(timings)} actions, {drawn} had a first drawing within {TARGET_SECONDS} s, "
        f"and {finished} were finished."
    )


def main() -> None:
    asked = options()
    address = f"http://127.0.0.1:{asked.port}"
    browser = os.environ.get("CASETRAIL_TEST_BROWSER") or shutil.which("chromium")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        workspace = Workspace(folder)
        stored = workspace.add(asked.log or simulated_log(asked.shape, asked.events))
        chromium = playwright.chromium.launch(executable_path=browser, args=quiet)
        page = chromium.new_page(viewport={"width": 1440, "height": 900})
        page.set_default_timeout(2000 * asked.time_limit)
        print_header(*COLUMNS)
        began = time.perf_counter()
        with served(workspace, asked.port, sys.stderr.writelines):
            page.goto(address)
            page.wait_for_function("document.body.innerText.includes('try a simulated sample')")
            print_row(
                "Start the server and show Load",
                *[f"{time.perf_counter() - began:.2f}"] * 2,
                "",
                "",
            )
            tour = Tour(page, address, workspace, stored, asked.time_limit)
            tour.open_log()
            page.wait_for_timeout(1000 * asked.reading)
            for part in asked.parts:
                getattr(tour, part)()
            print_summary(tour)


if __name__ == "__main__":
    main()
