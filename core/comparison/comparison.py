"""A comparison of two groups, for the dashboard and for Python."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from ..conditions.condition import Condition
from ..conditions.filtering import check_filters
from ..errors import InputError
from ..formatting import counted, quoted
from ..log import EventLog
from .differences import find_differences, not_compared
from .groups import Group, Groups, group_at, group_where, label_groups
from .routes import Routes, compare_routes
from .times import case_times, step_waits

if TYPE_CHECKING:
    import pandas as pd

FEW_CASES = 30

Choice = Condition | Iterable[Condition] | Iterable[str]


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """Its tables call the groups `first` and `second`. Times are in seconds."""

    log: EventLog
    groups: Groups

    def __post_init__(self) -> None:
        first, second = self.groups
        for group in self.groups:
            if not group.size:
                raise InputError(
                    f"The group {quoted(group.name)} has no cases, so there is nothing to "
                    "compare. Choose other groups, or remove a filter."
                )
        if first.marks == second.marks:
            raise InputError("Both groups hold the very same cases. Change one of them.")

    def __repr__(self) -> str:
        sides = (f"{group.name} ({counted(group.size, 'case')})" for group in self.groups)
        return f"<Comparison: {' against '.join(sides)}>"

    @property
    def notices(self) -> list[str]:
        """Whether the groups overlap, leave cases out, or are small."""
        first, second = (group.members for group in self.groups)
        notices = []
        if both := int((first & second).sum()):
            notices.append(
                f"The groups overlap: {counted(both, 'case')} in both, counted in each. "
                "That makes them look more alike."
            )
        if neither := int((~(first | second)).sum()):
            notices.append(f"In neither group: {counted(neither, 'case')}.")
        if (fewest := min(group.size for group in self.groups)) < FEW_CASES:
            notices.append(
                f"With only {counted(fewest, 'case')} in a group, shares are rough and only "
                "large differences can be told from chance."
            )
        return notices

    @property
    def not_compared(self) -> dict[str, str]:
        return not_compared(self.log, self.groups)

    @property
    def routes(self) -> Routes:
        return compare_routes(self.log, self.groups)

    def case_ids(self) -> tuple[list[str], list[str]]:
        first, second = (self.log.case_ids.gather(group.cases).to_list() for group in self.groups)
        return first, second

    def difference_table(self) -> pl.DataFrame:
        rows = [
            (each.words, *each.counts, *each.totals, *each.shares, each.strength)
            for each in find_differences(self.log, self.groups)
        ]
        counts = dict.fromkeys(("first_cases", "second_cases", "first_of", "second_of"), int)
        shares = dict.fromkeys(("first_share", "second_share", "strength"), float)
        return pl.DataFrame(rows, {"difference": str, **counts, **shares}, orient="row")

    @property
    def differences(self) -> "pd.DataFrame":
        """What differs most, in words, with each group's count, total and share."""
        return self.difference_table().to_pandas()

    @property
    def steps(self) -> "pd.DataFrame":
        return self.routes.steps.to_pandas()

    @property
    def paths(self) -> "pd.DataFrame":
        return self.routes.paths.to_pandas()

    @property
    def starts(self) -> "pd.DataFrame":
        return self.routes.starts.to_pandas()

    @property
    def ends(self) -> "pd.DataFrame":
        return self.routes.ends.to_pandas()

    @property
    def durations(self) -> "pd.DataFrame":
        """Quantiles of each group's case durations, longest waits and mean waits."""
        return with_sides(case_times(self.log, self.groups)).to_pandas()

    @property
    def waits(self) -> "pd.DataFrame":
        """Quantiles of each group's waits before each activity."""
        return with_sides(step_waits(self.log, self.groups)).to_pandas()


def compare(log: EventLog, first: Choice | None = None, second: Choice | None = None) -> Comparison:
    """Compare two groups, each given as a condition, several conditions, or case ids.

    Without `second`, the first group stands against the rest. Without either, the label decides.
    """
    if first is not None:
        group = _group(log, first, "First group")
        other = group.the_rest() if second is None else _group(log, second, "Second group")
        return Comparison(log, (group, other))
    if second is not None or log.roles.label is None:
        raise InputError(
            "Name the first group, as a condition or as case ids. Only a log with a label "
            "can be compared without."
        )
    return Comparison(log, label_groups(log))


def with_sides(boxes: pl.DataFrame) -> pl.DataFrame:
    return boxes.with_columns(pl.col("group").replace_strict({0: "first", 1: "second"}))


def _group(log: EventLog, choice: Choice, name: str) -> Group:
    items = [choice] if isinstance(choice, Condition | str) else list(choice)
    if filters := tuple(item for item in items if isinstance(item, Condition)):
        if len(filters) < len(items):
            raise InputError("Give a group either as conditions or as case ids, not as both.")
        check_filters(log, filters)
        return group_where(log, filters)
    ids = pl.Series(list(map(str, items)), dtype=pl.String)
    for unknown in ids.filter(~ids.is_in(log.case_ids.implode())).head(1):
        log.case_index(unknown)  # raises, naming it
    return group_at(log, np.flatnonzero(log.case_ids.is_in(ids.implode()).to_numpy()), name)
