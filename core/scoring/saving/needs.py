"""What a model reads of a log, so that a log without it is refused by name."""

from collections.abc import Iterator
from dataclasses import dataclass, field, fields, is_dataclass

from ...errors import InputError
from ...features.derived import measure_of
from ...features.feature import Feature
from ...formatting import listed, quoted
from ...log import EventLog
from ..detectors.default.columns import NameColumn
from ..detectors.default.scorer import DefaultModel
from ..scorer import Model
from .headings import Headings

_OPTIONS = {"times": "--timestamp", "performers": "--resource", "amounts": "--amount"}
_READ_BY = {
    "times": (
        *("duration", "wait", "night", "weekend", "night_by_people", "weekend_by_people"),
        *("waits", "elapsed", "reached", "wait_before", "wait_after", "hour", "weekday", "reused"),
    ),
    "performers": ("people", "performer", "other_performers"),
    "amounts": ("amount", "no_amount"),
}


@dataclass(frozen=True)
class Needs:
    roles: tuple[str, ...]  # of "times", "performers" and "amounts"
    columns: tuple[str, ...]
    headings: Headings | None = field(default=None, compare=False)

    @classmethod
    def of(cls, model: Model, log: EventLog) -> "Needs":
        """`log` is the one that it was fitted on."""
        parts = list(_parts(model))
        kinds = {measure_of(part) for part in parts if isinstance(part, Feature)}
        reads_all = isinstance(model, DefaultModel)
        roles = (r for r in _present(log) if reads_all or kinds.intersection(_READ_BY[r]))
        named = {
            part.name if isinstance(part, NameColumn) else getattr(part, "column", None)
            for part in parts
        }
        columns = tuple(name for name in log.attributes.columns if name in named)
        return cls(tuple(roles), columns, Headings.of(log))

    def check(self, log: EventLog) -> None:
        # A few cases may happen to leave a column blank. That is drift, not a missing column.
        roles, present = log.roles, _present(log)
        named = {"times": roles.timestamp, "performers": roles.resource, "amounts": roles.amount}
        lacking = [role for role in self.roles if role not in present and not named[role]]
        columns = [quoted(name) for name in self.columns if name not in log.attributes.columns]
        missing, remedies = list(lacking), []
        if lacking:
            options = listed(_OPTIONS[role] for role in lacking)
            remedies.append(
                f"If they are in the file, name them on the Load page or with {options}."
            )
        if columns:
            missing.append(f"the column{'s' * (len(columns) > 1)} {listed(columns, most=12)}")
            remedies.append("Columns are matched by their headings.")
        if missing:
            raise InputError(
                f"The model relies on {listed(missing)}, which this log lacks. "
                f"{' '.join(remedies)} Export the log again, or fit a model on this one."
            )


def _present(log: EventLog) -> list[str]:
    has = {"times": log.has_times, "performers": bool(log.resources), "amounts": log.has_amounts}
    return [role for role in has if has[role]]


def _parts(value: object) -> Iterator[object]:
    """Every dataclass within a model."""
    if is_dataclass(value):
        yield value
        value = [getattr(value, own.name) for own in fields(value)]
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if isinstance(value, tuple | list):
        for item in value:
            yield from _parts(item)
