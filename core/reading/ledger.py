"""Keeping count, during an import, of what could not be used."""

import polars as pl

from ..amounts import exact_sum
from ..errors import InputError
from ..formatting import quoted
from ..naming import unused_name
from .table import Table, as_text

_UNREADABLE = {"file": pl.String, "row": pl.UInt32, "column": pl.String, "value": pl.String}
_TOTAL = r"(?i)^\W*(grand |sub ?)?(totals?|sum|summe|gesamt(summe)?|totaal)( amount)?[\W\d]*$"


class UnreadableColumnError(InputError):
    column: str
    example: str


def mark_totals(table: Table) -> Table:
    """Marks a last row that adds up the others. It has gaps, which a case named Total has not."""
    last = table.cells.tail(3)
    says_total = pl.sum_horizontal(as_text(last[c]).str.contains(_TOTAL) for c in last.columns[:2])
    has_gaps = pl.sum_horizontal(pl.all().is_null()) * 3 >= last.width
    marks = last.select((says_total + has_gaps) >= 2).to_series()
    above = pl.repeat(False, table.cells.height - last.height, eager=True)
    return table.with_fault(pl.concat([above, marks]), "Adds up the rows above it")


def set_aside_rows(table: Table) -> pl.DataFrame:
    """The rows that have a fault, with their place in the file and their cells."""
    aside = table.keep(table.origin["fault"].is_not_null())
    columns = _places(aside) | {"reason": aside.origin["fault"]}
    for cells in aside.cells:
        columns[unused_name(cells.name, columns)] = as_text(cells)
    return pl.DataFrame(columns).sort(aside.origin["source_file"], "row", maintain_order=True)


def unreadable_cells(
    table: Table, cells: pl.Series, unreadable: pl.Series, *, meant_as: str, remedy: str
) -> pl.DataFrame:
    """The cells that stay empty. Raises if that is most of them: then the column is wrong."""
    if not unreadable.any():
        return pl.DataFrame(schema=_UNREADABLE)
    values = as_text(cells.filter(unreadable))
    if len(values) * 2 > cells.count():
        error = UnreadableColumnError(
            f"Most values in the column {quoted(cells.name)} cannot be read as {meant_as}, "
            f"such as {quoted(values[0])}. {remedy}"
        )
        error.column, error.example = cells.name, values[0]
        raise error
    found = pl.DataFrame(_places(table.keep(unreadable)) | {"value": values})
    return found.with_columns(column=pl.lit(cells.name)).select(*_UNREADABLE)


def all_unreadable(parts: list[pl.DataFrame]) -> pl.DataFrame:
    return pl.concat([pl.DataFrame(schema=_UNREADABLE), *parts])


def sums_by_currency(amounts: pl.Series, currencies: pl.Series | None) -> dict[str, float]:
    if currencies is None:
        return {"": exact_sum(amounts)} if amounts.count() else {}
    names = currencies.cast(pl.String).str.to_uppercase().fill_null("")
    groups = pl.DataFrame({"currency": names, "amount": amounts}).drop_nulls().group_by("currency")
    return dict(sorted((str(name), exact_sum(rows["amount"])) for (name,), rows in groups))


def added_sums(first: dict[str, float], second: dict[str, float]) -> dict[str, float]:
    return {name: round(first.get(name, 0) + second.get(name, 0), 4) for name in first | second}


def _places(table: Table) -> dict[str, pl.Series]:
    files = pl.Series(table.files, dtype=pl.String).gather(table.origin["source_file"])
    return {"file": files, "row": table.origin["source_row"]}
