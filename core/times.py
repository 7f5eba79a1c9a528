"""Times as ISO 8601 text."""

import polars as pl


def iso_text(clock: pl.Expr, offset: pl.Expr) -> pl.Expr:
    """A local clock, followed by its offset from UTC (in minutes) where it has one."""
    sign = pl.when(offset < 0).then(pl.lit("-")).otherwise(pl.lit("+"))
    hours, minutes = (
        part.cast(pl.String).str.zfill(2) for part in (offset.abs() // 60, offset.abs() % 60)
    )
    return clock.dt.strftime("%Y-%m-%dT%H:%M:%S%.f") + (sign + hours + ":" + minutes).fill_null("")
