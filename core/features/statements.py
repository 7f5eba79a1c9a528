"""A feature's value as the start of a sentence about one case."""

from ..formatting import counted, quoted
from .derived import SERIES, Derived
from .feature import NIGHT, Feature

# What the counted steps have in common.
_STEPS = {
    "other_activities": "of a rare activity",
    "performer": "by {subject}",
    "other_performers": "by less active performers",
    "night": NIGHT,
    "weekend": "at the weekend",
    "night_by_people": f"by a person {NIGHT}",
    "weekend_by_people": "by a person at the weekend",
    "value_count": "where {column} is {subject}",
    "other_value_count": "where {column} has a less common value",
}
# What a flag says when it is off.
_DENIALS = {
    "no_amount": "Has an amount",
    "blank": "{column} is filled in",
    "has_value": "{column} is not {subject}",
    "has_other_value": "{column} has none of the less common values",
}
# The statistics whose names mean nothing to most readers.
_STATISTICS = {
    "deviation": "The {series} typically differ from their average by {value}",
    "variance": "The {series} rate {value} for being spread out",
    "lower_quartile": "The shortest quarter of the {series} goes up to {value}",
    "upper_quartile": "The longest quarter of the {series} begins at {value}",
    "interquartile_range": "The middle half of the {series} spans {value}",
    "geometric_mean": "With long ones counting less, the {series} average {value}",
    "harmonic_mean": "With short ones counting most, the {series} average {value}",
    "skewness": "The {series} rate {value} for having a few far longer than the rest",
    "kurtosis": "The {series} rate {value} for having a few far from the rest",
    "variation": "The {series} rate {value} for being uneven",
    "entropy": "The {series} rate {value} for being many and alike",
    "histogram_skewness": "The {series} rate {value} for bunching at a few lengths",
    "histogram_kurtosis": "The {series} rate {value} for bunching at one length",
}


def statement(feature: Feature, value: float) -> str:
    """
    >>> statement(Feature("activity", "Pay"), 2), statement(Feature("performer", "Ann"), 1)
    ('“Pay” occurs 2 times', 'Has 1 step by “Ann”')
    >>> statement(Derived(measure="reused", column="Device"), 1)
    'Has 1 value of “Device” that an earlier case used'
    >>> statement(Derived(measure="follows", subject="Order", then="Pay"), 0)
    '“Order” never leads straight to “Pay”'
    >>> statement(Derived(measure="waits", subject="variation"), 2)
    'The waits between steps rate 2 for being uneven'
    >>> statement(Feature("has_value", "false", "Urgent"), 0)
    '“Urgent” is true or not known'
    """
    if (
        isinstance(feature, Derived)
        and feature.measure in SERIES
        and feature.subject in _STATISTICS
    ):
        words = _STATISTICS[feature.subject]
        return words.format(series=SERIES[feature.measure], value=feature.show(value))
    if feature.kind == "has_value" and feature.subject == "false" and not value:
        return f"{quoted(feature.column)} is true or not known"
    if isinstance(feature, Derived) and feature.measure == "reused":
        values = counted(value, "value") if value else "no value"
        return f"Has {values} of {quoted(feature.column)} that an earlier case used"
    if isinstance(feature, Derived) and feature.measure == "follows":
        path = f"leads straight to {quoted(feature.then)}"
        often = {0: f"never {path}", 1: f"{path} once"}.get(int(value))
        return f"{quoted(feature.subject)} {often or path + ' ' + counted(value, 'time')}"
    match feature.kind:
        case "steps":
            return f"Has {counted(value, 'step')}"
        case "duration":
            return f"Lasts {feature.show(value)}"
        case "amount":
            return f"The amount is {feature.show(value)}"
        case "people":
            return f"Involves {counted(value, 'person', 'people') if value else 'no person'}"
        case "activity":
            often = {0: "never occurs", 1: "occurs once"}.get(int(value))
            return f"{quoted(feature.subject)} {often or 'occurs ' + counted(value, 'time')}"
        case "wait":
            before = f"before {quoted(feature.subject)}"
            return f"The longest wait {before} is {feature.show(value)}"
        case "distinct":
            different = counted(value, "value", "different values")
            return f"Has {different} of {quoted(feature.column)}"
        case "number" | "lowest" | "highest":
            return f"{feature.name} is {feature.show(value)}"
    names = {"subject": quoted(feature.subject), "column": quoted(feature.column)}
    if feature.unit == "flag":
        return feature.name if value else _DENIALS[feature.kind].format(**names)
    steps = counted(value, "step") if value else "no step"
    return f"Has {steps} {_STEPS[feature.kind].format(**names)}"
