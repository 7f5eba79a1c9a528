"""The schemes that can be planted, and the choice of cases for them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...log import EventLog
from . import people, routes, times, values
from .habits import RARE, Habits
from .plant import CannotPlantError, Plant, Planter

_MOST_TRIES = 3000  # cases a scheme


@dataclass(frozen=True)
class Scheme:
    title: str
    prepare: Callable[[Habits], Planter]
    if_common: str  # why no case could carry it


SCHEMES = {
    "skipped": Scheme(
        "Skipped step", routes.skipped_step, "No step was found that cases seldom skip."
    ),
    "extra": Scheme(
        "Extra step", routes.extra_step, "No step was found that a case lacks and seldom has there."
    ),
    "repeated": Scheme(
        "Repeated step", routes.repeated_step, "No step was found that cases seldom repeat."
    ),
    "swapped": Scheme(
        "Steps out of order",
        routes.swapped_steps,
        "No two steps were found that have different times and nearly always one order.",
    ),
    "performer": Scheme(
        "Wrong performer",
        people.wrong_performer,
        "No step was found that has its regular people and that others never do.",
    ),
    "same-person": Scheme(
        "One person on two steps",
        people.same_person,
        "No two steps were found that are nearly always done by two people.",
    ),
    "night": Scheme(
        "Night work",
        times.night_work,
        "No step was found that is seldom done at night and has a night to move to.",
    ),
    "rushed": Scheme(
        "Rushed step", times.rushed_step, "No step was found that seldom follows quickly."
    ),
    "amount": Scheme(
        "Inflated amount",
        values.inflated_amount,
        "No amount was found that would be rare at up to ten times its size.",
    ),
    "shared": Scheme(
        "Shared identifier",
        values.shared_identifier,
        "No identifier is nearly always a case's own: sharing is common here.",
    ),
}


def choose_plants(
    log: EventLog, *, each: int, copies: int = 1, seed: int
) -> tuple[dict[str, list[Plant]], dict[str, str]]:
    """Up to `each` plants of every scheme, no two in one case; and why a scheme has none.

    Dealt out in turn to `copies` logs, a scheme's plants leave each activity's habits as they are.
    """
    habits, taken = Habits(log), set[int | None]()
    plants, refusals = {}, {}
    for number, (name, scheme) in enumerate(SCHEMES.items()):
        random = np.random.default_rng([seed, number])
        try:
            planter = scheme.prepare(habits)
        except CannotPlantError as error:
            refusals[name] = str(error)
            continue
        found: list[Plant] = []
        room = copies * np.maximum(habits.totals * RARE / 2, 1).astype(int)
        # A try picks its step or person by chance, so a small log is gone through again.
        for case in np.resize(random.permutation(log.n_cases), _MOST_TRIES).tolist():
            plant = None if case in taken else planter(case, random)
            if plant is None or plant.partner in taken:
                continue
            if plant.activity is not None:
                if not room[plant.activity]:
                    continue
                room[plant.activity] -= 1
            found.append(plant)
            taken |= {case} if plant.partner is None else {case, plant.partner}
            if len(found) == each:
                break
        if found:
            plants[name] = sorted(found, key=lambda plant: plant.activity or 0)
        else:
            refusals[name] = scheme.if_common
    return plants, refusals
