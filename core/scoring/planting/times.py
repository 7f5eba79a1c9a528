"""Schemes that change when a step was done, and leave the order as it is."""

from functools import cache

import numpy as np
from numpy.random import Generator

from ...arrays import Floats
from ...features.feature import NIGHT_HOURS
from ...formatting import duration
from ...periods import DAY, HOUR
from .habits import ENOUGH, MINUTE, RARE, SECOND, Habits, one_of
from .plant import CannotPlantError, Plant, Planter

_SMALL_HOURS = (1 * HOUR, 5 * HOUR)
_RUSHED = (2 * SECOND, 5 * MINUTE)  # the least and the most that a rushed wait is
_RUSHED_SHARE = 0.01  # of the typical wait
_CLEARLY = 10  # times shorter than it was


def night_work(habits: Habits) -> Planter:
    log = habits.log
    if not log.has_times or habits.tick == DAY:
        raise CannotPlantError("The log has no times of day.")
    if not habits.is_manual.any():
        raise CannotPlantError("No step with a time is done by a person.")
    at_night = (habits.hour >= NIGHT_HOURS[0]) | (habits.hour < NIGHT_HOURS[1])
    activity = habits.activity[habits.is_manual]
    totals = np.bincount(activity, minlength=habits.size)
    nights = np.bincount(activity, at_night[habits.is_manual], habits.size)
    is_day_work = (totals >= ENOUGH) & (nights <= RARE * totals)

    def plant(case: int, random: Generator) -> Plant | None:
        events, room = habits.events(case), habits.room_after(habits.events(case))
        clock = int(random.integers(*_SMALL_HOURS)) // habits.tick * habits.tick
        back = (log.local_time[events] - clock) % DAY // habits.tick * habits.tick
        can_go_back, can_go_on = back < np.roll(room, 1), DAY - back < room
        fits = habits.is_manual[events] & is_day_work[habits.activity[events]] & ~at_night[events]
        if (at := one_of(fits & (can_go_back | can_go_on), random)) is None:
            return None
        event = int(events[at])
        when = f"{clock // HOUR:02}:{clock % HOUR // MINUTE:02}"
        return Plant(
            case=case,
            story=f"Moved {habits.name(event)} to {when} at night.",
            rows=events,
            changes=habits.moved(event, at, DAY * bool(can_go_on[at]) - back[at]),
            activity=habits.activity[event],
            steps=(at,),
            mention="at night",
        )

    return plant


def rushed_step(habits: Habits) -> Planter:
    log = habits.log
    if np.isnan(log.wait).all():
        raise CannotPlantError("The log has no waits between steps.")

    @cache
    def rushed_wait(before: int, activity: int) -> float:
        """In microseconds. NaN where so short a wait is common."""
        events = habits.events_of(activity)
        waits: Floats = log.wait[events[habits.activity[events - 1] == before]] * SECOND
        waits = waits[~np.isnan(waits)]
        if len(waits) < ENOUGH:
            return np.nan
        short = float(np.clip(np.median(waits) * _RUSHED_SHARE, *_RUSHED))
        # Where there are only dates, to rush is to act on the same day.
        short = 0 if habits.tick == DAY else np.ceil(short / habits.tick) * habits.tick
        return float(short) if (waits <= short).mean() <= RARE else np.nan

    def plant(case: int, random: Generator) -> Plant | None:
        events = habits.events(case)
        fits = habits.in_working_hours[events[:-1]] & (log.wait[events[1:]] > 0)
        if (at := one_of(fits, random)) is None:
            return None
        event = int(events[at + 1])
        wait = log.start[event] - log.time[event - 1]
        short = rushed_wait(*habits.activity[event - 1 : event + 1].tolist())
        if not short * _CLEARLY <= wait:
            return None
        return Plant(
            case=case,
            story=f"Cut the wait before {habits.name(event)} from {duration(wait / SECOND)} to "
            f"{duration(short / SECOND)}.",
            rows=events,
            changes=habits.moved(event, at + 1, short - wait),
            activity=habits.activity[event],
            steps=(at + 1,),
            mention=f"wait before {habits.name(event)}",
        )

    return plant
