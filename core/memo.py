"""Remembering results with the log they came from, so that they go when it goes."""

from collections import OrderedDict
from collections.abc import Callable
from functools import wraps
from threading import RLock
from typing import Concatenate, ParamSpec, TypeVar, cast

from .log import EventLog
from .progress import stop_if_cancelled

P = ParamSpec("P")
R = TypeVar("R")

_KEPT_PER_FUNCTION = 6


def per_log(
    compute: Callable[Concatenate[EventLog, P], R],
) -> Callable[Concatenate[EventLog, P], R]:
    """Compute once for each log and arguments, however many threads ask.

    Arguments must be hashable, and callers must not change the result. A keyword argument named
    `progress` is passed on without being part of the key. A cancelled job stops here.
    """
    name = f"{compute.__module__}.{compute.__qualname__}"

    @wraps(compute)
    def remembered(log: EventLog, /, *args: P.args, **kwargs: P.kwargs) -> R:
        key = (args, frozenset(item for item in kwargs.items() if item[0] != "progress"))
        guard, entries = log.memo.setdefault(name, (RLock(), OrderedDict()))
        with guard:
            lock, result = entries.setdefault(key, (RLock(), []))
            entries.move_to_end(key)
            if len(entries) > _KEPT_PER_FUNCTION:
                entries.popitem(last=False)
        while not lock.acquire(timeout=0.1):
            stop_if_cancelled()
        try:
            if not result:
                stop_if_cancelled()
                result.append(compute(log, *args, **kwargs))
        finally:
            lock.release()
        return cast(R, result[0])

    return remembered
