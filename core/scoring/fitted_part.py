"""Fitting on some of a log's cases, such as a known-good subset, and applying it to the rest."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from ..arrays import Floats, Ints, Mask
from ..conditions.filtering import Filters, apply_filters, check_filters
from ..errors import InputError
from ..formatting import counted
from ..log import EventLog
from ..memo import per_log
from .scorer import Scores

FEWEST_CASES = 10


@per_log
def cases_to_fit_on(log: EventLog, filters: Filters) -> Mask:
    """The cases that the filters leave. They are fitted whole, as the rest are scored whole."""
    check_filters(log, filters)
    cases = apply_filters(log, filters).cases
    if filters and len(cases) < FEWEST_CASES:
        raise InputError(
            f"The filters to fit on leave {counted(len(cases), 'case')}, too few to learn what "
            f"is usual. Widen them to at least {FEWEST_CASES}."
        )
    return np.bincount(cases, minlength=log.n_cases) > 0


@per_log
def split_log(log: EventLog, filters: Filters) -> tuple[EventLog, EventLog]:
    """The cases to fit on, and the rest."""
    is_fitted = cases_to_fit_on(log, filters)
    return log.keep_cases(is_fitted), log.keep_cases(~is_fitted)


@dataclass(frozen=True, eq=False)
class JoinedScores:
    """The unflattered scores of the fitted cases and the model's scores of the rest, as one."""

    log: EventLog
    is_fitted: Mask
    fitted: Scores
    rest: Scores

    @cached_property
    def values(self) -> Floats:
        values = np.empty(self.log.n_cases)
        for scores, cases in self._parts:
            values[cases] = scores.values
        return values

    def members(self, cases: Ints) -> Floats:
        is_fitted = self.is_fitted[cases]
        parts = [
            scores.members(np.searchsorted(own, cases[is_own]))
            for (scores, own), is_own in zip(self._parts, (is_fitted, ~is_fitted), strict=True)
        ]
        return np.concatenate(parts)[np.argsort(np.argsort(~is_fitted, kind="stable"))]

    def reason_kinds(self) -> dict[str, Mask]:
        kinds: dict[str, Mask] = {}
        for scores, cases in self._parts:
            for kind, has_it in scores.reason_kinds().items():
                kinds.setdefault(kind, np.zeros(self.log.n_cases, dtype=bool))[cases] = has_it
        return kinds

    def reasons(self, cases: Ints) -> pl.DataFrame:
        is_fitted = self.is_fitted[cases]
        return pl.concat(
            self._in_log(scores.reasons(np.searchsorted(own, cases[is_own])), own)
            for (scores, own), is_own in zip(self._parts, (is_fitted, ~is_fitted), strict=True)
        )

    @cached_property
    def _parts(self) -> tuple[tuple[Scores, Ints], ...]:
        fitted, rest = np.flatnonzero(self.is_fitted), np.flatnonzero(~self.is_fitted)
        return (self.fitted, fitted), (self.rest, rest)

    def _in_log(self, reasons: pl.DataFrame, own: Ints) -> pl.DataFrame:
        """Positions in a part, whose cases are `own`, become positions in the whole log."""
        in_part, lengths = reasons["case"].to_numpy(), self.log.case_lengths[own]
        moved = self.log.bounds[own[in_part]] - (np.cumsum(lengths) - lengths)[in_part]
        return reasons.with_columns(
            case=own[in_part], events=reasons["events"] + pl.Series(moved, dtype=pl.Int64)
        )
