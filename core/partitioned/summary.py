"""The summary and the data quality of a partitioned log."""

import math
from collections import Counter
from collections.abc import Iterable

import numpy as np
import polars as pl

from ..amounts import case_amounts, case_currencies, totals_by_currency
from ..log import EventLog
from ..mining.overview import Summary, summarize
from ..periods import DAY, USUAL_PERIOD, Limits, far_off_limits, is_outside
from ..reading.quality import Finding, Oddities, findings_of, marked_events
from .log import PartitionedLog
from .ranks import SIZE, values_at_ranks
from .routes import count_variants


def merged_summary(log: PartitionedLog) -> Summary:
    parts, tables = zip(*log.gather(_summary, doing="Counting the cases"), strict=True)
    cases = pl.concat(tables)
    median = cases.select(pl.col("seconds").drop_nans().median()).item()
    return Summary(
        cases=log.n_cases,
        events=log.n_events,
        activities=len(log.activities),
        variants=count_variants(log),
        start_activities=_most_first(part.start_activities for part in parts),
        end_activities=_most_first(part.end_activities for part in parts),
        first_time=min((part.first_time for part in parts if part.first_time), default=None),
        last_time=max((part.last_time for part in parts if part.last_time), default=None),
        median_seconds=math.nan if median is None else median,
        total_amount=totals_by_currency(cases),
    )


def merged_findings(log: PartitionedLog) -> list[Finding]:
    limits = (-np.inf, np.inf)
    if log.has_times:
        low, high = ((SIZE - 1) * share for share in USUAL_PERIOD)
        period = values_at_ranks(log, _times, low=low.ceil(), high=high.floor())
        limits = far_off_limits(period["low"].item(), period["high"].item())
    parts = log.gather(_oddities, limits, doing="Checking the data")
    return findings_of(
        Oddities(
            log.n_events,
            {kind: sum(part.counts[kind] for part in parts) for kind in parts[0].counts},
            pl.concat(part.days for part in parts).group_by("day").sum(),
            _most_first(part.activities for part in parts),
        )
    )


def _summary(log: EventLog) -> tuple[Summary, pl.DataFrame]:
    cases = {"seconds": log.case_durations, "amount": case_amounts(log)}
    return summarize(log), pl.DataFrame(cases).with_columns(currency=case_currencies(log))


def _most_first(counts: Iterable[dict[str, int]]) -> dict[str, int]:
    total: Counter[str] = sum(map(Counter, counts), Counter())
    return dict(sorted(total.items(), key=lambda item: (-item[1], item[0])))


def _times(log: EventLog) -> pl.DataFrame:
    times = pl.DataFrame({"value": log.time}).drop_nans()
    return times.with_columns(group=0, band=(pl.col("value") / DAY).floor())


def _oddities(log: EventLog, limits: Limits) -> Oddities:
    return Oddities.of(log, marked_events(log, is_outside(log, limits)))
