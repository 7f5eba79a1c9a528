"""What is odd about a log as data, whatever it says about the process."""

from dataclasses import dataclass, replace
from datetime import date, timedelta

import numpy as np
import polars as pl

from ..arrays import Ints, Mask
from ..formatting import counted, day, listed, percent
from ..log import NOBODY, EventLog
from ..memo import per_log
from ..periods import DAY, is_far_off
from .spellings import activity_counts, lookalike_words, lookalikes

_SHORTEST_GAP_DAYS = 5  # longer than a weekend with a holiday on each side
_GAPS, _LOOKALIKES = "gaps_in_period", "lookalike_activities"
_KINDS = {
    "duplicate_events": "the same as an earlier event in every column. They count as repeated "
    "steps.",
    "tied_times": "at the same time as a different step before. Their order is only the file's.",
    "ends_before_starts": "ends before it starts, so has no working time.",
    "far_off_dates": "dated far outside the log's period, perhaps by a placeholder. That stretches "
    "durations.",
    "missing_times": "no time. Each keeps its place in the file.",
    _GAPS: "",
    "missing_performers": "no performer.",
    "unpaired_starts": "begun and never completed. Each stays as an unfinished step.",
    _LOOKALIKES: "",
}


@dataclass(frozen=True, eq=False)
class Finding:
    kind: str
    title: str
    count: int
    sentence: str
    events: Ints | None = None  # the positions of the events that it is about


@dataclass(frozen=True, eq=False)
class Oddities:
    """The counts behind the findings. Those of partitions add up."""

    n_events: int
    counts: dict[str, int]  # of each kind of `marked_events`
    days: pl.DataFrame  # the `events` on each local `day`, far-off ones aside
    activities: dict[str, int]

    @classmethod
    def of(cls, log: EventLog, marks: dict[str, Mask]) -> "Oddities":
        clock = log.local_time[~(marks["missing_times"] | marks["far_off_dates"])]
        days = pl.Series("day", clock.astype(np.int64) // DAY).value_counts(name="events")
        counts = {kind: int(np.count_nonzero(events)) for kind, events in marks.items()}
        return cls(log.n_events, counts, days, activity_counts(log))


@per_log
def quality_findings(log: EventLog) -> list[Finding]:
    marks = marked_events(log, is_far_off(log))
    oddities = Oddities.of(log, marks)
    if rare := lookalikes(oddities.activities):
        marks[_LOOKALIKES] = np.isin(log.activity, list(map(log.activity_code, rare)))
    return [
        replace(found, events=np.flatnonzero(marks[found.kind])) if found.kind in marks else found
        for found in findings_of(oddities)
    ]


def marked_events(log: EventLog, far_off: Mask) -> dict[str, Mask]:
    is_tied = np.append(False, log.time[1:] == log.time[:-1]) & ~log.is_first
    return {
        "duplicate_events": _duplicates(log, is_tied),
        "tied_times": is_tied & (log.activity != np.roll(log.activity, 1)),
        "ends_before_starts": log.time < log.start,
        "far_off_dates": far_off,
        "missing_times": np.isnan(log.time),
        "missing_performers": log.resource == NOBODY,
        "unpaired_starts": log.events["unfinished"].to_numpy(),
    }


def findings_of(oddities: Oddities) -> list[Finding]:
    found = {_GAPS: _gaps(oddities.days), _LOOKALIKES: _lookalike_names(oddities.activities)}
    for kind, count in oddities.counts.items():
        if not (kind.startswith("missing") and count == oddities.n_events):  # no such column
            extent = f"{counted(count, 'event')} ({percent(count / max(1, oddities.n_events))})"
            title = kind.replace("_", " ").replace("far off", "far-off").capitalize()
            found[kind] = Finding(kind, title, count, f"{extent}: {_KINDS[kind]}")
    return [found[kind] for kind in _KINDS if kind in found and found[kind].count]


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


def _gaps(by_day: pl.DataFrame) -> Finding:
    """Runs of days without events that are ten times longer than this log's usual pause."""
    days, events = (column.to_numpy() for column in by_day.sort("day"))
    if len(days):  # stragglers at either end leave gaps anyway
        up_to = np.cumsum(events)
        first, last = np.searchsorted(
            up_to, np.round((up_to[-1] - 1) * np.array([0.01, 0.99])), "right"
        )
        days = days[first : last + 1]
    steps = np.diff(days)
    shortest = max(_SHORTEST_GAP_DAYS + 1, 10 * np.median(steps) - 4) if len(steps) > 3 else np.inf
    gaps = sorted(np.flatnonzero(steps >= shortest), key=lambda gap: -steps[gap])

    def dated(number: int) -> str:
        return day(date(1970, 1, 1) + timedelta(days=number))

    spans = (f"{dated(int(days[gap]) + 1)} to {dated(int(days[gap + 1]) - 1)}" for gap in gaps)
    sentence = f"No events from {listed(spans, most=3)}. Check that the export is whole."
    return Finding(_GAPS, "Gaps in the period", len(gaps), sentence)


def _lookalike_names(counts: dict[str, int]) -> Finding:
    sentence = lookalike_words(counts) or ""
    return Finding(_LOOKALIKES, "Lookalike names", len(lookalikes(counts)), sentence)
