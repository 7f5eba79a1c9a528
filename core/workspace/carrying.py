"""Carrying verdicts to a later extract of the same process."""

from collections import Counter
from dataclasses import dataclass, replace

import polars as pl

from ..errors import InputError
from ..formatting import counted
from ..log import EventLog
from ..writing.event_table import event_table
from .store import StoredLog, Workspace
from .verdicts import Verdicts


@dataclass(frozen=True)
class Carry:
    """The ids of the earlier extract's reviewed cases, by what the later one has of them."""

    same: tuple[str, ...]
    changed: tuple[str, ...]  # in its steps, their performers or their amounts
    strangers: tuple[str, ...]  # the same id, but not one step in common
    absent: tuple[str, ...]

    def __str__(self) -> str:
        parts = {
            "unchanged": self.same,
            "changed since, carried and marked so": self.changed,
            "with the same id but no step in common, not carried": self.strangers,
            "not in this log": self.absent,
        }
        found = (f"{counted(len(ids), 'case')} {what}" for what, ids in parts.items() if ids)
        return "; ".join(found) or "no verdicts"


def plan_carry(workspace: Workspace, earlier: StoredLog, later: StoredLog) -> Carry:
    if not (earlier.log.roles.case and later.log.roles.case):
        raise InputError(
            "Cases that are only numbered by their row cannot be found again in another file. "
            "Read both files with a case id column."
        )
    reviewed = list(Verdicts(workspace, earlier).standings())
    before, now = _steps(earlier.log, reviewed), _steps(later.log, reviewed)
    groups: dict[str, list[str]] = {"same": [], "changed": [], "strangers": [], "absent": []}
    for case in reviewed:
        if case not in now:
            groups["absent"].append(case)
        elif not {step[:2] for step in before.get(case, ())} & {step[:2] for step in now[case]}:
            groups["strangers"].append(case)
        else:
            groups["same" if before[case] == now[case] else "changed"].append(case)
    return Carry(**{name: tuple(ids) for name, ids in groups.items()})


def carry_verdicts(workspace: Workspace, earlier: StoredLog, later: StoredLog) -> Carry:
    """Copies the history of each case that is in both. Doing it again adds only what is new."""
    carry, history = plan_carry(workspace, earlier, later), Verdicts(workspace, earlier).history()
    origins = dict.fromkeys(carry.same, earlier.name)
    origins |= dict.fromkeys(carry.changed, f"{earlier.name}, before the case changed")
    carried = (replace(e, origin=origins[e.case_id]) for e in history if e.case_id in origins)
    Verdicts(workspace, later).append(carried, origin=earlier.name)
    return carry


def _steps(log: EventLog, case_ids: list[str]) -> dict[str, Counter[tuple[object, ...]]]:
    """Each step's activity, day, performer and amount. Exports differ in how they spell a time."""
    table = event_table(log.keep_cases(log.case_ids.is_in(case_ids).to_numpy()))
    day = pl.col("timestamp").str.head(10)
    steps: dict[str, Counter[tuple[object, ...]]] = {}
    for row in table.select("case_id", "activity", day, "resource", "amount").iter_rows():
        steps.setdefault(row[0], Counter())[row[1:]] += 1
    return steps
