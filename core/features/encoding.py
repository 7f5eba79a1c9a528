"""Cases as static and aggregate features: what holds for a whole case, and counts of its events."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from ..amounts import case_currencies
from ..arrays import Floats, Ints
from ..log import EventLog
from ..memo import per_log
from ..side_by_side import each
from .columns import FEW_VALUES, IDENTIFIER, columns_left_out, is_quantity
from .feature import Feature, Kind
from .measures import Column, Measures, Tally

# Names past these limits share one feature, so memory grows with the cases alone.
MOST_ACTIVITIES = 500
MOST_PERFORMERS = 100
MOST_WAITS = 20  # the waits before rarer activities are no features
MOST_CURRENCIES = 20  # amounts in rarer ones have too few peers to be compared with


@dataclass(frozen=True, eq=False)
class Encoding:
    """`columns[i]` holds `features[i]` for each case, in the log's order of cases."""

    features: tuple[Feature, ...]
    columns: tuple[Column, ...]
    n_cases: int

    def values(self, feature: Feature) -> Floats:
        """One value a case; NaN where it is not known."""
        return self.columns[self.features.index(feature)].astype(np.float64)

    def matrix(self, cases: Ints, *, blanks: Floats) -> Floats:
        """These cases by all features, with `blanks[i]` where feature `i` is not known."""
        matrix = np.empty((len(self.features), len(cases)))
        for row, column, blank in zip(matrix, self.columns, blanks, strict=True):
            row[:] = column.take(cases)
            if column.dtype.kind == "f":
                row[np.isnan(row)] = blank
        return matrix.T


@per_log
def encode_cases(log: EventLog) -> Encoding:
    """The features that tell this log's cases apart: none is constant, none repeats another."""
    kept: dict[Feature, Column] = {}
    lookalikes: dict[bytes, list[Column]] = {}
    for feature, column in _candidates(Measures(log)):
        if varies(column) and not _among(column, lookalikes):
            lookalikes.setdefault(_fingerprint(column), []).append(column)
            kept[feature] = column
    for feature, column in list(kept.items()):
        # Of two flags that mirror each other, the rarer one says it better.
        if feature.unit == "flag" and column.mean() > 0.5 and _among(1 - column, lookalikes):
            del kept[feature]
    return Encoding(tuple(kept), tuple(kept.values()), log.n_cases)


def encode_with(log: EventLog, features: Sequence[Feature]) -> Encoding:
    """Features chosen on one log, measured on another. A name that it lacks counts zero times."""
    return Encoding(tuple(features), tuple(map(Measures(log).of, features)), log.n_cases)


def _candidates(measures: Measures) -> Iterator[tuple[Feature, Column]]:
    """Of two features with the same values, the earlier one stays."""
    features = list(_event_features(measures))
    yield from zip(features, each(measures.of, features, rows=measures.log.n_events), strict=True)
    for column in measures.log.attributes:
        if column.name not in columns_left_out(measures.log):
            yield from ((one, measures.of(one)) for one in attribute_features(measures, column))
        elif columns_left_out(measures.log)[column.name] == IDENTIFIER:
            yield (distinct := Feature("distinct", column=column.name)), measures.of(distinct)


def _event_features(measures: Measures) -> Iterator[Feature]:
    log = measures.log
    yield Feature("steps")
    if log.has_times:
        yield Feature("duration")
    if log.has_amounts:
        currencies = case_currencies(log).alias("currency").value_counts()
        currencies = currencies.sort("count", "currency", descending=[True, False])
        for currency in currencies["currency"].head(MOST_CURRENCIES):
            yield Feature("amount", currency)
        yield Feature("no_amount")
    yield from _counts(measures.activities, "activity", "other_activities", MOST_ACTIVITIES)
    if log.resources:
        yield Feature("people")
        yield from _counts(measures.performers, "performer", "other_performers", MOST_PERFORMERS)
    if log.has_times:
        yield from off_hours_features(log)
        yield from (Feature("wait", name) for name in measures.activities.commonest(MOST_WAITS))


def off_hours_features(log: EventLog) -> Iterator[Feature]:
    # Batch jobs run at night as a matter of course.
    has_people = bool(set(log.resources) - set(log.roles.system_accounts))
    yield Feature("night_by_people" if has_people else "night")
    yield Feature("weekend_by_people" if has_people else "weekend")


def attribute_features(measures: Measures, column: pl.Series) -> Iterator[Feature]:
    name = column.name
    if is_quantity(column):
        extremes = Feature("lowest", column=name), Feature("highest", column=name)
        lowest, highest = map(measures.of, extremes)
        is_static = np.array_equal(lowest, highest, equal_nan=True)
        yield from [Feature("number", column=name)] if is_static else extremes
    elif (tally := measures.values(name)).count_distinct().max() <= 1:
        yield from _counts(tally, "has_value", "has_other_value", FEW_VALUES, name)
    else:
        yield from _counts(tally, "value_count", "other_value_count", FEW_VALUES, name)
    yield Feature("blank", column=name)


def _counts(tally: Tally, one: Kind, rest: Kind, most: int, column: str = "") -> Iterator[Feature]:
    names = tally.commonest(most)
    yield from (Feature(one, name, column) for name in names)
    if len(names) < len(tally.names):
        yield Feature(rest, column=column, besides=names)


def varies(column: Column) -> bool:
    return bool(np.fmin.reduce(column) < np.fmax.reduce(column))


def _among(column: Column, lookalikes: dict[bytes, list[Column]]) -> bool:
    alike = lookalikes.get(_fingerprint(column), [])
    return any(np.array_equal(column, other, equal_nan=True) for other in alike)


def _fingerprint(column: Column) -> bytes:
    """Equal for equal columns, whatever their types, and seldom for others."""
    sample = np.nan_to_num(column[:: len(column) // 512 + 1].astype(np.float64)) + 0.0
    return np.append(sample, np.count_nonzero(column)).tobytes()
