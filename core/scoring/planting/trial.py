"""Planting schemes in copies of a log, and ranking each copy afresh."""

import math
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from ...conditions.condition import Condition
from ...conditions.filtering import Filters
from ...errors import InputError
from ...formatting import counted
from ...log import EventLog
from ...memo import per_log
from ...progress import Progress, unwatched
from ..fitted_part import as_filters
from ..methods import DEFAULT_METHOD, method_named
from ..ranking import DEFAULT_SEED, Ranking, rank_cases
from .plant import Plant, planted_copy
from .results import Planting
from .schemes import SCHEMES, choose_plants

FEWEST_CASES = 100
DEFAULT_TOP_SHARE = 0.05

_WANTED = 50  # cases a scheme
_MOST_AT_ONCE = 100
_SHARE_AT_ONCE = 0.002  # of the cases get each scheme in one copy, so that none becomes a habit
_MOST_ROUNDS = 12
_EVENTS_TO_FIT = 1_000_000  # in all rounds together, unless one alone has more
_SCHEMA = {
    **dict.fromkeys(("scheme", "case_id", "change"), pl.String),
    **dict.fromkeys(("rank_before", "rank"), pl.Int64),
    "named": pl.Boolean,
    "first_reason": pl.String,
}


def plant_schemes(
    log: EventLog,
    *,
    method: str = DEFAULT_METHOD,
    top: int | None = None,
    seed: int = DEFAULT_SEED,
    fit_on: Condition | Iterable[Condition] = (),
    progress: Progress = unwatched,
) -> Planting:
    """What `method` would catch in this log, for someone who reviews `top` cases or else 5%.

    `fit_on` is as for `rank_cases`. The log itself is not changed.
    The same log and seed give the same result.
    """
    method_named(method)
    if log.n_cases < FEWEST_CASES:
        raise InputError(
            f"With {counted(log.n_cases, 'case')}, nothing can be called rare, so no scheme can be "
            f"planted. Use a log of {FEWEST_CASES} cases or more."
        )
    if top is not None and top < 1:
        raise InputError(f"The top of the list cannot be {top} cases. Give 1 or more.")
    top = min(top or math.ceil(DEFAULT_TOP_SHARE * log.n_cases), log.n_cases)
    planting = _planted(log, method, seed, as_filters(fit_on), progress=progress)
    plants = planting.plants.with_columns(caught=pl.col("rank") <= top)
    return replace(planting, top=top, plants=plants)


@per_log
def _planted(
    log: EventLog, method: str, seed: int, fit_on: Filters, *, progress: Progress
) -> Planting:
    """All that does not depend on where the list is cut."""
    at_once = min(max(int(_SHARE_AT_ONCE * log.n_cases), 1), _MOST_AT_ONCE)
    most_rounds = min(max(_EVENTS_TO_FIT // log.n_events, 1), _MOST_ROUNDS)
    # Half of a small log's cases stay free, so that the last scheme finds some too.
    each = min(max(_WANTED, at_once), at_once * most_rounds, log.n_cases // (2 * len(SCHEMES)))
    copies = math.ceil(each / at_once)
    parts = copies + 2

    def part(done: int, doing: str) -> Progress:
        progress(done / parts, doing)
        return lambda share, _: progress((done + share) / parts, doing)

    rank = partial(rank_cases, method=method, seed=seed, fit_on=fit_on)
    before = rank(log, progress=part(0, "Ranking the log as it is"))
    part(1, "Choosing what to plant")
    plants, refusals = choose_plants(log, each=each, copies=copies, seed=seed)
    rounds = min(copies, max(map(len, plants.values()), default=0))
    rows, most_at_once = [], 0
    for turn in range(rounds):
        batch = [(name, plant) for name, found in plants.items() for plant in found[turn::rounds]]
        copy = planted_copy(log, [plant for _, plant in batch])
        watched = part(2 + turn, f"Ranking copy {turn + 1} of {rounds}")
        rows += _outcomes(batch, before, rank(copy, progress=watched))
        most_at_once = max(most_at_once, len(batch))
        copy.memo.clear()  # it holds the ranking, which holds the copy
    rows.sort(key=lambda row: (list(SCHEMES).index(row["scheme"]), row["rank"]))
    return Planting(
        method=method,
        seed=seed,
        n_cases=log.n_cases,
        top=log.n_cases,
        rounds=rounds,
        most_at_once=most_at_once,
        plants=pl.DataFrame(rows, schema=_SCHEMA),
        not_planted=refusals,
    )


def _outcomes(
    batch: list[tuple[str, Plant]], before: Ranking, after: Ranking
) -> list[dict[str, Any]]:
    cases = [plant.case for _, plant in batch]
    partners = [plant.partner for _, plant in batch if plant.partner is not None]
    # Planted cases must not push each other off the list: each is ranked as if it were alone.
    changed = np.sort(after.ranks[cases + partners])
    reasons = after.scored.reasons(np.array(sorted(cases))).unique("case", keep="first")
    first_reasons = {reason["case"]: reason for reason in reasons.iter_rows(named=True)}
    return [
        {
            "scheme": scheme,
            "case_id": after.log.case_ids[plant.case],
            "change": plant.story,
            "rank_before": int(before.ranks[plant.case]),
            "rank": int(
                after.ranks[plant.case] - np.searchsorted(changed, after.ranks[plant.case])
            ),
            "named": _names(first_reasons[plant.case], plant, after.log),
            "first_reason": first_reasons[plant.case]["sentence"],
        }
        for scheme, plant in batch
    ]


def _names(reason: dict[str, Any], plant: Plant, copy: EventLog) -> bool:
    """Whether the reason points to a planted step or, where that cannot be, says what changed."""
    if reason["events"] and plant.steps:
        return any(event - copy.bounds[plant.case] in plant.steps for event in reason["events"])
    return plant.mention in reason["sentence"]
