"""Work on a thread of its own, shared by all who ask for it and stopped once nobody wants it."""

from collections.abc import Callable, Hashable
from concurrent.futures import Future, wait
from functools import partial
from inspect import signature
from itertools import count
from threading import Event, RLock, Thread
from time import monotonic
from typing import Any, Generic, TypeVar
from weakref import WeakSet

from .holding import holder
from .permission import granted, is_permitted
from .progress import Interrupted, stop_signal

T = TypeVar("T")

_lock = RLock()
_running: dict[Hashable, "_Job[Any]"] = {}
_numbers = count()


class Claim(Generic[T]):
    """One party's wish for the result of a call. It starts the call, or joins an equal one.

    The arguments must be hashable. A function that takes `progress` is given one.
    `is_present` tells whether the party is still there to use the result.
    """

    def __init__(self, work: "partial[T]", is_present: Callable[[], bool] = lambda: True) -> None:
        self.work, self.is_present = work, is_present
        self.number, self.is_cancelled = next(_numbers), False
        with _lock:
            key = _key(work)
            if key not in _running:
                _running[key] = _Job(work)
            self._job: _Job[T] = _running[key]
            self._job.claims.add(self)

    def is_for(self, work: "partial[Any]") -> bool:
        return _key(work) == self._job.key

    @property
    def is_lost(self) -> bool:
        """Whether the work was stopped, by this party or while it was away."""
        return self.is_cancelled or self._job.stop.is_set()

    @property
    def state(self) -> tuple[float, str]:
        """The share done and what is being done; 0 and no words until the work reports."""
        return self._job.state

    @property
    def seconds(self) -> float:
        return monotonic() - self._job.began

    def ends_within(self, seconds: float) -> bool:
        return not wait([self._job.outcome], max(seconds, 0)).not_done

    def result(self) -> T:
        """Waits for it, and raises what the work raised."""
        return self._job.outcome.result()

    def cancel(self) -> None:
        """The work stops at its next report or remembered step, unless another party wants it."""
        with _lock:
            self.is_cancelled, job = True, self._job
            job.claims.discard(self)
            if _running.get(job.key) is job and not any(one.is_present() for one in job.claims):
                job.stop.set()
                del _running[job.key]


def any_running() -> bool:
    return bool(_running)


class _Job(Generic[T]):
    def __init__(self, work: "partial[T]") -> None:
        self.key, self.state, self.began = _key(work), (0.0, ""), monotonic()
        self.stop = Event()
        self.claims: WeakSet[Claim[T]] = WeakSet()
        self.outcome: Future[T] = Future()
        if "progress" in signature(work.func).parameters:
            work = partial(work, progress=self._report)
        inherited = is_permitted(), holder.get()
        Thread(target=self._run, args=(work, *inherited), name="job", daemon=True).start()

    def _run(self, work: Callable[[], T], may_write: bool, held: set[object] | None) -> None:
        granted.set(may_write)
        holder.set(held)
        stop_signal.set(self.stop)
        try:
            settle = partial(self.outcome.set_result, work())
        except Interrupted:
            settle = partial(self.outcome.set_exception, Interrupted())  # without the work's frames
        except BaseException as error:  # a panic in Polars is no Exception
            settle = partial(self.outcome.set_exception, error)
        with _lock:
            if _running.get(self.key) is self:
                del _running[self.key]
        settle()

    def _report(self, done: float, doing: str) -> None:
        if self.stop.is_set():  # the work may report from threads of its own
            raise Interrupted
        self.state = done, doing


def _key(work: "partial[Any]") -> Hashable:
    return work.func, work.args, frozenset(work.keywords.items())
