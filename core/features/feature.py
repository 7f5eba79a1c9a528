"""One measurable thing about a case, identified by names so that it means the same in any log."""

from dataclasses import dataclass
from typing import Literal

from ..formatting import duration, money, number, quoted, shortened

Unit = Literal["count", "seconds", "amount", "number", "flag"]
Kind = Literal[
    "steps",
    "duration",
    "amount",
    "no_amount",
    "people",
    "activity",
    "other_activities",
    "performer",
    "other_performers",
    "night",
    "weekend",
    "night_by_people",
    "weekend_by_people",
    "number",
    "lowest",
    "highest",
    "blank",
    "has_value",
    "has_other_value",
    "value_count",
    "other_value_count",
    "wait",
    "distinct",
]

NIGHT_HOURS = (22, 6)
NIGHT = "at night ({:02}:00 to {:02}:00)".format(*NIGHT_HOURS)

_NAMES_AND_UNITS: dict[Kind, tuple[str, Unit]] = {
    "steps": ("Number of steps", "count"),
    "duration": ("Duration", "seconds"),
    "amount": ("Amount", "amount"),
    "no_amount": ("Has no amount", "flag"),
    "people": ("People involved", "count"),
    "activity": ("Times {subject} occurs", "count"),
    "other_activities": ("Steps of rare activities", "count"),
    "performer": ("Steps by {subject}", "count"),
    "other_performers": ("Steps by less active performers", "count"),
    "night": (f"Steps {NIGHT}", "count"),
    "weekend": ("Steps at the weekend", "count"),
    "night_by_people": (f"Steps by people {NIGHT}", "count"),
    "weekend_by_people": ("Steps by people at the weekend", "count"),
    "number": ("{column}", "number"),
    "lowest": ("Lowest {column}", "number"),
    "highest": ("Highest {column}", "number"),
    "blank": ("{column} is blank", "flag"),
    "has_value": ("{column} is {subject}", "flag"),
    "has_other_value": ("{column} has a less common value", "flag"),
    "value_count": ("Steps where {column} is {subject}", "count"),
    "other_value_count": ("Steps where {column} has a less common value", "count"),
    "wait": ("Longest wait before {subject}", "seconds"),
    "distinct": ("Different values of {column}", "count"),
}


@dataclass(frozen=True)
class Feature:
    """
    >>> feature = Feature("activity", "Pay")
    >>> feature.name, feature.unit, feature.show(1200)
    ('Times “Pay” occurs', 'count', '1,200')
    """

    kind: Kind
    subject: str = ""  # the activity, performer, attribute value or currency
    column: str = ""  # the attribute that it reads, if any
    besides: tuple[str, ...] = ()  # the names that a feature of "other" ones does not count

    @property
    def name(self) -> str:
        if self.kind == "amount" and self.subject:
            return f"Amount in {shortened(self.subject)}"
        template = _NAMES_AND_UNITS[self.kind][0]
        return template.format(subject=quoted(self.subject), column=quoted(self.column))

    @property
    def unit(self) -> Unit:
        """A `flag` is 1 where the name holds for the case, else 0."""
        return _NAMES_AND_UNITS[self.kind][1]

    def show(self, value: float) -> str:
        """A value of this feature as people write it."""
        match self.unit:
            case "seconds":
                return duration(value)
            case "amount":
                return money(value, self.subject)
            case "flag":
                return "yes" if value else "no"
            case _:
                return number(value)
