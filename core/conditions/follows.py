"""One step after another: directly or eventually, within a time, by the same person or not."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..arrays import Floats, Ints, Mask, marked
from ..errors import InputError
from ..formatting import quoted
from ..log import NOBODY, EventLog
from .condition import Condition, events_of
from .timing import check_has_times
from .values import Seconds, check_range, range_in_words, seconds_as_text


@dataclass(frozen=True)
class Follows(Condition):
    """Any occurrence of `first` and any later one of `second` that meet all that is given.

    The wait runs from the end of the first to the start of the second. Where `performer` is
    given, both must have been done by people.
    """

    kind = "follows"
    first: str
    second: str
    directly: bool = False
    min_wait: Seconds | None = None
    max_wait: Seconds | None = None
    performer: Literal["same", "different"] | None = None

    def validate(self) -> None:
        check_range(self.min_wait, self.max_wait, "min_wait and max_wait", needed=False)

    def check(self, log: EventLog) -> None:
        log.activity_code(self.first)
        log.activity_code(self.second)
        if self._is_timed:
            check_has_times(log)
        if self.performer and not log.resources:
            raise InputError("This log has no performers to compare. Choose their column first.")

    def matches(self, log: EventLog) -> Mask:
        return marked(log.case[self.followers(log)], log.n_cases)

    def followers(self, log: EventLog) -> Ints:
        """The events of `second` that follow as described."""
        is_first, is_second = events_of(log, self.first), events_of(log, self.second)
        if self._is_timed:
            is_first &= ~np.isnan(log.time)
            is_second &= ~np.isnan(log.start)
        if self.performer:
            is_first &= log.person != NOBODY
            is_second &= log.person != NOBODY
        firsts, seconds = np.flatnonzero(is_first), np.flatnonzero(is_second)
        if self.performer is None:
            pairs = self._pairs(log, firsts, seconds, log.case)
        else:
            by_person = log.case.astype(np.int64) * len(log.resources) + log.person
            pairs = self._pairs(log, firsts, seconds, by_person)
            if self.performer == "different":
                pairs = self._pairs(log, firsts, seconds, log.case) - pairs
        return seconds[pairs > 0]

    def words(self) -> str:
        how = "directly followed by" if self.directly else "followed by"
        parts = [f"{quoted(self.first)} is {how} {quoted(self.second)}"]
        if self._is_timed:
            parts.append(f"{range_in_words(self.min_wait, self.max_wait, seconds_as_text)} later")
        if self.performer:
            parts.append("by the same person" if self.performer == "same" else "by another person")
        return ", ".join(parts)

    @property
    def _is_timed(self) -> bool:
        return self.min_wait is not None or self.max_wait is not None

    def _pairs(self, log: EventLog, firsts: Ints, seconds: Ints, group: Ints) -> Ints:
        """For each of `seconds`, how many of `firsts` in its group it pairs with.

        Within a group, position and time rise together, so those that fit form one range.
        """
        firsts = firsts[np.argsort(group[firsts], kind="stable")]

        def up_to(of_firsts: Floats | Ints, limit: Floats | Ints) -> Ints:
            # Complex numbers sort by their real part first, which makes a key of two parts.
            keys = group[firsts] + 1j * of_firsts
            return np.searchsorted(keys, group[seconds] + 1j * limit, side="right")

        high = up_to(firsts, seconds - 1)
        low = up_to(firsts, seconds - 2 if self.directly else np.full(len(seconds), -1))
        if self.min_wait:
            high = np.minimum(
                high, up_to(log.time[firsts], log.start[seconds] - self.min_wait * 1e6)
            )
        if self.max_wait is not None:
            too_early = np.nextafter(log.start[seconds] - self.max_wait * 1e6, -np.inf)
            low = np.maximum(low, up_to(log.time[firsts], too_early))
        return np.asarray(np.maximum(high - low, 0))
