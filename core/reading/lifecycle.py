"""Turning start, complete and other transitions into steps."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from ..arrays import Ints, Mask, marked, run_starts
from ..formatting import listed, quoted
from ..log import EventLog
from .headings import suggests, words

_ABORTS = ("ate_abort", "pi_abort", "abort_activity", "abort_case")
STANDARD_TRANSITIONS = frozenset(
    (
        *("schedule", "assign", "reassign", "start", "suspend", "resume", "complete"),
        *("withdraw", "autoskip", "manualskip", "unknown", *_ABORTS),
    )
)


@dataclass(frozen=True, eq=False)
class Folded:
    """`keep` marks the events of `log` that stay as steps; `lost` those of cases with none."""

    log: EventLog
    keep: Mask
    lost: Mask
    notices: tuple[str, ...]


def fold(log: EventLog, column: str, *, completions_only: bool) -> Folded:
    spelled = log.attributes[column].cast(pl.String).fill_null("complete")
    transition = spelled.str.strip_chars().str.to_lowercase()
    is_standard = transition.is_in(STANDARD_TRANSITIONS).to_numpy()
    keep = ~is_standard | (transition == "complete").to_numpy()
    notices = []
    if not is_standard.all():
        names = listed(map(quoted, spelled.filter(~is_standard).unique().sort()))
        notices.append(
            f"The lifecycle column has values outside the XES standard: {names}. "
            "Their rows stay as steps of their own."
        )
    if keep.all():
        return Folded(log, keep, ~keep, tuple(notices))
    if completions_only:
        lost = _in_empty_cases(log, keep)
        return Folded(_with_values_kept(log, keep), keep, lost, tuple(notices))
    is_start = (transition == "start").to_numpy()
    is_end = (transition == "complete") & log.events["start"].is_null() | transition.is_in(_ABORTS)
    starts, ends = _pairs(log, is_start, is_end.to_numpy())
    starts, ends = starts[keep[ends]], ends[keep[ends]]  # an abort leaves its start unfinished
    unfinished = is_start.copy()
    unfinished[starts] = False
    unfinished |= _in_empty_cases(log, keep | unfinished)  # so that no case vanishes
    keep |= unfinished
    log = _with_values_kept(_with_starts(log, starts, ends, unfinished), keep)
    return Folded(log, keep, np.zeros_like(keep), tuple(notices))


def instance_column(log: EventLog) -> str | None:
    """The attribute that says which start belongs to which completion."""
    named_after_activity = f"{words(log.roles.activity or '')} id"
    for name in log.attributes.columns:
        if suggests("instance", name) or words(name) == named_after_activity:
            return name
    return None


def _in_empty_cases(log: EventLog, keep: Mask) -> Mask:
    return ~marked(log.case[keep], log.n_cases)[log.case]


def _pairs(log: EventLog, is_start: Mask, is_end: Mask) -> tuple[Ints, Ints]:
    """Starts and the ends that close them: by instance if the log names them, else in turn."""
    by_name = _pairs_by_instance(log, is_start, is_end)
    is_start, is_end = is_start.copy(), is_end.copy()
    is_start[by_name[0]] = is_end[by_name[1]] = False
    in_turn = _pairs_in_turn(log, is_start, is_end)
    return np.append(by_name[0], in_turn[0]), np.append(by_name[1], in_turn[1])


def _pairs_by_instance(log: EventLog, is_start: Mask, is_end: Mask) -> tuple[Ints, Ints]:
    if (column := instance_column(log)) is None:
        return np.array([], dtype=np.int64), np.array([], dtype=np.int64)
    key = ("case", "activity", "instance")
    events = log.events.select("case", "activity", instance=log.attributes[column])
    starts, ends = (
        events.with_row_index(name).filter(rows).filter(pl.struct(key).is_unique())
        for name, rows in (("start", is_start), ("end", is_end))
    )
    pairs = starts.join(ends, on=key).cast({"start": pl.Int64, "end": pl.Int64})
    return pairs["start"].to_numpy(), pairs["end"].to_numpy()


def _pairs_in_turn(log: EventLog, is_start: Mask, is_end: Mask) -> tuple[Ints, Ints]:
    """Within a case and activity, each end closes the earliest start that is still open."""
    events = np.flatnonzero(is_start | is_end)
    key = log.case[events].astype(np.int64) * len(log.activities) + log.activity[events]
    order = np.argsort(key, kind="stable")
    events, opens = events[order], is_start[events[order]]
    is_first = run_starts(key[order])
    group, firsts = np.cumsum(is_first) - 1, np.flatnonzero(is_first)

    def running(steps: Ints) -> Ints:
        total = np.cumsum(steps)
        return np.asarray(total - (total - steps)[firsts][group])

    # An end has nothing to close where it takes the balance of starts to a new low below zero.
    balance = running(np.where(opens, 1, -1))
    apart = group * (len(events) + 1)
    lowest = np.minimum.accumulate(np.minimum(balance, 0) - apart) + apart
    closes = ~opens & (lowest == np.where(is_first, 0, np.roll(lowest, 1)))
    closed = np.bincount(group[closes], minlength=len(firsts))
    is_closed = opens & (running(opens.astype(np.int64)) <= closed[group])
    return events[is_closed], events[closes]


def _with_starts(log: EventLog, starts: Ints, ends: Ints, unfinished: Mask) -> EventLog:
    partner = pl.repeat(None, log.n_events, dtype=pl.Int64, eager=True).scatter(ends, starts)

    def of_start(values: pl.Series) -> pl.Series:
        return values.gather(partner)

    def filled(values: pl.Series) -> pl.Series:
        return values.fill_null(of_start(values)) if values.has_nulls() else values

    events = log.events
    return replace(
        log,
        events=events.with_columns(
            start=events["start"].fill_null(of_start(events["time"])),
            start_offset=events["start_offset"].fill_null(of_start(events["time_offset"])),
            start_row=of_start(events["source_row"]),
            amount=filled(events["amount"]),
            unfinished=events["unfinished"] | pl.Series(unfinished),
        ),
        attributes=log.attributes.with_columns(
            filled(values) for values in log.attributes if values.name != log.roles.transition
        ),
    )


def _with_values_kept(log: EventLog, keep: Mask) -> EventLog:
    """An amount or label that a case has on folded rows alone moves to its first step."""
    kept = np.flatnonzero(keep)
    first_steps = kept[run_starts(log.case[kept])]

    def rescued(values: pl.Series) -> pl.Series:
        if not values.has_nulls():
            return values
        has_value = values.is_not_null().to_numpy()
        stranded = np.flatnonzero(has_value & _in_empty_cases(log, keep & has_value))
        _, to, source = np.intersect1d(
            log.case[first_steps], log.case[stranded], return_indices=True
        )
        return values.clone().scatter(first_steps[to], values.gather(stranded[source]))

    return replace(
        log,
        events=log.events.with_columns(rescued(log.events["amount"])),
        attributes=log.attributes.with_columns(
            rescued(values) for values in log.attributes if values.name != log.roles.transition
        ),
    )
