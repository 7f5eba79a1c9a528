"""Carrying verdicts to a later extract of the same process."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from ..formatting import counted
from ..log import EventLog
from ..periods import DAY
from .store import StoredLog, Workspace
from .verdicts import Verdicts


@dataclass(frozen=True)
class Carry:
    """The ids of the earlier extract's reviewed cases, by what the later one has of them."""

    same: tuple[str, ...]
    grown: tuple[str, ...]  # with steps that the reviewer never saw
    strangers: tuple[str, ...]  # the same id, but not one step in common
    absent: tuple[str, ...]

    def __str__(self) -> str:
        parts = {
            "unchanged": self.same,
            "with new steps since, carried and marked so": self.grown,
            "with the same id but no step in common, not carried": self.strangers,
            "not in this log": self.absent,
        }
        found = (f"{counted(len(ids), 'case')} {what}" for what, ids in parts.items() if ids)
        return "; ".join(found) or "no verdicts"


def plan_carry(workspace: Workspace, earlier: StoredLog, later: StoredLog) -> Carry:
    reviewed = list(Verdicts(workspace, earlier).standings())
    before, now = _steps(earlier.log, reviewed), _steps(later.log, reviewed)
    matched = now.join(
        before.with_columns(seen=True), on=before.columns, how="left", nulls_equal=True
    )
    cases = matched.group_by("case").agg(seen=pl.col("seen").count(), steps=pl.len())
    found = {case: (seen, steps) for case, seen, steps in cases.iter_rows()}
    groups: dict[str, list[str]] = {"same": [], "grown": [], "strangers": [], "absent": []}
    for case in reviewed:
        seen, steps = found.get(case, (0, 0))
        name = (
            "absent"
            if not steps
            else "strangers"
            if not seen
            else "same"
            if seen == steps
            else "grown"
        )
        groups[name].append(case)
    return Carry(**{name: tuple(ids) for name, ids in groups.items()})


def carry_verdicts(workspace: Workspace, earlier: StoredLog, later: StoredLog) -> Carry:
    """Copies the history of each case that is in both. Doing it again adds only what is new."""
    carry, history = plan_carry(workspace, earlier, later), Verdicts(workspace, earlier).history()
    origins = dict.fromkeys(carry.same, earlier.name)
    origins |= dict.fromkeys(carry.grown, f"{earlier.name}, before some of its steps")
    carried = (replace(e, origin=origins[e.case_id]) for e in history if e.case_id in origins)
    Verdicts(workspace, later).append(carried, origin=earlier.name)
    return carry


def _steps(log: EventLog, case_ids: list[str]) -> pl.DataFrame:
    """With each step's day and not its time, which another export may spell less finely."""
    part = log.keep_cases(log.case_ids.is_in(case_ids).to_numpy())
    steps = pl.DataFrame(
        {
            "case": part.case_ids.gather(part.case),
            "activity": pl.Series(part.activities, dtype=pl.String).gather(part.activity),
            "day": np.floor(part.local_time / DAY),
        }
    )
    return steps.with_columns(nth=pl.int_range(pl.len()).over(steps.columns))
