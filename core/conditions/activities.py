"""Conditions on which steps a case has."""

from dataclasses import dataclass

import numpy as np

from ..amounts import with_amounts_fixed
from ..arrays import Mask, run_starts
from ..formatting import listed, quoted
from ..log import EventLog
from .condition import Condition, cases_with, check_activities, events_of
from .values import Names


@dataclass(frozen=True)
class HasActivity(Condition):
    kind = "has_activity"
    activity: str

    def check(self, log: EventLog) -> None:
        log.activity_code(self.activity)

    def matches(self, log: EventLog) -> Mask:
        return cases_with(log, events_of(log, self.activity))

    def words(self) -> str:
        return f"has {quoted(self.activity)}"


@dataclass(frozen=True)
class LacksActivity(HasActivity):
    kind = "lacks_activity"

    def matches(self, log: EventLog) -> Mask:
        return ~super().matches(log)

    def words(self) -> str:
        return f"lacks {quoted(self.activity)}"


@dataclass(frozen=True)
class _OnActivities(Condition):
    activities: Names

    def check(self, log: EventLog) -> None:
        check_activities(log, self.activities)

    def _listed(self, joiner: str) -> str:
        return listed(map(quoted, self.activities), joiner, most=2)


@dataclass(frozen=True)
class StartsWith(_OnActivities):
    kind = "starts_with"

    def matches(self, log: EventLog) -> Mask:
        return events_of(log, *self.activities)[log.bounds[:-1]]

    def words(self) -> str:
        return f"starts with {self._listed('or')}"


@dataclass(frozen=True)
class EndsWith(_OnActivities):
    kind = "ends_with"

    def matches(self, log: EventLog) -> Mask:
        return events_of(log, *self.activities)[log.bounds[1:] - 1]

    def words(self) -> str:
        return f"ends with {self._listed('or')}"


@dataclass(frozen=True)
class KeepActivities(_OnActivities):
    """The one filter that cuts steps out of cases. With `exclude`, it cuts out those named."""

    kind = "keep_activities"

    def apply(self, log: EventLog, cases: Mask) -> EventLog:
        return with_amounts_fixed(log).keep_events(self._kept(log))

    def cases(self, log: EventLog) -> Mask:
        return self.matches(log)

    def matches(self, log: EventLog) -> Mask:
        return cases_with(log, self._kept(log))

    def __str__(self) -> str:
        return f"{'Without' if self.exclude else 'Only'} {self.words()}"

    def words(self) -> str:
        return f"the steps {self._listed('and')}"

    def _kept(self, log: EventLog) -> Mask:
        return events_of(log, *self.activities) ^ self.exclude


@dataclass(frozen=True)
class Rework(Condition):
    """A step, or any step, occurs at least `times` times in the case."""

    kind = "rework"
    activity: str | None = None
    times: int = 2

    def check(self, log: EventLog) -> None:
        if self.activity is not None:
            log.activity_code(self.activity)

    def matches(self, log: EventLog) -> Mask:
        if self.activity is not None:
            cases = log.case[events_of(log, self.activity)]
            return np.asarray(np.bincount(cases, minlength=log.n_cases) >= self.times)
        pairs = np.sort(log.case.astype(np.int64) * len(log.activities) + log.activity)
        firsts = np.flatnonzero(run_starts(pairs))
        # Sorting moved no event out of its case, so a position still tells the case.
        often = np.zeros(log.n_events, dtype=bool)
        often[firsts] = np.diff(firsts, append=log.n_events) >= self.times
        return cases_with(log, often)

    def words(self) -> str:
        step = "any one step" if self.activity is None else quoted(self.activity)
        return f"has {step} {self.times:,} or more times"
