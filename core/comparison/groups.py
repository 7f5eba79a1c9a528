"""Ways to pick a group of cases. A group remembers what defined it, which is then no discovery."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta

import numpy as np

from ..arrays import Ints, Mask, marked
from ..conditions.activities import KeepActivities
from ..conditions.attributes import AttributeRange, AttributeValue, column_values
from ..conditions.condition import Condition
from ..conditions.filtering import Filters, apply_filters, shown_among_all
from ..conditions.timing import Duration, Period
from ..errors import InputError
from ..features.labels import case_labels
from ..log import EventLog
from ..periods import case_days

_FIELDS_NAMING_STEPS = ("activity", "activities", "needs", "first", "second", "ends")


@dataclass(frozen=True)
class Group:
    """Some cases of one log. Equal groups share their remembered results."""

    name: str
    marks: bytes  # one a case: unlike an array, bytes can be hashed
    columns: frozenset[str] = frozenset()  # that define it; also `amount`, `resource`, `duration`
    steps: frozenset[str] = frozenset()  # activities that define it

    @property
    def members(self) -> Mask:
        return np.frombuffer(self.marks, dtype=bool)

    @property
    def cases(self) -> Ints:
        return np.flatnonzero(self.members)

    @property
    def size(self) -> int:
        return int(np.count_nonzero(self.members))

    def the_rest(self) -> "Group":
        return replace(self, name="The rest", marks=(~self.members).tobytes())


Groups = tuple[Group, Group]


def group_at(log: EventLog, cases: Ints, name: str) -> Group:
    """The cases at these positions."""
    return Group(name, marked(cases, log.n_cases).tobytes())


def group_where(log: EventLog, filters: Sequence[Condition]) -> Group:
    """The cases that pass every filter."""
    if any(isinstance(condition, KeepActivities) for condition in filters):
        raise InputError(
            "Keeping only some steps picks no group of cases. "
            "Filter the whole log that way, and then compare."
        )
    name = "; ".join(map(str, filters)) or "All cases"
    return _defined_by(filters, group_at(log, apply_filters(log, tuple(filters)).cases, name), log)


def view_and_rest(scope: EventLog, view: Filters) -> tuple[EventLog, Groups]:
    """The cases that the view shows, and those that it hides. Both lack the steps that it cuts."""
    log, shown = shown_among_all(scope, view)
    choosing = [condition for condition in view if not isinstance(condition, KeepActivities)]
    group = _defined_by(choosing, Group("Filtered", shown.tobytes()), log)
    return log, (group, group.the_rest())


def _defined_by(filters: Sequence[Condition], group: Group, log: EventLog) -> Group:
    columns: set[str] = set()
    steps: set[str] = set()
    for condition in filters:
        if isinstance(condition, AttributeValue | AttributeRange):
            columns.add(column_values(log, condition.column).name)
        elif isinstance(condition, Duration):
            columns.add("duration")
        for field in _FIELDS_NAMING_STEPS:
            named = getattr(condition, field, None) or ()
            steps.update([named] if isinstance(named, str) else named)
    return replace(group, columns=frozenset(columns), steps=frozenset(steps))


def label_groups(log: EventLog) -> Groups:
    """Cases labelled yes, and cases labelled no. One without a label is in neither."""
    labels = case_labels(log)
    is_fraud = "fraud" in str(log.roles.label).casefold()
    yes, no = ("Fraud", "Legitimate") if is_fraud else ("Labelled yes", "Labelled no")
    return Group(yes, (labels == 1).tobytes()), Group(no, (labels == 0).tobytes())


def halves(log: EventLog) -> tuple[Period, Period] | None:
    """The two periods that share the cases most evenly; None if all start on one day."""
    starts = case_days(log)[0]
    days, counts = np.unique(starts[~np.isnat(starts)], return_counts=True)
    if len(days) < 2:
        return None
    cut: date = days[np.argmin(np.abs(np.cumsum(counts)[:-1] - counts.sum() / 2))].item()
    return Period(days[0].item(), cut), Period(cut + timedelta(days=1), days[-1].item())
