"""Conditions on a case's route as a whole."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from ..arrays import Ints, Mask
from ..case_sample import case_sample
from ..formatting import listed, quoted
from ..log import EventLog
from ..memo import per_log
from ..mining.variants import find_variants
from .condition import Condition, cases_with, check_activities, events_of, within
from .phrases import joined
from .values import Names, check_range, range_in_words

_MOST_ADDED_ENDS = 20


@dataclass(frozen=True)
class VariantFrequency(Condition):
    """By how many cases, among those that earlier filters left, take exactly the same route."""

    kind = "variant_frequency"
    min_cases: int | None = None
    max_cases: int | None = None

    def validate(self) -> None:
        check_range(self.min_cases, self.max_cases, "min_cases and max_cases")

    def check(self, log: EventLog) -> None:
        """Every log has variants."""

    def matches(self, log: EventLog) -> Mask:
        return self.holds(cases_on_route(log))

    def holds(self, cases_on_route: Ints) -> Mask:
        return within(cases_on_route, self.min_cases, self.max_cases)

    def sentences(self, cases_on_route: Ints) -> pl.Series:
        return joined("Cases on its route: ", cases_on_route, ".")

    def words(self) -> str:
        cases = range_in_words(self.min_cases, self.max_cases, "{:,}".format)
        noun = "case" if (self.max_cases or self.min_cases) == 1 else "cases"
        return f"its variant has {cases} {noun}"


def cases_on_route(log: EventLog) -> Ints:
    """For each case, how many take exactly its route."""
    variants = find_variants(log)
    return variants.n_cases[variants.of_case]


@dataclass(frozen=True)
class Incomplete(Condition):
    """The case has none of the steps that close a case. Without `ends`, see `usual_ends`."""

    kind = "incomplete"
    ends: Names | None = None

    def check(self, log: EventLog) -> None:
        check_activities(log, self.ends)

    def matches(self, log: EventLog) -> Mask:
        return never_reaches(log, self.ends or usual_ends(log))

    def words(self) -> str:
        ends = listed(map(quoted, self.ends or ()), "or", most=2) or "a usual end"
        return f"is incomplete: never reaches {ends}"


def never_reaches(log: EventLog, ends: Names) -> Mask:
    return ~cases_with(log, events_of(log, *ends) & ~log.events["unfinished"].to_numpy())


@per_log
def usual_ends(log: EventLog) -> tuple[str, ...]:
    """The activities that close a case, judged by the half of the cases that began first.

    Those have had the most time to finish. An activity closes a case if at least half of those
    that reach it stop there. While more than a tenth of them are left over, so does the activity
    that most of the rest stop at.
    """
    return ends_of_sample(case_sample(log))


def ends_of_sample(log: EventLog) -> tuple[str, ...]:
    early = np.ones(log.n_cases, dtype=bool)
    if log.has_times:
        early = log.case_starts <= np.nanmedian(log.case_starts)
    size, events = len(log.activities), early[log.case]
    lasts = log.activity[log.bounds[1:] - 1]
    reached = np.unique(log.case[events].astype(np.int64) * size + log.activity[events]) % size
    stops = np.bincount(lasts[early], minlength=size)
    closes = (stops > 0) & (stops * 2 >= np.bincount(reached, minlength=size))
    for _ in range(_MOST_ADDED_ENDS):
        left = early & ~cases_with(log, closes[log.activity])
        if left.sum() * 10 <= early.sum():
            break
        closes[np.bincount(lasts[left]).argmax()] = True
    return tuple(log.activities[code] for code in np.flatnonzero(closes))
