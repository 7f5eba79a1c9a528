"""A case's features, each set against all the cases of its log."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from ..amounts import case_currencies
from ..arrays import Floats
from ..formatting import counted, percent
from ..log import NOBODY, EventLog
from ..memo import per_log
from .encoding import encode_cases
from .feature import Feature, Kind
from .histogram import Histogram, histogram_of
from .measures import Column, Measures

_WITHOUT_SUBJECT: tuple[Kind, ...] = (
    *("steps", "duration", "no_amount", "people"),
    *("night", "weekend", "night_by_people", "weekend_by_people"),
)
_OF_AN_ACTIVITY: tuple[Kind, ...] = ("activity", "wait")
_OF_A_COLUMN: tuple[Kind, ...] = ("number", "lowest", "highest", "blank", "distinct")
_OF_A_VALUE: tuple[Kind, ...] = ("has_value", "value_count")


@dataclass(frozen=True)
class Standing:
    """Where one case's value lies among the cases that have a value, itself included."""

    feature: Feature
    value: float
    lower: int
    same: int
    higher: int

    @property
    def cases(self) -> int:
        return self.lower + self.same + self.higher

    @property
    def as_extreme(self) -> int:
        """The cases with this value or one further out on the same side."""
        return self.same + min(self.lower, self.higher)

    @property
    def share_as_extreme(self) -> float:
        return self.as_extreme / self.cases

    @property
    def sentence(self) -> str:
        """
        >>> Standing(Feature("steps"), 12, lower=970, same=10, higher=20).sentence
        '30 of 1,000 cases (3.0%) are this high or higher.'
        """
        side = "high" if self.higher <= self.lower else "low"
        if self.as_extreme == 1 and self.feature.unit != "flag":
            return f"The {side}est of {counted(self.cases, 'case')}."
        among = f"{self.as_extreme:,} of {self.cases:,} cases ({percent(self.share_as_extreme)})"
        if self.feature.unit == "flag":
            return f"It is “{self.feature.show(self.value)}” in {among}."
        return f"{among} are this {side} or {side}er."


@per_log
def case_standings(log: EventLog, index: int, first: tuple[str, ...] = ()) -> tuple[Standing, ...]:
    """Each feature for which the case has a value, the most unusual first.

    The features named in `first` lead, also those that the encoding does not hold.
    """
    encoding = encode_cases(log)
    columns: dict[Feature, Column] = dict(zip(encoding.features, encoding.columns, strict=True))
    known = {feature.name: feature for feature in (*columns, *_features_of(log, index))}
    leading = list(dict.fromkeys(known[name] for name in first if name in known))
    columns |= {feature: _values(log, feature) for feature in leading}
    standings = []
    for feature, column in columns.items():
        value = column[index]
        if not np.isnan(value):
            lower, same, higher = (
                int(np.count_nonzero(marked))
                for marked in (column < value, column == value, column > value)
            )
            standings.append(Standing(feature, float(value), lower, same, higher))
    place = {feature: at - len(leading) for at, feature in enumerate(leading)}
    return tuple(sorted(standings, key=lambda s: place.get(s.feature, s.share_as_extreme)))


def feature_histogram(log: EventLog, feature: Feature) -> Histogram:
    return histogram_of(feature, _values(log, feature))


@per_log
def _values(log: EventLog, feature: Feature) -> Floats:
    encoding = encode_cases(log)
    if feature in encoding.features:
        return encoding.values(feature)
    return Measures(log).of(feature).astype(np.float64)


def _features_of(log: EventLog, index: int) -> Iterator[Feature]:
    """What a reason for this case could be about. Its own come last, as long names look alike."""
    events = log.case_events(index)
    yield from (Feature(kind) for kind in _WITHOUT_SUBJECT)
    yield Feature("amount", case_currencies(log)[index])
    yield from (Feature("activity", name) for name in log.activities)
    for code in np.unique(log.activity[events]).tolist():
        yield from (Feature(kind, log.activities[code]) for kind in _OF_AN_ACTIVITY)
    for code in np.unique(log.resource[events]).tolist():
        if code != NOBODY:
            yield Feature("performer", log.resources[code])
    for column in log.attributes:
        yield from (Feature(kind, column=column.name) for kind in _OF_A_COLUMN)
        for value in column[events].drop_nulls().unique().cast(pl.String):
            yield from (Feature(kind, value, column.name) for kind in _OF_A_VALUE)


def log_average(histogram: Histogram) -> str:
    feature = histogram.feature
    if feature.unit == "flag":
        return f"{percent(histogram.mean)} yes"
    return feature.show(histogram.mean)


def how_to_read(standing: Standing, histogram: Histogram) -> str:
    bar = histogram.bar_of(standing.value)
    others = int(histogram.counts[bar]) - 1
    company = f"and {counted(others, 'other')}" if others else "alone"
    text = f"Bars count cases. The orange bar ({histogram.label(bar)}) holds this case {company}."
    if standing.feature.unit != "flag":
        text += " The dashed line is the average."
    return f"{text} Bars further right span more." if histogram.widening else text
