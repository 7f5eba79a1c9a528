"""What is odd about a log as data, whatever it says about the process."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np
import polars as pl

from ..arrays import Ints, Mask
from ..formatting import counted, day, listed, percent
from ..log import NOBODY, EventLog
from ..memo import per_log
from ..periods import DAY, is_far_off
from .spellings import lookalike_notice, lookalikes_in

_SHORTEST_GAP_DAYS = 5  # longer than a weekend with a holiday on each side


@dataclass(frozen=True, eq=False)
class Finding:
    kind: str
    title: str
    count: int
    sentence: str
    events: Ints | None  # the positions of the events that it is about


@per_log
def quality_findings(log: EventLog) -> list[Finding]:
    return [finding for finding in _checks(log) if finding.count]


def _checks(log: EventLog) -> Iterator[Finding]:
    def finding(kind: str, events: Mask, what: str) -> Finding:
        count = int(events.sum())
        extent = f"{counted(count, 'event')} ({percent(count / max(1, log.n_events))})"
        title = kind.replace("_", " ").replace("far off", "far-off").capitalize()
        return Finding(kind, title, count, f"{extent}: {what}", np.flatnonzero(events))

    is_tied = np.append(False, log.time[1:] == log.time[:-1]) & ~log.is_first
    yield finding(
        "duplicate_events",
        _duplicates(log, is_tied),
        "the same as an earlier event in every column. They count as repeated steps.",
    )
    yield finding(
        "tied_times",
        is_tied & (log.activity != np.roll(log.activity, 1)),
        "at the same time as a different step before. Their order is only the file's.",
    )
    yield finding(
        "ends_before_starts", log.time < log.start, "ends before it starts, so has no working time."
    )
    yield finding(
        "far_off_dates",
        is_far_off(log),
        "dated far outside the log's period, perhaps by a placeholder. That stretches durations.",
    )
    if log.has_times:
        yield finding(
            "missing_times", np.isnan(log.time), "no time. Each keeps its place in the file."
        )
        yield _gaps(log)
    if log.resources:
        yield finding("missing_performers", log.resource == NOBODY, "no performer.")
    yield finding(
        "unpaired_starts",
        log.events["unfinished"].to_numpy(),
        "begun and never completed. Each stays as an unfinished step.",
    )
    yield _lookalike_names(log)


def _duplicates(log: EventLog, is_tied: Mask) -> Mask:
    # Only events that share their time with a neighbour can be copies.
    suspects = np.flatnonzero(is_tied | np.roll(is_tied, -1))
    compared = log.events.select("case", "activity", "resource", "time", "start", "amount")[
        suspects
    ]
    own = [name for name in log.attributes.columns if name not in log.roles.ignored]
    others = (log.attributes[name].gather(suspects).alias(str(n)) for n, name in enumerate(own))
    is_original = compared.with_columns(others).select(pl.struct(pl.all()).is_first_distinct())
    copies = np.zeros(log.n_events, dtype=bool)
    copies[suspects] = ~is_original.to_series().to_numpy()
    return copies


def _gaps(log: EventLog) -> Finding:
    """Runs of days without events that are ten times longer than this log's usual pause."""
    clock = log.local_time[~np.isnan(log.time) & ~is_far_off(log)]
    if len(clock):  # stragglers at either end leave gaps anyway
        first, last = np.quantile(clock, [0.01, 0.99], method="nearest")
        clock = clock[(clock >= first) & (clock <= last)]
    days = pl.Series((clock // DAY).astype(np.int64)).unique().sort().to_numpy()
    steps = np.diff(days)
    shortest = max(_SHORTEST_GAP_DAYS + 1, 10 * np.median(steps) - 4) if len(steps) > 3 else np.inf
    gaps = sorted(np.flatnonzero(steps >= shortest), key=lambda gap: -steps[gap])

    def dated(number: int) -> str:
        return day(date(1970, 1, 1) + timedelta(days=number))

    spans = (f"{dated(int(days[gap]) + 1)} to {dated(int(days[gap + 1]) - 1)}" for gap in gaps)
    sentence = f"No events from {listed(spans, most=3)}. Check that the export is whole."
    return Finding("gaps_in_period", "Gaps in the period", len(gaps), sentence, None)


def _lookalike_names(log: EventLog) -> Finding:
    rare = lookalikes_in(log)
    events = np.flatnonzero(np.isin(log.activity, list(map(log.activity_code, rare))))
    sentence = lookalike_notice(log) or ""
    return Finding("lookalike_activities", "Lookalike names", len(rare), sentence, events)
