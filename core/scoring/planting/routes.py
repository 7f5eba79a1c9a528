"""Schemes that change a case's route."""

import numpy as np
import polars as pl
from numpy.random import Generator

from ...arrays import Floats, Ints
from ...features.columns import columns_left_out
from .habits import ENOUGH, MINUTE, RARE, Counts, Habits, one_of
from .plant import CannotPlantError, Plant, Planter

_SOON = 10 * MINUTE


def skipped_step(habits: Habits) -> Planter:
    _need_steps(habits, 3)

    def plant(case: int, random: Generator) -> Plant | None:
        events = habits.events(case)
        # Without its first or last step, a case would only look cut off or unfinished.
        fits = (habits.occurs_once(events) & habits.is_spare[events])[1:-1]
        fits &= habits.follows(events[:-2], events[1:-1]) >= ENOUGH
        if (at := one_of(fits & habits.seldom_follows(events[:-2], events[2:]), random)) is None:
            return None
        name = habits.name(events[at + 1])
        rows = np.delete(events, at + 1)
        activity = habits.activity[events[at + 1]]
        return Plant(
            case=case, story=f"Removed {name}.", rows=rows, activity=activity, mention=name
        )

    return plant


def extra_step(habits: Habits) -> Planter:
    _need_steps(habits, 2)
    log = habits.log
    # These describe a step, so the new one brings its own. The rest describe its case.
    of_steps = [
        column.name
        for column in log.attributes
        if column.name not in (*columns_left_out(log), log.roles.currency)
        and not (column.eq_missing(column.shift()) | pl.Series(log.is_first)).all()
    ]

    def plant(case: int, random: Generator) -> Plant | None:
        events, model = habits.events(case), int(random.integers(log.n_events))
        if habits.activity[model] in habits.activity[events]:
            return None
        delays, new = _delays(habits, events)[:-1], np.full(len(events) - 1, model)
        fits = habits.seldom_follows(events[:-1], new) & habits.seldom_follows(new, events[1:])
        fits &= habits.in_working_hours[events[:-1]] & (delays != 0)
        if (at := one_of(fits, random)) is None:
            return None
        step = at + 1
        changes = _done_after(habits, events[at], model, step, delays[at])
        changes |= {name: {step: log.events[name][model]} for name in ("activity", "resource")}
        if log.events["amount"][model] is None:
            changes["amount"] = {step: np.nan}
        return Plant(
            case=case,
            story=f"Added {habits.name(model)} after {habits.name(events[at])}.",
            rows=np.insert(events, step, events[at]),
            changes=changes,
            borrowed={name: {step: model} for name in (*of_steps, *habits.columns_of_performers)},
            activity=habits.activity[model],
            steps=(step,),
            mention=habits.name(model),
        )

    return plant


def repeated_step(habits: Habits) -> Planter:
    _need_steps(habits, 2)
    uses = Counts(habits.log.case.astype(np.int64) * habits.size + habits.activity)
    having = np.bincount(uses.keys % habits.size)
    repeating = np.bincount(uses.keys % habits.size, uses.counts > 1)
    is_done_once = (having >= ENOUGH) & (repeating <= RARE * having)

    def plant(case: int, random: Generator) -> Plant | None:
        events = habits.events(case)
        fits = is_done_once[habits.activity[events]] & habits.occurs_once(events)
        if (at := one_of(fits, random)) is None:
            return None
        event = int(events[at])
        return Plant(
            case=case,
            story=f"Did {habits.name(event)} twice.",
            rows=np.insert(events, at, event),
            changes=_done_after(habits, event, event, at + 1, _delays(habits, events)[at]),
            activity=habits.activity[event],
            steps=(at, at + 1),
            mention=habits.name(event),
        )

    return plant


def swapped_steps(habits: Habits) -> Planter:
    _need_steps(habits, 2)
    log = habits.log

    def plant(case: int, random: Generator) -> Plant | None:
        events = habits.events(case)
        first, second = events[:-1], events[1:]
        usual = habits.follows(first, second)
        fits = (usual >= ENOUGH) & (habits.follows(second, first) <= RARE * usual)
        fits &= ~(habits.is_tied[first] | habits.is_tied[second])
        # Trading times with a program's step would put a person's at an odd hour.
        fits &= habits.in_working_hours[first] & habits.in_working_hours[second]
        if (at := one_of(fits, random)) is None:
            return None
        rows = events.copy()
        rows[[at, at + 1]] = second[at], first[at]
        clocks = log.events[int(first[at]) : int(second[at]) + 1]
        return Plant(
            case=case,
            story=f"Did {habits.name(second[at])} before {habits.name(first[at])}.",
            rows=rows,
            changes={
                name: dict(enumerate(clocks[name].to_physical().cast(float).to_numpy(), start=at))
                for name in ("time", "time_offset", "start", "start_offset")
            },
            activity=habits.activity[second[at]],
            steps=(at, at + 1),
            mention=habits.name(second[at]),
        )

    return plant


def _need_steps(habits: Habits, fewest: int) -> None:
    if habits.log.case_lengths.max() < fewest:
        raise CannotPlantError(f"No case has {fewest} steps or more.")


def _delays(habits: Habits, events: Ints) -> Floats:
    """How soon after each event a new step can come, ahead of the next. NaN without times."""
    room = np.clip(habits.room_after(events) / 2, 0, max(_SOON, habits.tick))
    return np.floor(room / habits.tick) * habits.tick


def _done_after(
    habits: Habits, event: int, model: int, step: int, delay: float
) -> dict[str, dict[int, float]]:
    """The times of a step that ends `delay` after `event`, and lasts like `model` if it can."""
    end = habits.log.time[event] + delay
    return {
        "time": {step: end},
        "start": {step: end - np.minimum(habits.log.work[model] * 1e6, delay)},
    }
