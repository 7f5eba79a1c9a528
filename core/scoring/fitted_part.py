"""Fitting on some of a log's cases, such as a known-good subset, and applying it to the rest."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from ..arrays import Floats, Ints, Mask, marked
from ..conditions.condition import Condition
from ..conditions.filtering import Filters, apply_filters, check_filters
from ..errors import InputError
from ..formatting import counted
from ..log import EventLog
from ..memo import per_log
from .scorer import Scores

FEWEST_CASES = 10


def as_filters(fit_on: Condition | Iterable[Condition]) -> Filters:
    return (fit_on,) if isinstance(fit_on, Condition) else tuple(fit_on)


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
    return marked(cases, log.n_cases)


@per_log
def split_log(log: EventLog, filters: Filters) -> tuple[EventLog, EventLog]:
    """The cases to fit on, and the rest."""
    is_fitted = cases_to_fit_on(log, filters)
    return log.keep_cases(is_fitted), log.keep_cases(~is_fitted)


@dataclass(frozen=True, eq=False)
class JoinedScores:
    """The unflattered scores of the fitted cases and the model's scores of the rest, as one."""

    log: EventLog
    parts: tuple[tuple[Scores, Ints], ...]  # each with its cases, which rise; the fitted ones first

    @property
    def fitted(self) -> Scores:
        return self.parts[0][0]

    @cached_property
    def values(self) -> Floats:
        values = np.empty(self.log.n_cases)
        for scores, cases in self.parts:
            values[cases] = scores.values
        return values

    def members(self, cases: Ints) -> Floats:
        members = np.concatenate([scores.members(at) for scores, _, at in self._shares(cases)])
        return members[np.argsort(np.argsort(self._part[cases], kind="stable"))]

    def reason_kinds(self) -> dict[str, Mask]:
        kinds: dict[str, Mask] = {}
        for scores, cases in self.parts:
            for kind, has_it in scores.reason_kinds().items():
                kinds.setdefault(kind, np.zeros(self.log.n_cases, dtype=bool))[cases] = has_it
        return kinds

    def reasons(self, cases: Ints) -> pl.DataFrame:
        return pl.concat(
            self._in_log(scores.reasons(at), own) for scores, own, at in self._shares(cases)
        )

    @cached_property
    def _part(self) -> Ints:
        part = np.empty(self.log.n_cases, dtype=np.int32)
        for number, (_, cases) in enumerate(self.parts):
            part[cases] = number
        return part

    def _shares(self, cases: Ints) -> Iterator[tuple[Scores, Ints, Ints]]:
        """The first part and each other that has some of these cases, with their places in it."""
        part = self._part[cases]
        for number in np.union1d(part, 0).tolist():
            scores, own = self.parts[number]
            yield scores, own, np.searchsorted(own, cases[part == number])

    def _in_log(self, reasons: pl.DataFrame, own: Ints) -> pl.DataFrame:
        """Positions in a part, whose cases are `own`, become positions in the whole log."""
        in_part, lengths = reasons["case"].to_numpy(), self.log.case_lengths[own]
        moved = self.log.bounds[own[in_part]] - (np.cumsum(lengths) - lengths)[in_part]
        return reasons.with_columns(
            case=own[in_part], events=reasons["events"] + pl.Series(moved, dtype=pl.Int64)
        )
