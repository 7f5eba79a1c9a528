"""Conditions on when a case ran and how long it took. They keep whole cases."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

import numpy as np

from ..arrays import Mask
from ..errors import InputError
from ..formatting import day
from ..log import EventLog
from ..periods import case_days
from .condition import Condition, within
from .values import Seconds, check_range, range_in_words, seconds_as_text

PERIOD_MODES = {"starts": "starts", "ends": "ends", "overlaps": "is open", "within": "runs wholly"}


def check_has_times(log: EventLog) -> None:
    if not log.has_times:
        raise InputError("This log has no times to filter on. Choose their column first.")


@dataclass(frozen=True)
class Period(Condition):
    """From the day `start` to the day `end`, both included, on the local clock."""

    kind = "period"
    start: date | None = None
    end: date | None = None
    mode: Literal["starts", "ends", "overlaps", "within"] = "starts"

    def validate(self) -> None:
        check_range(self.start, self.end, "start and end")

    def check(self, log: EventLog) -> None:
        check_has_times(log)

    def matches(self, log: EventLog) -> Mask:
        first, last = case_days(log)
        after, before = {
            "starts": (first, first),
            "ends": (last, last),
            "overlaps": (last, first),
            "within": (first, last),
        }[self.mode]
        start, end = np.datetime64(self.start or date.min), np.datetime64(self.end or date.max)
        return np.asarray((after >= start) & (before <= end))

    def words(self) -> str:
        ends = (("from", self.start), ("to" if self.start else "up to", self.end))
        days = " ".join(f"{word} {day(value)}" for word, value in ends if value)
        return f"{PERIOD_MODES[self.mode]} {days}"


@dataclass(frozen=True)
class Duration(Condition):
    kind = "duration"
    min: Seconds | None = None
    max: Seconds | None = None

    def validate(self) -> None:
        check_range(self.min, self.max, "min and max")

    def check(self, log: EventLog) -> None:
        check_has_times(log)

    def matches(self, log: EventLog) -> Mask:
        return within(log.case_durations, self.min, self.max)

    def words(self) -> str:
        return f"lasts {range_in_words(self.min, self.max, seconds_as_text)}"
