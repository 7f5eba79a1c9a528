"""The value of a feature for every case of a log. Names are matched as text, never by code."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ..amounts import case_amounts, case_currencies
from ..arrays import Floats, Ints, Mask, blocks, run_starts
from ..errors import InputError
from ..formatting import quoted
from ..log import NOBODY, EventLog
from ..periods import DAY, HOUR, weekday_of
from .coding import coded_attribute
from .feature import NIGHT_HOURS, Feature

# One value a case. Counts take the smallest integer type that holds them; NaN is "not known".
Column = NDArray[Any]


class Tally:
    """The events of a log grouped by one coded column, to count any name in each case."""

    def __init__(self, log: EventLog, codes: Ints, names: Sequence[str]) -> None:
        self.names = names
        self._n_cases = log.n_cases
        self._code_of = {name: code for code, name in enumerate(names)}
        # Name and case sort as one integer, in 32 bits where they fit. Events without a name lead.
        shift = log.n_cases.bit_length()
        kind = np.int32 if (len(names) + 2) << shift < 2**31 else np.int64
        keys = np.add(codes, 1, dtype=kind)
        keys <<= shift
        keys |= log.case
        keys.sort()
        firsts: Ints = (np.arange(1, len(names) + 2) << shift).astype(kind)
        self._bounds: Ints = np.searchsorted(keys, firsts)
        keys &= (1 << shift) - 1
        self._cases: Ints = keys

    def count(self, name: str) -> Ints:
        return np.bincount(self._cases_with(name), minlength=self._n_cases)

    def count_others(self, names: Sequence[str]) -> Ints:
        named = np.bincount(self._cases[self._bounds[0] :], minlength=self._n_cases)
        listed = np.concatenate([self._cases[:0], *map(self._cases_with, names)])
        return named - np.bincount(listed, minlength=self._n_cases)

    def count_distinct(self, *, without: Sequence[str] = ()) -> Ints:
        counted = self._opens.copy()
        for name in without:
            counted[self._span(name)] = False
        return np.bincount(self._cases[counted], minlength=self._n_cases)

    @cached_property
    def cases_per_name(self) -> Ints:
        return np.diff(np.searchsorted(np.flatnonzero(self._opens), self._bounds))

    def commonest(self, most: int) -> tuple[str, ...]:
        """The names that occur in the most cases, in the order of `names`."""
        if len(self.names) <= most:
            return tuple(self.names)
        codes = np.sort(np.argsort(-self.cases_per_name, kind="stable")[:most])
        return tuple(self.names[code] for code in codes.tolist())

    @cached_property
    def _opens(self) -> Mask:
        """True for the first event of each name in each case."""
        opens = run_starts(self._cases)
        opens[self._bounds[self._bounds < len(opens)]] = True
        opens[: self._bounds[0]] = False
        return opens

    def _cases_with(self, name: str) -> Ints:
        return self._cases[self._span(name)]

    def _span(self, name: str) -> slice:
        code = self._code_of.get(name)
        return slice(0) if code is None else slice(self._bounds[code], self._bounds[code + 1])


class Measures:
    """Measures features on one log, sharing the work between features of the same column."""

    def __init__(self, log: EventLog) -> None:
        self.log = log
        self._last_tally: dict[str, Tally] = {}

    def of(self, feature: Feature) -> Column:
        values = self._measure(feature)
        if values.dtype.kind == "f":
            return values
        return values.astype(np.min_scalar_type(int(values.max(initial=0))))

    @cached_property
    def activities(self) -> Tally:
        return Tally(self.log, self.log.activity, self.log.activities)

    @cached_property
    def performers(self) -> Tally:
        return Tally(self.log, self.log.resource, self.log.resources)

    def values(self, column: str) -> Tally:
        # Only one attribute's tally is held at a time: each is as long as the log.
        if column not in self._last_tally:
            names, codes = coded_attribute(self.log, self._attribute(column).name)
            self._last_tally = {column: Tally(self.log, codes, names.to_list())}
        return self._last_tally[column]

    def _measure(self, feature: Feature) -> Column:
        log, subject, column = self.log, feature.subject, feature.column
        match feature.kind:
            case "steps":
                return log.case_lengths
            case "duration":
                return log.case_durations
            case "amount":
                in_currency = (case_currencies(log) == subject).to_numpy()
                return np.where(in_currency, case_amounts(log), np.nan)
            case "no_amount":
                return np.asarray(np.isnan(case_amounts(log)))
            case "people":
                return self.performers.count_distinct(without=log.roles.system_accounts)
            case "activity":
                return self.activities.count(subject)
            case "other_activities":
                return self.activities.count_others(feature.besides)
            case "performer":
                return self.performers.count(subject)
            case "other_performers":
                return self.performers.count_others(feature.besides)
            case "night" | "weekend":
                return self._count(self._off_hours[feature.kind])
            case "night_by_people" | "weekend_by_people":
                when = feature.kind.removesuffix("_by_people")
                return self._count(self._off_hours[when] & (log.person != NOBODY))
            case "number" | "highest":
                return np.asarray(np.fmax.reduceat(self._numbers(column), log.bounds[:-1]))
            case "lowest":
                return np.asarray(np.fmin.reduceat(self._numbers(column), log.bounds[:-1]))
            case "blank" if not self._attribute(column).has_nulls():
                return np.zeros(log.n_cases, dtype=bool)
            case "blank":
                return np.asarray(self._count(self._attribute(column).is_not_null().to_numpy()) < 1)
            case "has_value":
                return self.values(column).count(subject) > 0
            case "has_other_value":
                return self.values(column).count_others(feature.besides) > 0
            case "value_count":
                return self.values(column).count(subject)
            case "other_value_count":
                return self.values(column).count_others(feature.besides)
            case "wait":
                return self._longest_wait(subject)
            case "distinct":
                return self._distinct(column)

    def _longest_wait(self, activity: str) -> Floats:
        log = self.log
        longest = np.full(log.n_cases, np.nan)
        if activity in log.activities:
            events = np.flatnonzero(log.activity == log.activity_code(activity))
            case = log.case[events]
            firsts = np.flatnonzero(run_starts(case))
            longest[case[firsts]] = np.fmax.reduceat(log.wait[events], firsts)
        return longest

    def _distinct(self, column: str) -> Floats:
        """Not known for a case without a value: that is no matter of how many."""
        values = self._attribute(column)
        # Most cases repeat one value, so that only a few are left for the costly step.
        is_new = values.is_not_null() & (
            values.ne_missing(values.shift()) | pl.Series(self.log.is_first)
        )
        events = np.flatnonzero(is_new.to_numpy())
        case = self.log.case[events]
        counts = np.bincount(case, minlength=self.log.n_cases)
        again = events[counts[case] > 1]
        uses = pl.DataFrame({"case": self.log.case[again], "value": values.gather(again)})
        different = np.bincount(uses.unique()["case"].to_numpy(), minlength=len(counts))
        return np.where(counts > 0, np.maximum(different, 1), np.nan)

    @cached_property
    def _off_hours(self) -> dict[str, Mask]:
        times = self.log.local_time
        night, weekend = np.empty((2, len(times)), dtype=bool)
        for rows in blocks(len(times)):
            known = ~np.isnan(times[rows])
            clock = np.where(known, times[rows], 0).astype(np.int64)
            hours = (clock // HOUR).astype(np.int32)
            days = hours // 24
            hour = hours - days * 24
            # Midnight exactly is a date without a time of day.
            night[rows] = ((hour >= NIGHT_HOURS[0]) | (hour < NIGHT_HOURS[1])) & (
                clock != days * np.int64(DAY)
            )
            weekend[rows] = known & (weekday_of(days) >= 5)
        return {"night": night, "weekend": weekend}

    def _count(self, marked: Mask) -> Ints:
        return np.asarray(np.add.reduceat(marked, self.log.bounds[:-1], dtype=np.int32))

    def _numbers(self, column: str) -> Floats:
        attribute = self._attribute(column)
        if not attribute.dtype.is_numeric():
            attribute = attribute.cast(pl.String)
        numbers = attribute.cast(pl.Float64, strict=False)
        if numbers.null_count() > attribute.null_count():
            raise InputError(
                f"The model reads {quoted(column)} as numbers, but here it holds text. "
                "Correct the column, or fit a model on this log."
            )
        values = numbers.to_numpy()
        return values if np.isfinite(values).all() else np.where(np.isinf(values), np.nan, values)

    def _attribute(self, column: str) -> pl.Series:
        if column not in self.log.attributes.columns:
            raise InputError(
                f"The model needs the column {quoted(column)}, which this log lacks. "
                "Add the column, or fit a model on this log."
            )
        return self.log.attributes[column]
