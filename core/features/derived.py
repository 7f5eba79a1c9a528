"""The richer features that classifiers read: timing, order, and an embedding of the steps."""

from dataclasses import dataclass

from ..formatting import quoted
from .feature import Feature, Kind, Unit

STATISTICS: dict[str, tuple[str, Unit]] = {
    "size": ("number", "number"),
    "minimum": ("shortest", "seconds"),
    "maximum": ("longest", "seconds"),
    "mean": ("mean", "seconds"),
    "median": ("median", "seconds"),
    "mode": ("commonest", "seconds"),
    "deviation": ("standard deviation", "seconds"),
    "variance": ("variance", "number"),
    "lower_quartile": ("lower quartile", "seconds"),
    "upper_quartile": ("upper quartile", "seconds"),
    "interquartile_range": ("interquartile range", "seconds"),
    "geometric_mean": ("geometric mean", "seconds"),
    "harmonic_mean": ("harmonic mean", "seconds"),
    "skewness": ("skewness", "number"),
    "kurtosis": ("kurtosis", "number"),
    "variation": ("coefficient of variation", "number"),
    "entropy": ("entropy", "number"),
    "histogram_skewness": ("histogram skewness", "number"),
    "histogram_kurtosis": ("histogram kurtosis", "number"),
}

_NAMES_AND_UNITS: dict[str, tuple[str, Unit]] = {
    "reached": ("The time until the first {subject}", "seconds"),
    "wait_before": ("The wait before the first {subject}", "seconds"),
    "wait_after": ("The wait after the first {subject}", "seconds"),
    "follows": ("The number of times that {subject} leads straight to {then}", "count"),
    "hour": ("The hour at which the case starts", "number"),
    "weekday": ("The weekday on which the case starts (Monday is 1)", "number"),
    "reused": ("The number of {column} values that an earlier case used", "count"),
}
SERIES = {"waits": "waits between steps", "elapsed": "times since the first step"}
_GROUPS = {
    "Steps": ("steps", "activity", "other_activities"),
    "Order of steps": ("follows",),
    "Embedding of the steps": ("embedding",),
    "Waits at each step": ("wait", "wait_before", "wait_after", "reached"),
    "Statistics of the waits": ("duration", *SERIES),
    "Time of day and week": (
        *("hour", "weekday", "night", "weekend", "night_by_people", "weekend_by_people"),
    ),
    "Performers": ("people", "performer", "other_performers"),
    "Amount": ("amount", "no_amount"),
    "Identifiers": ("distinct", "reused"),
}
_GROUP_OF = {measure: group for group, measures in _GROUPS.items() for measure in measures}


@dataclass(frozen=True)
class Derived(Feature):
    """Reads as a plain number in sentences, under a name of its own.

    >>> Derived(measure="waits", subject="maximum").name
    'The longest of the waits between steps'
    """

    kind: Kind = "number"
    measure: str = ""
    then: str = ""  # the second activity of `follows`

    @property
    def name(self) -> str:
        if self.measure in SERIES:
            return f"The {STATISTICS[self.subject][0]} of the {SERIES[self.measure]}"
        if self.measure == "embedding":
            return f"Embedding of the steps, dimension {self.subject}"
        return _NAMES_AND_UNITS[self.measure][0].format(
            subject=quoted(self.subject), then=quoted(self.then), column=quoted(self.column)
        )

    @property
    def unit(self) -> Unit:
        if self.measure in SERIES:
            return STATISTICS[self.subject][1]
        return "number" if self.measure == "embedding" else _NAMES_AND_UNITS[self.measure][1]


def measure_of(feature: Feature) -> str:
    return feature.measure if isinstance(feature, Derived) else feature.kind


def group_of(feature: Feature) -> str:
    return _GROUP_OF.get(measure_of(feature), "Other columns")
