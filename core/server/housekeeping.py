"""Freeing the memory of logs that were closed, without holding up a page.

Streamlit would collect garbage after every run, before the page has been sent.
"""

import gc
from threading import Lock, Timer

_QUIET_SECONDS = 3.0
_MOST_POSTPONED = 20  # so that a server that is never quiet collects too
_lock = Lock()
_waiting: list[Timer] = []


def collect_seldom() -> None:
    """By default Python looks for garbage every 700 objects, which slows imports and charts."""
    gc.set_threshold(50_000)


def collect_when_quiet() -> None:
    with _lock:
        if _waiting and not _waiting[-1].is_alive():
            _waiting.clear()
        if len(_waiting) >= _MOST_POSTPONED:
            return
        for timer in _waiting[-1:]:
            timer.cancel()
        _waiting.append(Timer(_QUIET_SECONDS, gc.collect))
        _waiting[-1].daemon = True
        _waiting[-1].start()
