"""Getting ready for the next click while nobody is waiting."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from threading import Lock, Thread, get_ident
from time import monotonic, sleep
from types import ModuleType

from ..jobs import any_running

_QUIET_SECONDS = 0.4  # the browser needs the processor for a moment after a page has been sent

_modules: deque[str] = deque()
_guesses: deque[Callable[[], object]] = deque()
_pages: set[int] = set()  # the threads that are drawing one
_last_page = 0.0
# Two threads that import one package by different ways can each get half of it.
_importing = Lock()
_working = Lock()


@contextmanager
def drawing_a_page() -> Iterator[None]:
    """Nothing further is started meanwhile."""
    global _last_page
    _pages.add(get_ident())
    try:
        with _importing:
            pass
        yield
    finally:
        _last_page = monotonic()
        _pages.discard(get_ident())
        _start()


def import_now(module: str) -> ModuleType:
    """For a page, while another browser's may be importing the same packages."""
    with _importing:
        return import_module(module)


def import_ahead(modules: Iterable[str]) -> None:
    """A page waits for the import that is under way, so name a large package part by part."""
    _modules.extend(modules)
    _start()


def guess(steps: Iterable[Callable[[], object]]) -> None:
    """Short steps whose remembered results may be wanted soon, in place of earlier guesses.

    They begin after the page that is being drawn.
    """
    drop_guesses()
    _guesses.extend(steps)


def drop_guesses() -> None:
    _guesses.clear()


def _start() -> None:
    if (_modules or _guesses) and _working.acquire(blocking=False):
        Thread(target=_work, name="idle", daemon=True).start()


def _work() -> None:
    while _modules or _guesses:
        if _pages or any_running() or monotonic() - _last_page < _QUIET_SECONDS:
            sleep(0.05)
            continue
        with suppress(BaseException):  # cancelled, or an error that its page will meet itself
            _take_a_step()
    _working.release()


def _take_a_step() -> None:
    if not _modules:
        _guesses.popleft()()
        return
    with _importing:
        if not _pages:
            import_module(_modules.popleft())
