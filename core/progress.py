"""How long work reports its progress, whoever is watching."""

from collections.abc import Callable

Progress = Callable[[float, str], None]  # the share done, and what is being done


def unwatched(done: float, doing: str) -> None:
    """The default where nobody watches."""
