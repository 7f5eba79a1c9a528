"""Keeping in memory what a party is using, however many others push it out of a shared cache."""

from contextvars import ContextVar

holder: ContextVar[set[object] | None] = ContextVar("holder", default=None)


def hold(used: object) -> None:
    """For as long as the present party keeps its set. A cache finds it again by weak reference."""
    if (held := holder.get()) is not None:
        held.add(used)
