"""How long work reports its progress, whoever is watching, and how it learns that it must stop."""

from collections.abc import Callable
from contextvars import ContextVar
from threading import Event

Progress = Callable[[float, str], None]  # the share done, and what is being done

_NEVER = Event()
stop_signal: ContextVar[Event] = ContextVar("stop_signal", default=_NEVER)  # see `core.jobs`


class Interrupted(BaseException):
    """Ends cancelled work. It is no Exception, so that nothing takes it for bad input."""


def unwatched(done: float, doing: str) -> None:
    """The default where nobody watches."""


def stop_if_cancelled() -> None:
    """For long loops that have no progress to report. Outside a job it does nothing."""
    if stop_signal.get().is_set():
        raise Interrupted
