"""Parquet files and data frames, whose columns declare their types."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import PurePosixPath
from urllib.parse import unquote

import polars as pl

from ...errors import InputError
from ...naming import unused_name
from ..limits import check_nesting, check_shape
from ..settings import ReadSettings
from ..sources import Source
from ..table import Table, numbered, safe_heading
from .grid import without_empty_rows


def read_parquet(source: Source, settings: ReadSettings) -> Table:
    height, width = parquet_shape(source)
    check_shape(height, width)
    return parquet_rows(source, range(height))


def parquet_shape(source: Source) -> tuple[int, int]:
    with _scanning(source) as file:
        return file.select(pl.len()).collect().item(), len(file.collect_schema())


def parquet_rows(source: Source, rows: range) -> Table:
    with _scanning(source) as file:
        cells = file.slice(rows.start, len(rows)).collect()
    table = table_of(cells.with_columns(**_named_by_folders(source, cells.columns)))
    return replace(table, origin=table.origin.with_columns(pl.col("source_row") + rows.start))


def _named_by_folders(source: Source, present: list[str]) -> dict[str, pl.Expr]:
    """A table that was written in folders such as `company=NL` has that column in no file."""
    folders = (part.partition("=") for part in PurePosixPath(source.name).parent.parts)
    return {
        name: pl.lit(None if value == "__HIVE_DEFAULT_PARTITION__" else unquote(value), pl.String)
        for name, is_named, value in folders
        if is_named and name not in present
    }


@contextmanager
def _scanning(source: Source) -> Iterator[pl.LazyFrame]:
    try:
        yield pl.scan_parquet(source.path, glob=False, hive_partitioning=False)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise InputError(
            "The Parquet file is truncated or damaged. Copy or export it again."
        ) from error


def table_of(frame: pl.DataFrame) -> Table:
    columns: dict[str, pl.Series] = {}
    for values in frame:
        _add(columns, values.name, values, depth=1)
    check_shape(frame.height, len(columns))
    cells = pl.DataFrame(columns)
    return without_empty_rows(Table(cells, numbered(cells.height)))


def _add(columns: dict[str, pl.Series], name: str, values: pl.Series, depth: int) -> None:
    check_nesting(depth)
    if values.dtype == pl.Struct:
        for part in values.struct.unnest():
            _add(columns, f"{name}/{part.name}", part, depth + 1)
    else:
        columns[unused_name(safe_heading(name) or "Unnamed 1", columns)] = _simple(values)


def _simple(values: pl.Series) -> pl.Series:
    """The column as text, numbers or times."""
    kind = values.dtype
    if kind == pl.Float32:  # by way of text, or 0.1 becomes 0.10000000149
        return values.fill_nan(None).cast(pl.String).cast(pl.Float64)
    if kind.is_float():
        return values.fill_nan(None)
    if kind.is_numeric() or kind == pl.Datetime:
        return values
    if kind == pl.Duration:
        return values.dt.total_microseconds() / 1e6
    if kind == pl.Binary:
        return values.bin.encode("hex")
    if kind.is_nested() or kind == pl.Object:
        return pl.Series([None if v is None else str(v) for v in values.to_list()], dtype=pl.String)
    text = values.cast(pl.String)
    return text.set(text.str.strip_chars() == "", None)
