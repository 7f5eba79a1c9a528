"""One scheme in one case, and the copy of a log that carries some."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl

from ...amounts import with_amounts_fixed
from ...arrays import Ints
from ...log import EventLog


class CannotPlantError(Exception):
    """The log cannot carry a scheme. The message says why, as a sentence."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Plant:
    """Steps count from 0 within the changed case."""

    case: int
    story: str  # what was done, as a sentence
    rows: Ints  # for each step, the event of the log that it is a copy of
    # Column of `EventLog.events` -> step -> its new value. Times are microseconds; NaN is blank.
    changes: Mapping[str, Mapping[int, float]] = field(default_factory=dict)
    # Attribute -> step -> the event of the log whose value it takes.
    borrowed: Mapping[str, Mapping[int, int]] = field(default_factory=dict)
    activity: int | None = None  # of the step that it is about
    amount: float | None = None  # the case's new amount
    partner: int | None = None  # another case that the scheme draws in
    steps: tuple[int, ...] = ()  # those that a true reason points to
    mention: str  # what a true reason says, where there is no step to point to


Planter = Callable[[int, np.random.Generator], Plant | None]  # None: that case cannot carry it


def planted_copy(log: EventLog, plants: Sequence[Plant]) -> EventLog:
    """The log with these changes, at most one a case. Cases keep their positions."""
    lengths = log.case_lengths.copy()
    pieces, done = [], 0
    for plant in sorted(plants, key=lambda plant: plant.case):
        pieces += [np.arange(done, log.bounds[plant.case]), plant.rows]
        lengths[plant.case], done = len(plant.rows), log.bounds[plant.case + 1]
    rows = np.concatenate([*pieces, np.arange(done, log.n_events)])
    firsts = np.cumsum(lengths) - lengths

    def edits(of: Callable[[Plant], Mapping[int, float]]) -> tuple[list[int], list[float]]:
        found = {int(firsts[p.case]) + step: new for p in plants for step, new in of(p).items()}
        return list(found), list(found.values())

    events = log.events[rows]
    for name in {name for plant in plants for name in plant.changes}:
        at, values = edits(lambda plant: plant.changes.get(name, {}))  # noqa: B023
        events = events.with_columns(_with_values(events[name], at, values))
    attributes = []
    for column in log.attributes:
        at, sources = edits(lambda plant: plant.borrowed.get(column.name, {}))  # noqa: B023
        taken = rows.copy() if at else rows
        taken[at] = sources
        attributes.append(column.gather(taken))

    # A step that is dropped or doubled must not change its case's amount as well.
    amounts = with_amounts_fixed(log).fixed_amounts
    if amounts is not None:
        new = {plant.case: plant.amount for plant in plants if plant.amount is not None}
        amounts = amounts.with_columns(_with_values(amounts["amount"], [*new], [*new.values()]))
    return replace(log, events=events, attributes=pl.DataFrame(attributes), fixed_amounts=amounts)


def _with_values(column: pl.Series, at: list[int], values: list[float]) -> pl.Series:
    physical = column.to_physical().clone()
    new = pl.Series(np.array(values, dtype=float), nan_to_null=True).cast(physical.dtype)
    return physical.scatter(at, new).cast(column.dtype) if at else column
