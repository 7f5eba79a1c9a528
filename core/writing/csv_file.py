"""CSV that a spreadsheet opens without running anything."""

from typing import IO

import polars as pl

from ..formatting import counted

_FORMULA_START = r"^(?:[\t\r\n]|\s*[=+\-@＝＋－＠])"
_PLAIN_NUMBER = r"^[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?$"


def write_csv(table: pl.DataFrame, file: IO[bytes]) -> str | None:
    """Write the table. Returns a notice if text had to be kept from running as a formula."""
    table = table.with_columns(pl.col(pl.Categorical, pl.Enum).cast(pl.String))
    header = pl.DataFrame({"name": table.columns})
    risky = sum(
        sum(part.select(_is_formula(pl.col(pl.String)).sum()).row(0))
        for part in (table, header)
        if pl.String in part.dtypes
    )
    if risky:
        table = _defused(table)
        table.columns = _defused(header)["name"].to_list()
    table.write_csv(file)
    if not risky:
        return None
    return (
        f"{counted(risky, 'cell')} that a spreadsheet would run as a formula got a leading "
        "apostrophe. Formats other than CSV keep the exact text."
    )


def _is_formula(text: pl.Expr) -> pl.Expr:
    return text.str.contains(_FORMULA_START) & ~text.str.contains(_PLAIN_NUMBER)


def _defused(table: pl.DataFrame) -> pl.DataFrame:
    text = pl.col(pl.String)
    return table.with_columns(
        pl.when(_is_formula(text)).then("'" + text).otherwise(text).name.keep()
    )
