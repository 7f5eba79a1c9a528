"""Timing one action in the browser, from the key or button going down."""

from collections.abc import Callable
from dataclasses import dataclass

from playwright.sync_api import Page

PAUSE_MS = 350  # between actions, as a quick user leaves
_AT_REST = "[data-testid=stApp][data-test-script-state=notRunning]"
_WORK = "[class*=st-key-work-]"
# Each time is that of the frame after its event. A skeleton stands for a chart or table to come.
_STOPWATCH = """([work, limit]) => {
    window.drawn = new Promise((resolve) => {
        const app = document.querySelector("[data-testid=stApp]");
        const painted = () => new Promise((done) =>
            requestAnimationFrame(() => setTimeout(() => done(performance.now() - began))));
        let began, progress, ran = false;
        for (const kind of ["pointerdown", "keydown"])
            addEventListener(kind, () => { began ??= performance.now() }, {capture: true});
        const end = async (finished) => {
            observer.disconnect();
            resolve([await progress ?? null, await finished]);
        };
        const observer = new MutationObserver(() => {
            if (app.dataset.testScriptState !== "notRunning") {
                ran = true;
                if (document.querySelector(`${work} button`)) progress ??= painted();
            } else if (ran && !document.querySelector("[data-testid=stSkeleton]")) end(painted());
        });
        observer.observe(
            app, {attributeFilter: ["data-test-script-state"], childList: true, subtree: true});
        setTimeout(() => end(null), limit);
        setTimeout(() => ran || resolve(null), 10000);
    });
}"""


@dataclass(frozen=True)
class Timing:
    progress: float | None  # seconds until a bar with Cancel was drawn; None if none was
    finished: float | None  # None past the time limit
    failed: bool = False  # the page ended in an unexpected error

    @property
    def first_drawing(self) -> float | None:
        return self.finished if self.progress is None else self.progress


def at_rest(page: Page) -> None:
    page.wait_for_timeout(PAUSE_MS)
    page.wait_for_selector(_AT_REST)


def timed(page: Page, action: Callable[[], None], *, limit: float) -> Timing | None:
    """Work that passes `limit` seconds is cancelled. None if the action ran nothing."""
    at_rest(page)
    page.evaluate(_STOPWATCH, [_WORK, limit * 1000])
    action()
    if (times := page.evaluate("window.drawn")) is None:
        return None
    progress, finished = (ms and ms / 1000 for ms in times)
    if finished is None and page.locator(_WORK).count():
        page.locator(_WORK).get_by_role("button").dispatch_event("click")
    return Timing(progress, finished, bool(page.get_by_text("could not finish this page").count()))
