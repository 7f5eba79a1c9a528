"""A user's way through every page and tab, with each action timed."""

import re
import statistics
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial

from playwright.sync_api import Locator, Page

from core.conditions.activities import HasActivity
from core.workspace.filter_sets import store_filters
from core.workspace.store import StoredLog, Workspace

from .dashboard_stopwatch import Timing, at_rest, timed
from .processes import print_row

REPEATS = 4
COLUMNS = ("Action", "First time: drawn", "Finished", "Median after that: drawn", "Finished")

Action = Callable[[], None]


@dataclass
class Tour:
    page: Page
    address: str
    workspace: Workspace
    stored: StoredLog
    limit: float  # seconds for one action
    rows: list[list[Timing]] = field(default_factory=list)

    def open_log(self) -> None:
        self._repeat("Open the stored log", [self._button(self.stored.name).click])

    def pages(self) -> None:
        names = [name.splitlines()[-1] for name in self._menu.all_inner_texts()]
        self._in_turn({f"Open {name}": partial(self._open, name) for name in (*names[1:], "Load")})

    def tabs(self) -> None:
        for name in [name.splitlines()[-1] for name in self._menu.all_inner_texts()][::-1]:
            self._visit(name)
            if name == "Case":
                self.page.locator("[class*=st-key-offer] button").first.click()
                self._button("Previous").wait_for()
                at_rest(self.page)
            tabs = self.page.get_by_role("tablist").first.get_by_role("tab")
            titles = tabs.all_inner_texts()
            opened = tabs.and_(self.page.locator("[aria-selected=true]")).all_inner_texts()
            order = sorted(titles, key=lambda title: title in opened)
            self._in_turn({f"{name}: {one}": tabs.nth(titles.index(one)).click for one in order})

    def filters(self) -> None:
        """Taking out the first of a stack leaves filters that the server has not seen together."""
        stack = tuple(map(HasActivity, self.stored.log.activities[: REPEATS + 1]))
        for name in ("ranking", "variants", "map"):
            view = store_filters(self.workspace, self.stored.id, stack)
            self.page.goto(f"{self.address}/{name}?log={self.stored.id}&view={view}")
            self._button("Has “").wait_for()
            self._repeat(f"Change a filter on {name}", [self._button("Has “").click] * REPEATS)
            stack = (*stack[1:], stack[0])[::-1]

    def clicks(self) -> None:
        self._visit("Process map")
        slider = self.page.get_by_role("slider", name="Paths")
        if slider.is_enabled():
            self._repeat("Move the Paths slider", [partial(slider.press, "ArrowLeft")] * REPEATS)
        self._button("Fit").click()
        boxes = self.page.locator(".canvas .node", has_text=re.compile("[0-9]"))  # not Start or End
        self._repeat("Click an activity", [box.click for box in boxes.all()[:REPEATS]])
        self._visit("Case")
        self.page.locator("[class*=st-key-offer] button").first.click()
        self._button("Previous").wait_for()
        self._repeat("Go to the next case", [self._button("Next").click] * REPEATS)
        self._visit("Audit")
        self._tab("Audit tests")
        tests = ("Duplicates", "Round amounts", "Gaps in numbers", "Strata")
        self._in_turn(
            {f"Audit test: {one}": self.page.get_by_text(one).first.click for one in tests}
        )
        self._visit("Review")
        self._tab("Next case")
        self.page.get_by_role("textbox", name="Your name").fill("Benchmark")
        self._repeat("Start reviewing", [self._button("Start reviewing").click])
        verdicts = []
        for verdict in ("Not a key item", "Key item") * (REPEATS // 2):
            self.page.wait_for_timeout(1000)  # the buttons ignore a press that comes at once
            press = self.page.get_by_role("button", name=re.compile(verdict)).first.click
            verdicts.append(timed(self.page, press, limit=self.limit))
        self._report("Give a verdict", verdicts)

    def requests(self) -> None:
        """The long work that only a button starts."""
        for name, tab, button in (
            ("Models", "What would it catch?", "Plant schemes"),
            ("Models", "Learn from labels", "Train"),
            ("Audit", "Rules", "Suggest rules"),
            ("Report", "Prepare a workpaper", "Prepare"),
        ):
            self._visit(name)
            self._tab(tab)
            start = self.page.get_by_role("button", name=re.compile(f"{button}$"))
            if start.count():
                self._repeat(f"{name}: {button}", [start.first.click])
                self.page.keyboard.press("Escape")

    @property
    def _menu(self) -> Locator:
        return self.page.get_by_test_id("stSidebarNav").get_by_role("link")

    def _open(self, name: str) -> None:
        self._menu.filter(has_text=re.compile(f"{name}$")).click()

    def _visit(self, name: str) -> None:
        timed(self.page, partial(self._open, name), limit=self.limit)

    def _tab(self, name: str) -> None:
        tab = self.page.get_by_role("tab", name=name).first
        if tab.get_attribute("aria-selected") != "true":
            timed(self.page, tab.click, limit=self.limit)

    def _button(self, name: str) -> Locator:
        return self.page.get_by_role("button", name=name).first

    def _in_turn(self, actions: dict[str, Action]) -> None:
        rounds = [self._time(actions.values()) for _ in range(2)]
        for what, *timings in zip(actions, *rounds, strict=True):
            self._report(what, timings)

    def _repeat(self, what: str, actions: Iterable[Action]) -> None:
        self._report(what, self._time(actions))

    def _time(self, actions: Iterable[Action]) -> list[Timing | None]:
        return [timed(self.page, action, limit=self.limit) for action in actions]

    def _report(self, what: str, tries: list[Timing | None]) -> None:
        def seconds(value: float | None) -> str:
            return f"over {self.limit:g}" if value is None else f"{value:.2f}"

        timings = [one for one in tries if one]
        if not timings:
            return print_row(what, "nothing ran", "", "", "")
        what += " (a click was lost)" * (len(timings) < len(tries))
        first, *later = timings
        again = ["", ""]
        if later and first.finished is not None:  # cancelled work has nothing to draw again
            pairs = ((one.first_drawing or self.limit, one.finished or self.limit) for one in later)
            again = [seconds(statistics.median(times)) for times in zip(*pairs, strict=True)]
        what += " (failed)" * any(one.failed for one in timings)
        print_row(what, seconds(first.first_drawing), seconds(first.finished), *again)
        self.rows.append(timings)
