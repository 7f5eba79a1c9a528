"""Controls between two steps: who did them, and whether they came, in order and in time."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from ..arrays import Floats, Ints
from ..log import NOBODY, EventLog
from ..mining.people import has_people
from ..periods import DAY
from .condition import cases_with, check_activities, events_of
from .phrases import has_only_a_date, joined, lengths_of_time, performers, steps
from .proven import Facts, Proven, either, first_in_each_case, require
from .values import Names, Seconds, seconds_as_text


@dataclass(frozen=True)
class MissingStep(Proven):
    """The case has `activity`, and none of `needs` anywhere."""

    kind = "missing_step"
    activity: Names
    needs: Names

    def check(self, log: EventLog) -> None:
        check_activities(log, self.activity, self.needs)

    def facts(self, log: EventLog) -> Facts:
        is_met = cases_with(log, events_of(log, *self.needs))
        events = np.flatnonzero(events_of(log, *self.activity) & ~is_met[log.case])
        return {"case": log.case[events], "event": events}

    def sentences(self, log: EventLog, facts: Facts) -> pl.Series:
        return joined("Has ", steps(log, facts["event"]), f" but no {either(self.needs)}.")

    def words(self) -> str:
        return f"has {either(self.activity)} but no {either(self.needs)}"


@dataclass(frozen=True)
class _OnTwoSteps(Proven):
    first: Names
    second: Names

    def check(self, log: EventLog) -> None:
        check_activities(log, self.first, self.second)


def _pairs(log: EventLog, firsts: Ints, seconds: Ints) -> Facts:
    return {"case": log.case[seconds], "first": firsts, "second": seconds}


@dataclass(frozen=True)
class SamePerson(_OnTwoSteps):
    """One person did any occurrence of `first` and any of `second`, in either order."""

    kind = "same_person"

    def check(self, log: EventLog) -> None:
        super().check(log)
        require(has_people(log), "people as performers")

    def facts(self, log: EventLog) -> Facts:
        def keys(events: Ints) -> Ints:
            return log.case[events].astype(np.int64) * len(log.resources) + log.person[events]

        firsts = np.flatnonzero(events_of(log, *self.first) & (log.person != NOBODY))
        seconds = np.flatnonzero(events_of(log, *self.second) & (log.person != NOBODY))
        firsts = firsts[np.argsort(keys(firsts), kind="stable")]
        known, wanted = np.append(keys(firsts), np.iinfo(np.int64).max), keys(seconds)
        place = np.searchsorted(known, wanted)
        place += np.append(firsts, -1)[place] == seconds  # a step is no pair with itself
        found = known[place] == wanted
        return _pairs(log, firsts[place[found]], seconds[found])

    def sentences(self, log: EventLog, facts: Facts) -> pl.Series:
        first, second = (steps(log, facts[key], performer=False) for key in ("first", "second"))
        return joined("“", performers(log, facts["first"]), "” did ", first, " and ", second, ".")

    def words(self) -> str:
        return f"one person does both {either(self.first)} and {either(self.second)}"


@dataclass(frozen=True)
class WrongOrder(_OnTwoSteps):
    """`first` should come first. The case has both, and `second` came before any `first`."""

    kind = "wrong_order"

    def facts(self, log: EventLog) -> Facts:
        seconds = np.flatnonzero(events_of(log, *self.second))
        firsts = first_in_each_case(log, events_of(log, *self.first))[log.case[seconds]]
        firsts, seconds = firsts[firsts > seconds], seconds[firsts > seconds]
        # A date alone could be any time that day. Without a time, the file's order stands.
        latest = log.time[seconds] + (DAY - 1) * has_only_a_date(log, seconds)
        is_proven = ~(latest >= log.time[firsts])
        return _pairs(log, firsts[is_proven], seconds[is_proven])

    def sentences(self, log: EventLog, facts: Facts) -> pl.Series:
        return joined(steps(log, facts["second"]), " came before ", steps(log, facts["first"]), ".")

    def words(self) -> str:
        return f"{either(self.second)} comes before {either(self.first)}"


@dataclass(frozen=True)
class _OnWait(_OnTwoSteps):
    """Each `second` is timed from the end of the `first` before it, if no `second` is between."""

    limit: Seconds

    def check(self, log: EventLog) -> None:
        super().check(log)
        require(log.has_times, "times")

    def sentences(self, log: EventLog, facts: Facts) -> pl.Series:
        firsts, seconds = facts["first"], facts["second"]
        wait = lengths_of_time(_waits(log, firsts, seconds))
        return joined(steps(log, seconds), " came ", wait, " after ", steps(log, firsts), ".")

    def _neighbours(self, log: EventLog) -> tuple[Ints, Ints]:
        is_first, is_second = events_of(log, *self.first), events_of(log, *self.second)
        events = np.flatnonzero(is_first | is_second)
        firsts, seconds = events[:-1], events[1:]
        fit = is_first[firsts] & is_second[seconds] & (log.case[firsts] == log.case[seconds])
        return firsts[fit], seconds[fit]

    def _words(self, how: str) -> str:
        limit = seconds_as_text(self.limit)
        return f"{either(self.second)} comes {how} than {limit} after {either(self.first)}"


def _waits(log: EventLog, firsts: Ints, seconds: Ints) -> Floats:
    return np.asarray(np.maximum(log.start[seconds] - log.time[firsts], 0) / 1e6)


@dataclass(frozen=True)
class TooFast(_OnWait):
    kind = "too_fast"

    def facts(self, log: EventLog) -> Facts:
        firsts, seconds = self._neighbours(log)
        waits = _waits(log, firsts, seconds)
        # Dates alone cannot show that a wait was shorter than a day.
        is_known = ~has_only_a_date(log, seconds) | (self.limit * 1e6 >= DAY)
        hit = (waits < self.limit) & is_known
        return _pairs(log, firsts[hit], seconds[hit])

    def words(self) -> str:
        return self._words("less")


@dataclass(frozen=True)
class TooSlow(_OnWait):
    kind = "too_slow"

    def facts(self, log: EventLog) -> Facts:
        firsts, seconds = self._neighbours(log)
        waits = _waits(log, firsts, seconds)
        # A first step with only a date may have come at the end of that day.
        doubt = has_only_a_date(log, firsts) * (DAY / 1e6)
        in_whole_days = has_only_a_date(log, seconds) & (self.limit * 1e6 >= DAY)
        hit = waits - np.where(in_whole_days, 0, doubt) > self.limit
        return _pairs(log, firsts[hit], seconds[hit])

    def words(self) -> str:
        return self._words("more")
