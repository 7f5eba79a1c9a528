"""Measures the derived features that need nothing but the case itself."""

from collections.abc import Iterator
from functools import cached_property
from threading import Lock

import numpy as np

from ..arrays import Floats, Ints, run_starts, stable_order
from ..log import EventLog
from ..periods import HOUR, weekday_of
from .derived import STATISTICS, Derived
from .feature import Feature
from .measures import Column, Measures
from .wait_statistics import case_statistics

MOST_TIMED_ACTIVITIES = 60
MOST_PAIRS = 100


def statistic_features() -> list[Derived]:
    return [
        Derived(measure=series, subject=name)
        for series in ("waits", "elapsed")
        for name in STATISTICS
    ]


def timing_and_order_features(log: EventLog) -> Iterator[Derived]:
    size, inner = len(log.activities), np.flatnonzero(~log.is_first)
    pairs = log.activity[inner - 1].astype(np.int64) * size + log.activity[inner]
    pairs, counts = np.unique(pairs, return_counts=True)
    for pair in pairs[np.argsort(-counts, kind="stable")[:MOST_PAIRS]].tolist():
        first, then = (log.activities[code] for code in divmod(pair, size))
        yield Derived(measure="follows", subject=first, then=then)
    if log.has_times:
        yield from (Derived(measure="hour"), Derived(measure="weekday"), *statistic_features())
        for name in Measures(log).activities.commonest(MOST_TIMED_ACTIVITIES):
            for measure in ("reached", "wait_before", "wait_after"):
                yield Derived(measure=measure, subject=name)


class CaseMeasures:
    """Measures plain and derived features on one log, each once."""

    def __init__(self, log: EventLog) -> None:
        self.log = log
        self._lock = Lock()  # the folds ask side by side
        self._plain = Measures(log)
        self._columns: dict[Feature, Column] = {}
        self._statistics: dict[str, dict[str, Floats]] = {}

    def of(self, feature: Feature) -> Column:
        with self._lock:
            if feature in self._columns:
                return self._columns[feature]
            column = (
                self._derived(feature) if isinstance(feature, Derived) else self._plain.of(feature)
            )
            return self._columns.setdefault(feature, column)

    def _derived(self, feature: Derived) -> Column:
        log, measure = self.log, feature.measure
        if measure in ("waits", "elapsed"):
            if measure not in self._statistics:
                later = np.where(log.is_first, np.nan, self._elapsed)
                seconds = log.wait if measure == "waits" else later
                self._statistics[measure] = case_statistics(log.case, seconds, log.n_cases)
            return self._statistics[measure][feature.subject]
        if measure in ("hour", "weekday"):
            hours = log.local_time[log.bounds[:-1]] // HOUR
            return hours % 24 if measure == "hour" else weekday_of(hours // 24) + 1
        events = self._events_of(feature.subject)
        if measure == "follows":
            then = self._codes.get(feature.then, -2)
            counts = np.bincount(
                log.case[events[self._next_activity[events] == then]], minlength=log.n_cases
            )
            return counts.astype(np.min_scalar_type(int(counts.max())))
        firsts = events[run_starts(log.case[events])]
        values = np.full(log.n_cases, np.nan, dtype=np.float32)
        if measure == "wait_after":  # past a case's end stands a first step, which has no wait
            values[log.case[firsts]] = log.wait[(firsts + 1) % log.n_events]
        else:
            values[log.case[firsts]] = (self._elapsed if measure == "reached" else log.wait)[firsts]
        return values

    def _events_of(self, activity: str) -> Ints:
        order, bounds = self._by_activity
        code = self._codes.get(activity)
        return order[:0] if code is None else order[bounds[code] : bounds[code + 1]]

    @cached_property
    def _codes(self) -> dict[str, int]:
        return {name: code for code, name in enumerate(self.log.activities)}

    @cached_property
    def _by_activity(self) -> tuple[Ints, Ints]:
        activity = self.log.activity
        return stable_order(activity), np.append(0, np.cumsum(np.bincount(activity)))

    @cached_property
    def _next_activity(self) -> Ints:
        return np.roll(np.where(self.log.is_first, -1, self.log.activity), -1)

    @cached_property
    def _elapsed(self) -> Floats:
        return (self.log.time - self.log.case_starts[self.log.case]) / 1e6
