"""Filters in a stack: each works on what the one before it left."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from ..amounts import case_amounts, case_currencies
from ..arrays import Ints, Mask, marked
from ..errors import InputError
from ..formatting import counted, listed, percent
from ..log import EventLog
from ..memo import per_log
from .activities import KeepActivities
from .condition import Condition

Filters = tuple[Condition, ...]


@dataclass(frozen=True)
class Remainder:
    """What is left after a filter, and its share of what there was before the first."""

    cases: int
    case_share: float
    amount_shares: dict[str, float]  # by currency

    def __str__(self) -> str:
        amounts = [
            f"{percent(share)} of {name or 'amount'}" for name, share in self.amount_shares.items()
        ]
        shares = [f"{percent(self.case_share)} of cases", *amounts]
        return f"{counted(self.cases, 'case')}: {listed(shares, most=3)}"


@dataclass(frozen=True, eq=False)
class Filtered:
    log: EventLog  # may have no cases
    cases: Ints  # where each of its cases is in the log that was filtered
    remainders: tuple[Remainder, ...]  # one a filter


def check_filters(log: EventLog, filters: Filters) -> None:
    for number, condition in enumerate(filters, start=1):
        try:
            condition.check(log)
        except InputError as error:
            raise InputError(f"Filter {number} ({condition.kind}): {error}") from error


@per_log
def apply_filters(log: EventLog, filters: Filters) -> Filtered:
    """Call `check_filters` first on filters that a user typed."""
    if not filters:
        return Filtered(log, np.arange(log.n_cases), ())
    before = apply_filters(log, filters[:-1])
    left, cases = before.log, before.cases
    if left.n_cases:
        keep = filters[-1].cases(left)
        left, cases = filters[-1].apply(left, keep), cases[keep]
    sizes = _sizes(log, cases)
    shares = {name: sizes.get(name, 0) / whole for name, whole in _all_sizes(log).items() if whole}
    remainder = Remainder(len(cases), len(cases) / max(1, log.n_cases), shares)
    return Filtered(left, cases, (*before.remainders, remainder))


def shown_among_all(log: EventLog, filters: Filters) -> tuple[EventLog, Mask]:
    """All cases, without the steps that the filters cut out, and which of them pass the filters."""
    cuts = tuple(condition for condition in filters if isinstance(condition, KeepActivities))
    whole = apply_filters(log, cuts)
    shown = marked(apply_filters(log, filters).cases, log.n_cases)
    return whole.log, shown[whole.cases]


def in_scope(log: EventLog, filters: Filters) -> Filtered:
    """Checks the filters and applies them. Raises, naming the filter, if nothing is left."""
    check_filters(log, filters)
    filtered = apply_filters(log, filters)
    for number, left in enumerate(filtered.remainders):
        if not left.cases:
            raise nothing_left(filters, number)
    return filtered


def nothing_left(filters: Filters, place: int) -> InputError:
    return InputError(
        f"No case is left after filter {place + 1} ({filters[place]}). Remove it or widen it."
    )


def _sizes(log: EventLog, cases: Ints) -> dict[str, float]:
    """Credits count by their size, or a part could be more than the whole."""
    table = pl.DataFrame({"currency": case_currencies(log), "size": np.abs(case_amounts(log))})
    sums = table[cases].drop_nans("size").group_by("currency").agg(pl.col("size").sum())
    return dict(sorted(sums.iter_rows()))


@per_log
def _all_sizes(log: EventLog) -> dict[str, float]:
    return _sizes(log, np.arange(log.n_cases))
