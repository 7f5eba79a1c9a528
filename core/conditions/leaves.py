"""The conditions that and, or and not combine."""

from collections.abc import Iterable, Iterator

from .condition import Condition
from .logic import Combination


def leaves(conditions: Iterable[Condition]) -> Iterator[Condition]:
    for one in conditions:
        yield from leaves(one.conditions) if isinstance(one, Combination) else [one]
