"""What is common in a log, counted without any scorer, so that nothing common is planted."""

from functools import cached_property

import numpy as np

from ...arrays import Floats, Ints, Mask, stable_order
from ...formatting import quoted
from ...log import NOBODY, EventLog
from ...periods import DAY, HOUR

RARE = 0.01  # a change is planted only if the log does the same this seldom at most
ENOUGH = 20  # observations, to call anything a habit
MINUTE, SECOND = HOUR // 60, HOUR // 3600


class Counts:
    """How often each of some whole numbers occurs."""

    def __init__(self, keys: Ints) -> None:
        self.keys, self.counts = np.unique(keys, return_counts=True)

    def of(self, keys: Ints) -> Ints:
        if not len(self.keys):
            return np.zeros_like(keys)
        at = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        return np.where(self.keys[at] == keys, self.counts[at], 0)


class Habits:
    def __init__(self, log: EventLog) -> None:
        self.log, self.size = log, len(log.activities)
        self.activity = log.activity.astype(np.int64)
        self.totals = np.bincount(self.activity)

    def events(self, case: int) -> Ints:
        return np.arange(self.log.bounds[case], self.log.bounds[case + 1])

    def events_of(self, activity: int) -> Ints:
        return self._by_activity[activity]

    def name(self, event: int) -> str:
        return quoted(self.log.activities[self.activity[event]])

    def follows(self, first: Ints, second: Ints) -> Ints:
        """How often the activity of each `second` event comes right after that of `first`."""
        return self._paths.of(self.activity[first] * self.size + self.activity[second])

    def seldom_follows(self, first: Ints, second: Ints) -> Mask:
        totals = self.totals[self.activity[first]]
        return (totals >= ENOUGH) & (self.follows(first, second) <= RARE * totals)

    def occurs_once(self, events: Ints) -> Mask:
        """For the events of one case, whether it has no other of that activity."""
        return np.asarray(Counts(self.activity[events]).of(self.activity[events]) == 1)

    @cached_property
    def is_spare(self) -> Mask:
        """False for one event of each activity and performer, which a log must not lose."""
        spare = np.ones(self.log.n_events, dtype=bool)
        for codes in (self.activity, self.log.resource):
            spare[np.unique(codes, return_index=True)[1]] = False
        return spare

    @cached_property
    def is_tied(self) -> Mask:
        """Whether an event shares its time with a neighbour, so that its place proves nothing."""
        tied = (self.log.time == np.roll(self.log.time, 1)) & ~self.log.is_first
        return np.asarray(tied | np.roll(tied, -1))

    @cached_property
    def tick(self) -> int:
        """The finest unit that the log's clock shows, down to a second, in microseconds."""
        clock = self.log.local_time[~np.isnan(self.log.local_time)].astype(np.int64)
        return next((unit for unit in (DAY, HOUR, MINUTE) if not (clock % unit).any()), SECOND)

    @cached_property
    def hour(self) -> Ints:
        return (np.nan_to_num(self.log.local_time).astype(np.int64) // HOUR % 24).astype(np.int8)

    @cached_property
    def is_manual(self) -> Mask:
        """Timed steps by people, or by anyone where the log names no performers."""
        by_person = self.log.person != NOBODY if self.log.resources else True
        return np.asarray(~np.isnan(self.log.time) & by_person)

    @cached_property
    def in_working_hours(self) -> Mask:
        """Steps right after which someone could act without also working at an odd hour."""
        hours = np.bincount(self.hour[self.is_manual], minlength=24)
        return np.asarray((hours >= RARE * hours.sum())[self.hour] | np.isnan(self.log.time))

    @cached_property
    def columns_of_performers(self) -> list[str]:
        """Attributes with one value a performer, such as a team, which must change with them."""
        resource = self.log.resource
        named = np.flatnonzero(resource != NOBODY)
        one_event = np.zeros(len(self.log.resources), dtype=np.int64)
        one_event[resource[named]] = named
        return [
            column.name
            for column in self.log.attributes
            if len(named) and column.gather(named).equals(column.gather(one_event[resource[named]]))
        ]

    def room_after(self, events: Ints) -> Floats:
        """Microseconds until the next step of these, one case's events; endless for the last."""
        return np.append(self.log.start[events[1:]] - self.log.time[events[:-1]], np.inf)

    def moved(self, event: int, step: int, by: float) -> dict[str, dict[int, float]]:
        """The changes that move an event's end, and its start if it has one."""
        changes = {"time": {step: self.log.time[event] + by}}
        if self.log.events["start"][event] is not None:
            changes["start"] = {step: self.log.start[event] + by}
        return changes

    @cached_property
    def _paths(self) -> Counts:
        paths = self.activity[:-1] * self.size + self.activity[1:]
        return Counts(paths[~self.log.is_first[1:]])

    @cached_property
    def _by_activity(self) -> list[Ints]:
        return np.split(stable_order(self.activity), np.cumsum(self.totals)[:-1])


def one_of(marks: Mask, random: np.random.Generator) -> int | None:
    found = np.flatnonzero(marks)
    return int(random.choice(found)) if len(found) else None
