"""Column names that do not collide."""

from collections.abc import Collection
from itertools import count


def unused_name(name: str, taken: Collection[str]) -> str:
    """
    >>> unused_name("amount", ["amount", "amount (2)"])
    'amount (3)'
    """
    if name not in taken:
        return name
    return next(numbered for n in count(2) if (numbered := f"{name} ({n})") not in taken)
