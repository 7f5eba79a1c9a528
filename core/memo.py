"""Remembering results with the log they came from, so that they go when it goes."""

from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import wraps
from threading import RLock
from typing import Concatenate, ParamSpec, TypeVar, cast
from weakref import WeakValueDictionary

from .holding import hold
from .log import EventLog
from .progress import stop_if_cancelled

P = ParamSpec("P")
R = TypeVar("R")

_KEPT_PER_FUNCTION = 6  # beyond those that someone holds


@dataclass(eq=False)
class _Entry:
    lock: RLock = field(default_factory=RLock)
    result: list[object] = field(default_factory=list)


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
        if name not in log.memo:
            log.memo.setdefault(name, (RLock(), OrderedDict(), WeakValueDictionary()))
        guard, latest, alive = log.memo[name]
        with guard:
            entry = latest[key] = alive.setdefault(key, _Entry())
            latest.move_to_end(key)
            if len(latest) > _KEPT_PER_FUNCTION:
                latest.popitem(last=False)
        hold(entry)
        lock, result = entry.lock, entry.result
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
