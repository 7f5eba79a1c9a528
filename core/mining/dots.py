"""The dots of a dotted chart: one a step, in one row a case."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import polars as pl

from ..arrays import Ints, ranges
from ..errors import InputError
from ..formatting import counted
from ..log import EventLog, local_clock
from ..memo import per_log
from ..periods import is_far_off
from .dfg import activity_names

MOST_DOTS = 20_000
_SHARE_OF_ONE_CASE = 0.1  # so that one huge case leaves room for others

RowOrder = Literal["start", "duration"]


@dataclass(frozen=True, eq=False)
class Dots:
    table: pl.DataFrame  # `row`, `case_id`, `activity`, local `time`, and `elapsed` seconds
    cases: Ints  # the case in each row
    coverage: str  # what is shown and what is not, in words


@per_log
def dots_of(
    log: EventLog, *, order: RowOrder = "start", most: int = MOST_DOTS, seed: int = 0
) -> Dots:
    """Every step with a usable time or, past `most` of them, those of a random sample of cases."""
    if most < 1 or seed < 0:
        raise InputError("A dotted chart needs room for at least 1 dot, and a seed of 0 or more.")
    untimed, far_off = np.isnan(log.time), is_far_off(log)
    usable = np.flatnonzero(~untimed & ~far_off)
    lengths = np.bincount(log.case[usable], minlength=log.n_cases)
    cases = timed = np.flatnonzero(lengths)
    drawn = lengths
    if len(usable) > most:
        drawn = np.minimum(lengths, max(int(most * _SHARE_OF_ONE_CASE), 1))
        shuffled = np.random.default_rng(seed).permutation(timed)
        cases = np.sort(shuffled[np.cumsum(drawn[shuffled]) <= most])
    by = log.case_starts if order == "start" else log.case_durations
    cases = cases[np.argsort(by[cases], kind="stable")]

    row = np.repeat(np.arange(len(cases)), drawn[cases])
    case = cases[row]
    # Where a case has more steps than dots, they are spread from its first step to its last.
    nth = ranges(np.zeros_like(cases), drawn[cases])
    nth = nth * (lengths[case] - 1) // np.maximum(drawn[case] - 1, 1)
    firsts = (np.cumsum(lengths) - lengths)[case]
    events = usable[firsts + nth]
    table = log.events[events].select(
        row=row,
        case_id=log.case_ids.gather(case),
        activity=activity_names(log, log.activity[events]),
        time=local_clock(),
        elapsed=(log.time[events] - log.time[usable[firsts]]) / 1e6,
    )

    words = [f"Showing all {counted(len(cases), 'case')} with times: {counted(len(row), 'step')}."]
    if len(cases) < len(timed):
        words = [
            f"Showing a random sample of {len(cases):,} of {counted(len(timed), 'case')} (seed "
            f"{seed}), since the chart holds {counted(most, 'step')}. Filter to see others."
        ]
    if thinned := int((drawn[cases] < lengths[cases]).sum()):
        words.append(f"Thinned evenly to {drawn.max():,} steps: {counted(thinned, 'long case')}.")
    for marks, why in ((untimed, "without a time"), (far_off & ~untimed, "dated far off the rest")):
        if marks.any():
            words.append(f"Not drawn: {counted(int(marks.sum()), 'step')} {why}.")
    return Dots(table, cases, " ".join(words))
