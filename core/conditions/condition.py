"""The shape that all conditions share."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field, fields
from typing import ClassVar, get_type_hints

import numpy as np

from ..arrays import Floats, Ints, Mask, marked
from ..log import EventLog
from .values import Names, checked_value


@dataclass(frozen=True)
class Condition(ABC):
    """`exclude` turns a condition round: it then holds for exactly the other cases."""

    kind: ClassVar[str]  # its name in TOML
    exclude: bool = field(default=False, kw_only=True)

    def __post_init__(self) -> None:
        hints = get_type_hints(type(self), include_extras=True)
        for name in (own.name for own in fields(self)):
            object.__setattr__(self, name, checked_value(name, getattr(self, name), hints[name]))
        self.validate()

    def cases(self, log: EventLog) -> Mask:
        """Which cases it holds for. A name that the log lacks matches nothing: see `check`."""
        return self.matches(log) ^ self.exclude

    def apply(self, log: EventLog, cases: Mask) -> EventLog:
        """What is left of the log, given the result of `cases`."""
        return log.keep_cases(cases)

    def __str__(self) -> str:
        words = self.words()
        return f"Not: {words}" if self.exclude else words[0].upper() + words[1:]

    def validate(self) -> None:  # noqa: B027
        """Raise InputError if the values make no sense together."""

    @abstractmethod
    def check(self, log: EventLog) -> None:
        """Raise InputError if the log lacks something named here, so that no typo passes."""

    @abstractmethod
    def matches(self, log: EventLog) -> Mask: ...

    @abstractmethod
    def words(self) -> str:
        """What a case does to meet it, as in `has “Pay”`."""


def check_activities(log: EventLog, *groups: Names | None) -> None:
    for activities in groups:
        for activity in activities or ():
            log.activity_code(activity)


def events_of(log: EventLog, *activities: str) -> Mask:
    wanted = set(activities)
    return np.array([name in wanted for name in log.activities], dtype=bool)[log.activity]


def cases_with(log: EventLog, events: Mask) -> Mask:
    return marked(log.case[events], log.n_cases)


def within(values: Floats | Ints, low: float | None, high: float | None) -> Mask:
    """Both ends count. A missing value is in no range."""
    above = values >= (-np.inf if low is None else low)
    return np.asarray(above & (values <= (np.inf if high is None else high)))
