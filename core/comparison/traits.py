"""What can be said of a case: the values that it has, and its quantities."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from ..amounts import case_currencies
from ..arrays import Floats, Mask
from ..conditions.attributes import column_values
from ..features.columns import columns_left_out, is_quantity
from ..features.encoding import MOST_CURRENCIES
from ..features.feature import Feature
from ..features.measures import Measures
from ..formatting import quoted
from ..log import EventLog
from ..memo import per_log
from ..mining.people import has_people
from .gaps import gap_table
from .groups import Groups
from .occurrences import Occurrences, occurrences, step_occurrences

_CUTS = np.linspace(0.05, 0.95, 19)


@dataclass(frozen=True, eq=False)
class Values:
    """Names that a case has or lacks: steps, performers, or the values of a column."""

    column: str
    leads: tuple[str, str]  # the words before a name, for a case that has it and one that lacks it
    names: pl.Series  # null stands for a blank
    found: Occurrences

    def compared(self, groups: Groups) -> pl.DataFrame:
        table = self.found.compared(groups).rename({"code": "which"})
        if self.column == "activity":
            defining = self.names.is_in([*groups[0].steps, *groups[1].steps])
            table = table.filter(~defining.gather(table["which"]))
        return table.with_columns(first_of=groups[0].size, second_of=groups[1].size)

    def words(self, which: float, *, negated: bool) -> str:
        name = self.names[int(which)]
        return f"{self.leads[negated]} {'blank' if name is None else quoted(name)}"

    def holds(self, which: float, *, negated: bool) -> Mask:
        marks = np.full(self.found.n_cases, negated)
        marks[self.found.cases_with(int(which))] = not negated
        return marks


@dataclass(frozen=True, eq=False)
class Quantity:
    """A number a case, compared by the share of cases over a limit. Blanks count nowhere."""

    column: str
    feature: Feature
    values: Floats

    def compared(self, groups: Groups) -> pl.DataFrame:
        known = ~np.isnan(self.values)
        first, second = (np.sort(self.values[group.members & known]) for group in groups)
        if not (len(first) and len(second)):
            return pl.DataFrame()
        marks = [each[(_CUTS * len(each)).astype(int)] for each in (first, second)]
        limits = np.unique([self._rounded(mark) for mark in np.concatenate(marks).tolist()])
        over = [len(each) - np.searchsorted(each, limits, "right") for each in (first, second)]
        return gap_table(over[0], over[1], len(first), len(second)).with_columns(
            which=limits, first_of=len(first), second_of=len(second)
        )

    def words(self, which: float, *, negated: bool) -> str:
        if self.feature.unit == "count" and not which:
            return f"{self.feature.name}: {'none' if negated else 'at least 1'}"
        return f"{self.feature.name}: {'at most' if negated else 'over'} {self.feature.show(which)}"

    def holds(self, which: float, *, negated: bool) -> Mask:
        return self.values <= which if negated else self.values > which

    def _rounded(self, value: float) -> float:
        """The limit that is counted with must be the very one that the words show."""
        if self.feature.unit == "seconds":
            unit = next((size for size in (86_400, 3600, 60) if value >= size), 1)
            return round(value / unit, 1 if value < 10 * unit else 0) * unit
        is_small = abs(value) < 1 and self.feature.unit != "amount"
        return float(f"{value:.3g}") if is_small else round(value, 2)


Trait = Values | Quantity


@per_log
def unfit_columns(log: EventLog) -> dict[str, str]:
    """What no scorer reads, with the reason. Entities stay: one vendor can be the difference."""
    entities = set(log.roles.entities) - log.roles.never_evidence
    unfit = {name: why for name, why in columns_left_out(log).items() if name not in entities}
    if log.resources and "resource" not in log.attributes.columns:
        performers = column_values(log, "resource")
        copies = (column.name for column in log.attributes if column.equals(performers))
        unfit |= dict.fromkeys(copies, "a copy of the performer")
    return unfit


@per_log
def traits_of(log: EventLog) -> tuple[Trait, ...]:
    return (*_own_traits(log), *_attribute_traits(log))


def _own_traits(log: EventLog) -> Iterator[Trait]:
    steps = pl.Series(log.activities, dtype=pl.String)
    yield Values("activity", ("Has the step", "Lacks the step"), steps, step_occurrences(log))
    repeats = ("Repeats the step", "Does not repeat the step")
    yield Values("activity", repeats, steps, step_occurrences(log, repeated=True))
    features = [("steps", Feature("steps"))]
    by_people = has_people(log)
    if by_people:
        performers = pl.Series(log.resources, dtype=pl.String)
        found = occurrences(log, log.case, log.person, len(performers))
        yield Values("resource", ("Has a step by", "Has no step by"), performers, found)
        features.append(("people", Feature("people")))
    if log.has_times:
        features += [
            ("duration", Feature("duration")),
            ("night", Feature("night_by_people" if by_people else "night")),
            ("weekend", Feature("weekend_by_people" if by_people else "weekend")),
        ]
    if log.has_amounts:
        counts = case_currencies(log).alias("currency").value_counts()
        common = counts.sort("count", "currency", descending=[True, False]).head(MOST_CURRENCIES)
        features += [("amount", Feature("amount", name)) for name in common["currency"]]
    measures = Measures(log)
    for column, feature in features:
        yield Quantity(column, feature, measures.of(feature).astype(np.float64))


def _attribute_traits(log: EventLog) -> Iterator[Trait]:
    measures, unfit = Measures(log), unfit_columns(log)
    for column in log.attributes:
        name = column.name
        if name in unfit:
            continue
        if is_quantity(column) and name not in log.roles.entities:
            highest = measures.of(Feature("highest", column=name))
            lowest = measures.of(Feature("lowest", column=name))
            is_static = np.array_equal(lowest, highest, equal_nan=True)
            feature = Feature("number" if is_static else "highest", column=name)
            yield Quantity(name, feature, highest)
            blank = np.flatnonzero(np.isnan(highest))
            found = Occurrences(blank, np.zeros_like(blank), 1, log.n_cases)
            yield Values(name, _is(name), pl.Series([None], dtype=pl.String), found)
        else:
            yield _column_values(log, column)


def _column_values(log: EventLog, column: pl.Series) -> Values:
    text = column.cast(pl.String)
    names = text.unique().drop_nulls().sort()
    codes = text.cast(pl.Enum(names)).to_physical().cast(pl.Int32).fill_null(-1).to_numpy()
    is_blank = np.maximum.reduceat(codes, log.bounds[:-1]) < 0
    found = occurrences(
        log, log.case, np.where(is_blank[log.case], len(names), codes), len(names) + 1
    )
    return Values(column.name, _is(column.name), names.extend_constant(None, 1), found)


def _is(column: str) -> tuple[str, str]:
    return f"{quoted(column)} is", f"{quoted(column)} is not"
