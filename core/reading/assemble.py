"""Parsed rows in file order become a sorted, coded log."""

import numpy as np
import polars as pl

from ..arrays import Ints, run_starts, stable_order
from ..log import EVENT_SCHEMA, NOBODY, EventLog
from ..roles import Roles


def assemble(rows: pl.DataFrame, attributes: pl.DataFrame, roles: Roles) -> EventLog:
    """`rows` has columns of `EVENT_SCHEMA`, with names in place of codes.

    Only `case` and `activity` are required.
    """
    defaults = {
        "resource": pl.lit(None, pl.String),
        "unfinished": pl.lit(False),
        "source_file": pl.lit(0),
        "source_row": pl.int_range(1, pl.len() + 1),
    }
    rows = rows.with_columns(
        defaults.get(name, pl.lit(None)).cast(pl.String if name == "resource" else kind).alias(name)
        for name, kind in EVENT_SCHEMA.items()
        if name not in rows.columns
    )
    # Shorter ids first puts 2 before 10. The order owes nothing to the order of the rows.
    ids = rows.select(pl.col("case").unique().cast(pl.String))
    case_ids = ids.sort(pl.col("case").str.len_bytes(), "case").to_series().alias("case_id")
    activities, resources = (
        rows[name].unique().drop_nulls().cast(pl.String).sort() for name in ("activity", "resource")
    )
    events = rows.with_columns(
        pl.col(name).cast(pl.Enum(names)).to_physical().cast(pl.Int32).fill_null(NOBODY)
        for name, names in (("case", case_ids), ("activity", activities), ("resource", resources))
    ).select(pl.col(name).cast(kind) for name, kind in EVENT_SCHEMA.items())
    order = _event_order(events)
    return EventLog(
        events=events[order].rechunk(),
        attributes=attributes[order].rechunk() if attributes.width else pl.DataFrame(),
        case_ids=case_ids,
        activities=tuple(activities),
        resources=tuple(resources),
        roles=roles,
    )


def _event_order(events: pl.DataFrame) -> Ints:
    """By case, then time. Tied times keep file order; an event with no time keeps its place."""
    case = events["case"].to_numpy()
    order = stable_order(case)
    has_time = events["time"].is_not_null().to_numpy()
    slots = np.flatnonzero(has_time[order])
    timed = order[slots]
    case, time = case[timed], events["time"].to_physical().fill_null(0).to_numpy()[timed]
    backwards = (time[1:] < time[:-1]) & ~run_starts(case)[1:]
    if backwards.any():
        unsorted = np.flatnonzero(np.isin(case, case[1:][backwards], kind="table"))
        keys = pl.DataFrame({"case": case[unsorted], "time": time[unsorted], "at": timed[unsorted]})
        order[slots[unsorted]] = keys.sort("case", "time", maintain_order=True)["at"].to_numpy()
    return order
