"""Whether the code that is running may change what is stored. Only a sign-in ever says no."""

from collections.abc import Callable
from contextvars import ContextVar

from .errors import InputError

# Work on another thread takes along the answer for whoever started it: see `core.jobs`.
granted: ContextVar[bool] = ContextVar("granted")
_judges: list[Callable[[], bool]] = []


class NotPermittedError(InputError):
    def __init__(self) -> None:
        super().__init__("Only a reviewer can change what is stored, so nothing was changed.")


def judge_with(judge: Callable[[], bool]) -> None:
    """From now on, each write in this process asks it first."""
    _judges.append(judge)


def is_permitted() -> bool:
    answer = granted.get(None)
    return all(judge() for judge in _judges) if answer is None else answer


def require_permission() -> None:
    """Call it before a change to the workspace. `staged` and `Database.transaction` do."""
    if not is_permitted():
        raise NotPermittedError
