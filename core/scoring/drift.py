"""How a log differs from the one that a model learned from, by the population stability index."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from ..amounts import case_amounts, case_currencies
from ..arrays import Floats
from ..features.columns import IDENTIFIER, columns_left_out, is_quantity
from ..formatting import counted, duration, listed, number, percent, quoted
from ..log import EventLog
from ..memo import per_log

if TYPE_CHECKING:
    import pandas as pd

MODERATE, LARGE = 0.1, 0.25  # the usual marks for the index
_BINS = 10
_COMMON_NAMES = 30
_TITLES = {
    "activities": "Activities",
    "steps": "Number of steps",
    "times": "Duration",
    "performers": "Performers",
    "amounts": "Amount",
    "currency": "Currency",
}


@dataclass(frozen=True, eq=False)
class Aspect:
    """How one thing was spread in the training log: over its common names, or between edges."""

    source: str  # a key of `_TITLES`, or "column"
    column: str
    names: pl.Series | None  # all of them, the commonest first
    edges: Floats | None
    shares: Floats  # the last is that of blanks
    n_cases: int

    @property
    def title(self) -> str:
        return quoted(self.column) if self.column else _TITLES[self.source]

    def names_in(self, log: EventLog) -> set[str]:
        """For a short log."""
        return set(_values(log, self.source, self.column).cast(pl.String).to_list()) - {None}

    @property
    def bins(self) -> list[str]:
        if self.names is not None:
            common = self.names.head(_COMMON_NAMES)
            return [
                *(f"of {quoted(name)}" for name in common),
                "of rare or new values",
                "of blanks",
            ]
        show = duration if self.source == "times" else number
        edges = [] if self.edges is None else [show(edge) for edge in self.edges]
        if not edges:
            return ["filled in", "of blanks"]
        between = (f"from {low} to {high}" for low, high in pairwise(edges))
        return [f"up to {edges[0]}", *between, f"over {edges[-1]}", "of blanks"]


@dataclass(frozen=True)
class Shift:
    title: str
    index: float  # less twice what chance alone would give at these sizes
    largest_change: str
    unseen: tuple[str, ...]  # names that the training log did not have

    @property
    def size(self) -> str:
        return "large" if self.index >= LARGE else "moderate" if self.index >= MODERATE else "small"


@dataclass(frozen=True)
class Drift:
    shifts: tuple[Shift, ...]  # the largest first

    @property
    def moved(self) -> list[Shift]:
        return [shift for shift in self.shifts if shift.index >= MODERATE]

    @property
    def notices(self) -> list[str]:
        notices = ["No drift from the training log stands out."]
        if self.moved:
            sizes = listed(f"{shift.title} ({shift.size})" for shift in self.moved)
            notices = [
                f"Drift from the training log: {sizes}. {self.moved[0].title}: "
                f"{self.moved[0].largest_change}. Scores are less sure; consider training again."
            ]
        return notices + [unseen_remark(s.title, s.unseen) for s in self.shifts if s.unseen]

    def table(self) -> "pd.DataFrame":
        """`aspect`, `index`, `size`, `largest_change` and the number of `unseen` values."""
        rows = [(s.title, s.index, s.size, s.largest_change, len(s.unseen)) for s in self.shifts]
        names = ["aspect", "index", "size", "largest_change", "unseen"]
        return pl.DataFrame(rows, names, orient="row").to_pandas()


def unseen_remark(title: str, names: Collection[str]) -> str:
    some = listed(map(quoted, names), most=3)
    return f"{title}: {counted(len(names), 'value')} that the model has never seen ({some})."


def aspects_of(
    log: EventLog, roles: Collection[str], columns: Collection[str]
) -> tuple[Aspect, ...]:
    """`roles` are those of "times", "performers" and "amounts" that matter."""
    sources = ["activities", "steps", *roles]
    sources += ["currency"] if "amounts" in roles and log.roles.currency else []
    wanted = [*((source, "") for source in sources), *(("column", name) for name in columns)]
    return tuple(_aspect(log, source, column) for source, column in wanted)


@per_log
def measure_drift(log: EventLog, aspects: tuple[Aspect, ...]) -> Drift:
    shifts = (_shift(log, aspect) for aspect in aspects)
    return Drift(tuple(sorted(shifts, key=lambda shift: -shift.index)))


def _aspect(log: EventLog, source: str, column: str) -> Aspect:
    values, names, edges = _values(log, source, column), None, None
    if columns_left_out(log).get(column) == IDENTIFIER:
        pass  # new ones are expected, so only blanks are watched
    elif is_quantity(values) if column else values.dtype.is_numeric():
        known, cuts = values.drop_nulls().to_numpy(), np.arange(1, _BINS) / _BINS
        edges = np.unique(np.quantile(known, cuts, method="lower")) if len(known) else None
    else:
        counts = values.drop_nulls().cast(pl.String).alias("name").value_counts()
        names = counts.sort("count", "name", descending=[True, False])["name"]
    return Aspect(source, column, names, edges, _shares(values, names, edges), log.n_cases)


def _values(log: EventLog, source: str, column: str) -> pl.Series:
    match source:
        case "activities":
            return pl.Series(log.activities, dtype=pl.String).gather(log.activity)
        case "performers":
            return pl.Series([*log.resources, None], dtype=pl.String).gather(log.resource)
        case "currency":
            return case_currencies(log)
        case "column":
            return log.attributes[column]
        case "steps":
            return pl.Series(log.case_lengths)
    return pl.Series(log.case_durations if source == "times" else case_amounts(log)).fill_nan(None)


def _shares(values: pl.Series, names: pl.Series | None, edges: Floats | None) -> Floats:
    known = values.drop_nulls()
    if names is not None:
        common = names.head(_COMMON_NAMES)
        codes = known.cast(pl.String).cast(pl.Enum(common), strict=False).to_physical()
        counts = np.bincount(codes.fill_null(len(common)), minlength=len(common) + 1)
    elif edges is not None:
        numbers = known if known.dtype.is_numeric() else known.cast(pl.String)
        places = np.searchsorted(edges, numbers.cast(pl.Float64, strict=False).to_numpy())
        counts = np.bincount(places, minlength=len(edges) + 1)
    else:
        counts = np.array([len(known)])
    return np.asarray(np.append(counts, values.null_count()) / len(values))


def _shift(log: EventLog, aspect: Aspect) -> Shift:
    values = _values(log, aspect.source, aspect.column)
    then, now = aspect.shares, _shares(values, aspect.names, aspect.edges)
    # An empty bin counts as half a case of the smaller log, or its logarithm would be endless.
    least = 0.5 / min(aspect.n_cases, log.n_cases)
    old, new = np.maximum(then, least), np.maximum(now, least)
    by_chance = (np.count_nonzero(then) - 1) * (1 / aspect.n_cases + 1 / log.n_cases)
    index = float(max(((new - old) * np.log(new / old)).sum() - 2 * by_chance, 0))
    most = int(np.abs(now - then).argmax())
    change = f"the share {aspect.bins[most]} was {percent(then[most])} and is {percent(now[most])}"
    unseen: list[str] = []
    if aspect.names is not None:
        found = values.unique().drop_nulls().cast(pl.String).sort()
        unseen = found.filter(~found.is_in(aspect.names.implode())).to_list()
    return Shift(aspect.title, index, change if then[most] != now[most] else "", tuple(unseen))
