"""The amount on each row, and its currency."""

from dataclasses import dataclass

import polars as pl

from ..errors import ChoiceNeededError
from .ledger import sums_by_currency, unreadable_cells
from .settings import Decimal, ReadSettings
from .table import Table, as_text
from .values.numbers import Numbers, parse_numbers


@dataclass(frozen=True, eq=False)
class RowAmounts:
    values: pl.Series
    currencies: pl.Series | None  # from their own column, or from several signs in the cells
    decimal: Decimal | None
    unreadable: pl.DataFrame


def read_amounts(table: Table, settings: ReadSettings) -> RowAmounts:
    cells = table.cells[settings.amount or ""]
    try:
        numbers = parse_numbers(cells, _decimal_mark(table, settings))
    except ChoiceNeededError:
        if cells.name not in table.point_columns:
            raise
        numbers = parse_numbers(cells, ".")
    unreadable = unreadable_cells(
        table,
        cells,
        numbers.unreadable,
        meant_as="amounts",
        remedy="Check the decimal mark (--decimal), or choose another column (--amount).",
    )
    currencies = _currencies(table, settings, numbers)
    decimal = numbers.decimal and (settings.decimal or numbers.decimal)  # for the other columns too
    return RowAmounts(numbers.values, currencies, decimal, unreadable)


def sums_set_aside(aside: Table, settings: ReadSettings) -> dict[str, float]:
    """These rows had no say in the decimal mark, so they are read with the others'."""
    numbers = parse_numbers(
        aside.cells[settings.amount or ""], _decimal_mark(aside, settings) or "."
    )
    return sums_by_currency(numbers.values, _currencies(aside, settings, numbers))


def _decimal_mark(table: Table, settings: ReadSettings) -> Decimal | None:
    """A decimal comma is meant for text. It must not turn a declared 1.234 into 1234."""
    if settings.decimal == "," and settings.amount in table.point_columns:
        has_commas = as_text(table.cells[settings.amount]).str.contains(",", literal=True).any()
        return "," if has_commas else "."
    return settings.decimal


def _currencies(table: Table, settings: ReadSettings, numbers: Numbers) -> pl.Series | None:
    if settings.currency:
        return table.cells[settings.currency]
    signs = numbers.currencies
    return signs if signs is not None and signs.drop_nulls().n_unique() > 1 else None
