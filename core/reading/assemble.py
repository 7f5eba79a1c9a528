"""Parsed rows in file order become a sorted, coded log."""

import numpy as np
import polars as pl

from ..arrays import Ints, ranges, run_starts, stable_order
from ..log import EVENT_SCHEMA, NOBODY, EventLog, id_sort_keys
from ..roles import Roles
from ..side_by_side import each
from .table import as_text, is_coded, names_and_codes


def assemble(rows: pl.DataFrame, attributes: pl.DataFrame, roles: Roles) -> EventLog:
    """`rows` has columns of `EVENT_SCHEMA`, with names in place of codes.

    Only `case` and `activity` are required.
    """
    columns, names = rows.to_dict(), {"resource": pl.Series(dtype=pl.String)}
    for role in ("case", "activity", "resource"):
        if role in columns:
            columns[role], names[role] = _coded(columns[role], are_ids=role == "case")
    order = None
    if not _is_in_order(columns["case"], columns.get("time")):
        order = pl.Series(_event_order(columns["case"], columns.get("time")), dtype=pl.UInt32)

    def arranged(values: pl.Series) -> pl.Series:
        values = values.rechunk() if order is None else values.rechunk().gather(order)
        return as_text(values) if is_coded(values) else values

    columns.setdefault("source_row", pl.int_range(1, rows.height + 1, eager=True))
    defaults = {"resource": NOBODY, "unfinished": False, "source_file": 0}
    in_order = each(arranged, [*columns.values(), *attributes], rows=rows.height)
    events = pl.DataFrame(dict(zip(columns, in_order, strict=False)))
    return EventLog(
        events=events.select(
            (pl.col(name) if name in columns else pl.lit(defaults.get(name))).cast(kind).alias(name)
            for name, kind in EVENT_SCHEMA.items()
        ),
        attributes=pl.DataFrame(in_order[len(columns) :]),
        case_ids=names["case"].alias("case_id"),
        activities=tuple(names["activity"]),
        resources=tuple(names["resource"]),
        roles=roles,
    )


def _coded(values: pl.Series, *, are_ids: bool) -> tuple[pl.Series, pl.Series]:
    """Each value's position among the sorted names, and those names.

    The order owes nothing to the order of the rows.
    """
    names, seen = names_and_codes(values)
    keys = id_sort_keys("name") if are_ids else [pl.col("name")]
    order = names.to_frame("name").select(pl.arg_sort_by(keys, nulls_last=True)).to_series()
    position = np.empty(len(order), dtype=np.int32)
    position[order.to_numpy()] = np.arange(len(order))
    return pl.Series(position).gather(seen).fill_null(NOBODY), names.gather(order)


def _is_in_order(cases: pl.Series, times: pl.Series | None) -> bool:
    if not cases.is_sorted() or (times is not None and times.has_nulls()):
        return False
    if times is None:
        return True
    case, time = cases.to_numpy(), times.to_physical().to_numpy()
    return not ((time[1:] < time[:-1]) & (case[1:] == case[:-1])).any()


def _event_order(cases: pl.Series, times: pl.Series | None) -> Ints:
    """By case, then time. Tied times keep file order; an event with no time keeps its place."""
    case = cases.to_numpy()
    runs = np.flatnonzero(run_starts(case))
    if len(runs) * 3 < len(case):  # rows come grouped by case, so sorting the groups is enough
        by_case = stable_order(case[runs])
        order = ranges(runs[by_case], np.diff(runs, append=len(case))[by_case])
    else:
        order = stable_order(case)
    if times is None or not times.count():
        return order
    slots = times.is_not_null().to_numpy()[order] if times.has_nulls() else slice(None)
    timed = order[slots]
    case, time = case[timed], times.to_physical().fill_null(0).to_numpy()[timed]
    backwards = (time[1:] < time[:-1]) & (case[1:] == case[:-1])
    if backwards.any():
        unsorted = np.flatnonzero(np.isin(case, case[1:][backwards], kind="table"))
        keys = pl.DataFrame({"case": case[unsorted], "time": time[unsorted], "at": timed[unsorted]})
        timed[unsorted] = keys.sort("case", "time", maintain_order=True)["at"].to_numpy()
        order[slots] = timed
    return order
