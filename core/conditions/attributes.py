"""Conditions on a column's values. A case meets one if any of its events does."""

from dataclasses import dataclass

import polars as pl

from ..amounts import case_amounts
from ..arrays import Mask
from ..errors import InputError, not_found
from ..formatting import listed, number, quoted
from ..log import EventLog
from ..memo import per_log
from ..mining.dfg import activity_names
from ..mining.people import performer_names
from .condition import Condition, cases_with, within
from .values import Names, check_range, range_in_words


def column_names(log: EventLog) -> list[str]:
    """The columns that conditions can name, as `convert` calls them."""
    own = {"amount": log.has_amounts, "resource": bool(log.resources)}
    names = [name for name, is_there in own.items() if is_there]
    return list(dict.fromkeys([*names, *log.attributes.columns, "activity", "case_id"]))


def column_values(log: EventLog, column: str) -> pl.Series:
    """One value a case for its id and amount, else one an event. The file's headings work too."""
    roles = log.roles
    headings = {roles.amount: "amount", roles.resource: "resource", roles.activity: "activity"}
    headings |= {roles.case[0]: "case_id"} if len(roles.case) == 1 else {}
    known = {name: name for name in ("amount", "resource", *column_names(log))}
    known |= {k: v for k, v in headings.items() if k and k not in log.attributes.columns}
    folded = {name.casefold(): meant for name, meant in known.items()}
    name = known.get(column) or folded.get(column.casefold().removeprefix("case:"))
    if name is None:
        raise not_found("column", column, column_names(log))
    if name in log.attributes.columns:
        return log.attributes[name]
    if name == "amount":
        return pl.Series(name, case_amounts(log), nan_to_null=True)
    if name == "resource":
        return performer_names(log, log.resource).alias(name)
    return log.case_ids if name == "case_id" else activity_names(log, log.activity).alias(name)


@per_log
def common_values(log: EventLog, column: str, most: int = 1000) -> list[str]:
    counts = column_values(log, column).drop_nulls().alias("value").value_counts()
    return (
        counts.sort("count", "value", descending=[True, False])
        .head(most)["value"]
        .cast(pl.String)
        .to_list()
    )


def _cases(log: EventLog, values: pl.Series, holds: Mask) -> Mask:
    return holds if len(values) == log.n_cases else cases_with(log, holds)


@dataclass(frozen=True)
class AttributeValue(Condition):
    """The empty text stands for a case that has no value."""

    kind = "attribute_value"
    column: str
    values: Names

    def check(self, log: EventLog) -> None:
        column = column_values(log, self.column)
        found = self._typed(column).is_in(column.implode()).fill_null(False)
        for value, is_found in zip(self.values, found, strict=True):
            if value and not is_found:
                known = common_values(log, self.column)
                raise not_found(f"value of {quoted(self.column)}", value, known)

    def matches(self, log: EventLog) -> Mask:
        column = column_values(log, self.column)
        cases = _cases(log, column, self.holds(column))
        if "" in self.values:
            return cases | ~_cases(log, column, column.is_not_null().to_numpy())
        return cases

    def holds(self, column: pl.Series) -> Mask:
        return column.is_in(self._typed(column).implode()).fill_null(False).to_numpy()

    def words(self) -> str:
        values = (quoted(value) if value else "empty" for value in self.values)
        return f"{quoted(self.column)} is {listed(values, 'or', most=2)}"

    def _typed(self, column: pl.Series) -> pl.Series:
        texts = pl.Series(self.values, dtype=pl.String)
        if column.dtype != pl.String:
            return texts.cast(column.dtype, strict=False)
        # TOML's true stands for however the file spells it.
        flags = {"true", "false"} & set(self.values)
        spelled = (v for v in column.unique().drop_nulls() if v.lower() in flags) if flags else ()
        return texts.replace({value.lower(): value for value in spelled})


@dataclass(frozen=True)
class AttributeRange(Condition):
    kind = "attribute_range"
    column: str
    min: float | None = None
    max: float | None = None

    def validate(self) -> None:
        check_range(self.min, self.max, "min and max")

    def check(self, log: EventLog) -> None:
        column = column_values(log, self.column)
        if not (column.dtype.is_numeric() and column.count()):
            raise InputError(
                f"The column {quoted(self.column)} holds no numbers. Filter on its values instead."
            )

    def matches(self, log: EventLog) -> Mask:
        column = column_values(log, self.column)
        return _cases(log, column, within(column.cast(pl.Float64).to_numpy(), self.min, self.max))

    def words(self) -> str:
        return f"{quoted(self.column)} is {range_in_words(self.min, self.max, number)}"
