"""Who does which step, and who passes cases to whom. Only people count: see `EventLog.person`."""

import numpy as np
import polars as pl

from ..arrays import Ints
from ..errors import not_found
from ..formatting import counted, listed, percent, quoted
from ..log import NOBODY, EventLog
from ..memo import per_log
from .dfg import activity_names


def has_people(log: EventLog) -> bool:
    return bool((log.person != NOBODY).any())


def performer_names(log: EventLog, codes: Ints) -> pl.Series:
    """Null for NOBODY."""
    return pl.Series(log.resources, dtype=pl.String).gather(pl.Series(codes).replace(NOBODY, None))


@per_log
def handover_table(log: EventLog) -> pl.DataFrame:
    """`source`, `target`, `count`, `direct`, `cases` and `median_wait`, most frequent first.

    A case is handed over when the next step by a person is by another one. `direct` counts the
    handovers with no step between, by a system account or by nobody.
    """
    before, after = _handovers(log)
    wait = np.maximum(log.start[after] - log.time[before], 0) / 1e6
    rows = pl.DataFrame(
        {
            "pair": (log.person[before].astype(np.int64) << 32) | log.person[after],
            "direct": after - before == 1,
            "case": log.case[after],
            "wait": pl.Series(wait, nan_to_null=True),
        }
    )
    table = rows.group_by("pair").agg(
        count=pl.len().cast(pl.Int64),
        direct=pl.col("direct").sum().cast(pl.Int64),
        cases=pl.col("case").n_unique().cast(pl.Int64),
        median_wait=pl.col("wait").median(),
    )
    table = table.sort("count", "pair", descending=[True, False])
    source, target = np.divmod(table["pair"].to_numpy(), 1 << 32)
    return table.select(
        performer_names(log, source).alias("source"),
        performer_names(log, target).alias("target"),
        pl.exclude("pair"),
    )


def cases_handed_over(log: EventLog, source: str, target: str) -> Ints:
    before, after = _handovers(log)
    gives = log.person[before] == _code(log, source)
    return np.unique(log.case[after[gives & (log.person[after] == _code(log, target))]])


@per_log
def performer_table(log: EventLog) -> pl.DataFrame:
    """`performer`, `activity`, `steps`, `cases`, `share_of_performer` and `share_of_activity`.

    The busiest person comes first. A share of an activity is of all its steps, by people or not.
    """
    rows = log.events.select("activity", "case", person=log.person)
    steps = pl.col("steps")
    table = (
        rows.filter(pl.col("person") != NOBODY)
        .group_by("person", "activity")
        .agg(steps=pl.len().cast(pl.Int64), cases=pl.col("case").n_unique().cast(pl.Int64))
        .with_columns(total=steps.sum().over("person"))
        .sort(-pl.col("total"), "person", -steps, "activity")
    )
    activity = table["activity"].to_numpy()
    return table.select(
        performer_names(log, table["person"].to_numpy()).alias("performer"),
        activity_names(log, activity).alias("activity"),
        "steps",
        "cases",
        share_of_performer=steps / pl.col("total"),
        share_of_activity=steps / pl.Series(np.bincount(log.activity)[activity]),
    )


def cases_done_by(log: EventLog, performer: str, activity: str | None = None) -> Ints:
    done = log.person == _code(log, performer)
    if activity is not None:
        done &= log.activity == log.activity_code(activity)
    return np.unique(log.case[done])


@per_log
def people_by_steps(log: EventLog) -> pl.DataFrame:
    """`performer` and `steps`, the busiest first."""
    steps = np.bincount(log.person[log.person != NOBODY], minlength=len(log.resources))
    order = np.argsort(-steps, kind="stable")[: np.count_nonzero(steps)]
    return pl.DataFrame({"performer": performer_names(log, order), "steps": steps[order]})


@per_log
def not_people(log: EventLog) -> str:
    """The steps that no person did, in words; empty where there are none."""
    by_system = (log.person == NOBODY) & (log.resource != NOBODY)
    counts = np.bincount(log.resource[by_system])
    busiest = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    accounts = listed((quoted(log.resources[code]) for code in busiest.tolist()), most=2)
    kinds = {
        f"by system accounts ({accounts})": int(counts.sum()),
        "without a performer": int(np.count_nonzero(log.resource == NOBODY)),
    }
    parts = [
        f"{counted(steps, 'step')} ({percent(steps / log.n_events)}) {kind}"
        for kind, steps in kinds.items()
        if steps
    ]
    return f"Not counted as people: {listed(parts)}." if parts else ""


@per_log
def _handovers(log: EventLog) -> tuple[Ints, Ints]:
    """The events before and after each handover."""
    events = np.flatnonzero(log.person != NOBODY)
    case, person = log.case[events], log.person[events]
    changes = (case[1:] == case[:-1]) & (person[1:] != person[:-1])
    return events[:-1][changes], events[1:][changes]


def _code(log: EventLog, name: str) -> int:
    if name not in log.resources:
        raise not_found("performer", name, people_by_steps(log)["performer"].head(1000))
    return log.resources.index(name)
