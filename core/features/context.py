"""A case's features, each set against all the cases of its log."""

from dataclasses import dataclass

import numpy as np

from ..formatting import counted, percent
from ..log import EventLog
from ..memo import per_log
from .encoding import encode_cases
from .feature import Feature
from .histogram import Histogram, histogram_of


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
def case_standings(log: EventLog, index: int) -> tuple[Standing, ...]:
    """Each feature for which the case has a value, the most unusual first."""
    encoding = encode_cases(log)
    standings = []
    for feature, column in zip(encoding.features, encoding.columns, strict=True):
        value = column[index]
        if not np.isnan(value):
            lower, same, higher = (
                int(np.count_nonzero(marked))
                for marked in (column < value, column == value, column > value)
            )
            standings.append(Standing(feature, float(value), lower, same, higher))
    return tuple(sorted(standings, key=lambda standing: standing.share_as_extreme))


def feature_histogram(log: EventLog, feature: Feature) -> Histogram:
    return histogram_of(feature, encode_cases(log).values(feature))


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
