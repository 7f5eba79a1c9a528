"""The figures of box plots, so that no chart needs the values themselves. All in seconds."""

import numpy as np
import polars as pl

from ..arrays import Floats, Ints
from ..log import EventLog
from ..memo import per_log
from .groups import Groups

QUANTILES = {"min": 0, "p5": 0.05, "q1": 0.25, "median": 0.5, "q3": 0.75, "p95": 0.95, "max": 1}
_ENOUGH_WAITS = 30  # at this many, a gap between medians counts for half


@per_log
def case_times(log: EventLog, groups: Groups) -> pl.DataFrame:
    """`name`, `group` (0 or 1), `count` and `QUANTILES` of three measures of whole cases."""
    firsts, known = log.bounds[:-1], ~np.isnan(log.wait)
    waits = np.bincount(log.case[known], minlength=log.n_cases)
    total = np.bincount(log.case[known], log.wait[known], minlength=log.n_cases)
    measures = {
        "Case duration": log.case_durations,
        "Longest wait in a case": np.fmax.reduceat(log.wait, firsts),
        "Mean wait in a case": total / np.where(waits, waits, np.nan),
    }
    codes, cases = np.divmod(np.arange(len(measures) * log.n_cases), log.n_cases)
    rows = _sorted(codes, cases, np.concatenate(list(measures.values())))
    return _boxes(rows, list(measures), groups).sort("code", "group").drop("code")


@per_log
def step_waits(log: EventLog, groups: Groups) -> pl.DataFrame:
    """The same of the wait before each activity. Those whose medians differ most come first."""
    boxes = _boxes(_sorted_waits(log), list(log.activities), groups)
    level, fewest = (pl.col("median") + 60).log(), pl.col("count").min()  # seconds matter little
    weight = ((level.max() - level.min()) * fewest / (fewest + _ENOUGH_WAITS)).over("code")
    return boxes.sort(-weight, -pl.col("count").sum().over("code"), "code", "group").drop("code")


@per_log
def _sorted_waits(log: EventLog) -> tuple[Ints, Ints, Floats]:
    return _sorted(log.activity, log.case, log.wait)


def _sorted(code: Ints, case: Ints, seconds: Floats) -> tuple[Ints, Ints, Floats]:
    rows = pl.DataFrame({"code": code, "case": case, "seconds": seconds})
    rows = rows.drop_nans("seconds").sort("code", "seconds")
    return rows["code"].to_numpy(), rows["case"].to_numpy(), rows["seconds"].to_numpy()


def _boxes(rows: tuple[Ints, Ints, Floats], names: list[str], groups: Groups) -> pl.DataFrame:
    """The rows are sorted by code and seconds, so a quantile is a matter of counting."""
    code, case, seconds = rows
    tables = []
    for side, group in enumerate(groups):
        inside = group.members[case]
        values, counts = seconds[inside], np.bincount(code[inside], minlength=len(names))
        codes = np.flatnonzero(counts)
        first, count = (np.cumsum(counts) - counts)[codes], counts[codes]
        table = pl.DataFrame({"name": pl.Series(names, dtype=pl.String)[codes], "code": codes})
        table = table.with_columns(group=side, count=count)
        for name, share in QUANTILES.items():
            place = (count - 1) * float(share)
            low, high = (values[first + end(place).astype(int)] for end in (np.floor, np.ceil))
            table = table.with_columns(pl.Series(name, low + (high - low) * (place % 1)))
        tables.append(table)
    return pl.concat(tables)
