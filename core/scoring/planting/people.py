"""Schemes that change who performed a step."""

from functools import cache

import numpy as np
from numpy.random import Generator

from ...arrays import Ints
from ...formatting import quoted
from ...log import NOBODY
from .habits import ENOUGH, RARE, Counts, Habits, one_of
from .plant import CannotPlantError, Plant, Planter

_EXPECTED = 3  # times that someone would have done a step, had work been dealt out at random
_REACH = 3  # steps by people between the one who prepares and the one who approves


def wrong_performer(habits: Habits) -> Planter:
    log, manual = habits.log, _by_people(habits)
    person = log.person.astype(np.int64)
    done = Counts(person[manual] * habits.size + habits.activity[manual])
    workload = np.bincount(person[manual])
    totals = np.bincount(habits.activity[manual], minlength=habits.size)
    # Where people often do a step just once, a new face on it is common.
    one_offs = np.bincount(done.keys % habits.size, done.counts == 1, habits.size)
    has_regulars = (totals >= ENOUGH) & (one_offs <= RARE * totals)

    def plant(case: int, random: Generator) -> Plant | None:
        events, model = habits.events(case), int(random.choice(manual))
        outsider = person[model]
        activity = habits.activity[events]
        fits = has_regulars[activity] & (person[events] != NOBODY) & habits.is_spare[events]
        fits &= done.of(outsider * habits.size + activity) == 0
        fits &= workload[outsider] * totals[activity] >= _EXPECTED * len(manual)
        if outsider in person[events] or (at := one_of(fits, random)) is None:
            return None
        who = quoted(log.resources[outsider])
        return Plant(
            case=case,
            story=f"Gave {habits.name(events[at])} to {who}, who never does it.",
            rows=events,
            changes={"resource": {at: outsider}},
            borrowed={name: {at: model} for name in habits.columns_of_performers},
            activity=activity[at],
            steps=(at,),
            mention=who,
        )

    return plant


def same_person(habits: Habits) -> Planter:
    log = habits.log
    _by_people(habits)

    @cache
    def doers(activity: int) -> tuple[Ints, Ints]:
        """The cases in which a person does it, and each of them joined with that person."""
        events = habits.events_of(activity)
        events = events[log.person[events] != NOBODY]
        cases = log.case[events].astype(np.int64)
        return np.unique(cases), np.unique(cases * len(log.resources) + log.person[events])

    @cache
    def are_kept_apart(first: int, second: int) -> bool:
        both, by_one = (
            np.intersect1d(*sides, assume_unique=True)
            for sides in zip(doers(first), doers(second), strict=True)
        )
        return len(both) >= ENOUGH and len(by_one) <= RARE * len(both)

    def plant(case: int, random: Generator) -> Plant | None:
        events = habits.events(case)
        steps = np.flatnonzero(log.person[events] != NOBODY)
        if len(steps) < 2:
            return None
        later = int(random.integers(1, len(steps)))
        earlier = int(random.integers(max(later - _REACH, 0), later))
        first, second = events[steps[[earlier, later]]].tolist()
        if log.person[first] == log.person[second] or not habits.is_spare[second]:
            return None
        if not are_kept_apart(*habits.activity[[first, second]].tolist()):
            return None
        who, step = quoted(log.resources[log.person[first]]), int(steps[later])
        return Plant(
            case=case,
            story=f"Let {who} do both {habits.name(first)} and {habits.name(second)}.",
            rows=events,
            changes={"resource": {step: log.person[first]}},
            borrowed={name: {step: first} for name in habits.columns_of_performers},
            activity=habits.activity[second],
            steps=(step,),
            mention=who,
        )

    return plant


def _by_people(habits: Habits) -> Ints:
    person = habits.log.person
    events = np.flatnonzero(person != NOBODY)
    if not len(events) or (person[events] == person[events[0]]).all():
        raise CannotPlantError("The log names fewer than two people.")
    return events
