"""Conditions combined with and, or and not."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Mask
from ..errors import InputError
from ..log import EventLog
from .condition import Condition
from .values import checked_value

MAX_DEPTH = 8
MAX_PARTS = 100


def check_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise InputError(f"It nests and, or and not deeper than the limit of {MAX_DEPTH}.")


@dataclass(frozen=True)
class Combination(Condition):
    conditions: tuple[Condition, ...]

    def __post_init__(self) -> None:
        given = self.conditions
        parts = tuple(given) if isinstance(given, list | tuple) else (given,)
        if not parts or not all(isinstance(part, Condition) for part in parts):
            raise InputError(f"{self.kind} needs a list of one or more conditions.")
        object.__setattr__(self, "conditions", parts)
        checked_value("exclude", self.exclude, bool)
        check_depth(self.depth)
        if self.size > MAX_PARTS:
            raise InputError(f"It combines more than the limit of {MAX_PARTS} conditions.")

    @property
    def depth(self) -> int:
        return 1 + max(p.depth if isinstance(p, Combination) else 0 for p in self.conditions)

    @property
    def size(self) -> int:
        return sum(p.size if isinstance(p, Combination) else 1 for p in self.conditions)

    def check(self, log: EventLog) -> None:
        for part in self.conditions:
            part.check(log)

    def _masks(self, log: EventLog) -> list[Mask]:
        return [part.cases(log) for part in self.conditions]

    def _joined(self, joiner: str) -> str:
        return f" {joiner} ".join(map(_as_part, self.conditions))


def _as_part(part: Condition) -> str:
    if part.exclude:
        return f"not ({part.words()})"
    return f"({part.words()})" if isinstance(part, Combination) else part.words()


@dataclass(frozen=True)
class And(Combination):
    kind = "and"

    def matches(self, log: EventLog) -> Mask:
        return np.asarray(np.all(self._masks(log), axis=0))

    def words(self) -> str:
        return self._joined("and")


@dataclass(frozen=True)
class Or(Combination):
    kind = "or"

    def matches(self, log: EventLog) -> Mask:
        return np.asarray(np.any(self._masks(log), axis=0))

    def words(self) -> str:
        return self._joined("or")


@dataclass(frozen=True)
class Not(Combination):
    """None of the conditions holds."""

    kind = "not"

    def matches(self, log: EventLog) -> Mask:
        return np.asarray(~np.any(self._masks(log), axis=0))

    def words(self) -> str:
        return f"not ({self._joined('or')})"
