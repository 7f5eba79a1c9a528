"""A case's times and waits, written for people."""

import polars as pl

from core.formatting import duration


def in_words(table: pl.DataFrame, *seconds: str) -> pl.DataFrame:
    """The table with those of these columns that it has written as durations."""
    return table.with_columns(
        pl.Series(
            name,
            [None if value is None else duration(value, short=True) for value in table[name]],
            pl.String,
        )
        for name in seconds
        if name in table.columns
    )


def with_days_named(table: pl.DataFrame, *times: str) -> pl.DataFrame:
    """The same for ISO times: "2024-03-04 09:05:00" becomes "Mon 4 Mar 2024, 09:05:00"."""

    def named(text: pl.Expr) -> pl.Expr:
        day = text.str.head(10).str.to_date("%F", strict=False).dt.strftime("%a %-d %b %Y,")
        return (day + text.str.slice(10)).fill_null(text)

    return table.with_columns(named(pl.col(name)) for name in times if name in table.columns)
