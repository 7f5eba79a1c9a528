"""A file's content as rows and columns, before any of it is given a meaning."""

from array import array
from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl

from ..errors import not_found
from .limits import check_shape


@dataclass(frozen=True, eq=False)
class Table:
    """`cells` holds text, or numbers and times where the format declares them. Empty is null.

    `origin` has, row for row, `source_file`, `source_row` and any `fault` that makes it unusable.
    """

    cells: pl.DataFrame
    origin: pl.DataFrame
    files: tuple[str, ...] = ("table",)
    sheet: str | None = None  # which was read, where a workbook has several
    notices: tuple[str, ...] = ()
    point_columns: frozenset[str] = frozenset()  # declared as numbers, so 1.234 is a fraction
    point_is_usual: bool = True  # false where semicolons or tabs hint at decimal commas
    known_roles: dict[str, str] = field(default_factory=dict)  # fixed by the format's standard
    cases_without_events: tuple[str, ...] = ()

    def column(self, name: str) -> str:
        """The column that a user means by `name`, whatever its letter case or `case:` prefix."""
        if name in self.cells.columns:
            return name
        by_folded = {column.casefold(): column for column in reversed(self.cells.columns)}
        folded = name.strip().casefold()
        for spelling in (folded, folded.removeprefix("case:"), f"case:{folded}"):
            if spelling in by_folded:
                return by_folded[spelling]
        raise not_found("column", name, self.cells.columns)

    def keep(self, rows: pl.Series) -> "Table":
        return replace(self, cells=self.cells.filter(rows), origin=self.origin.filter(rows))

    def with_fault(self, rows: pl.Series, fault: str) -> "Table":
        """The table with these rows marked as unusable. A row keeps its first fault."""
        if not rows.any():
            return self
        marked = pl.col("fault").fill_null(pl.when(rows).then(pl.lit(fault)))
        return replace(self, origin=self.origin.with_columns(marked))

    def noting(self, *notices: str) -> "Table":
        return replace(self, notices=(*self.notices, *notices))


def numbered(count: int, first: int = 1) -> pl.DataFrame:
    """The origin of `count` consecutive rows."""
    rows = pl.int_range(first, first + count, dtype=pl.UInt32, eager=True)
    return pl.DataFrame({"source_row": rows}).with_columns(
        source_file=pl.lit(0, pl.UInt16), fault=pl.lit(None, pl.String)
    )


def as_text(values: pl.Series) -> pl.Series:
    """A column of names. A whole number stored as 7.0 is the name 7."""
    if values.dtype.is_float():
        return values.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    return values.cast(pl.String)


def sample_of(values: pl.Series) -> pl.Series:
    """A few hundred filled cells from all over a column."""
    filled = values.drop_nulls()
    return filled.gather(np.arange(0, len(filled), max(1, len(filled) // 200)))


def own_categories() -> pl.Categorical:
    """A categorical type whose codes count from 0, whatever else the process has loaded."""
    return pl.Categorical(pl.Categories.random())


def safe_heading(name: str) -> str:
    """A heading that Polars does not take for a pattern."""
    return f"({name})" if name == "*" or (name.startswith("^") and name.endswith("$")) else name


class SparseColumns(dict[str, tuple["array[int]", list[str]]]):
    """Collects values for formats in which each record names its own keys.

    A key gives its rows and its values, which the reader appends to in step.
    """

    def __missing__(self, key: str) -> tuple["array[int]", list[str]]:
        check_shape(0, len(self) + 1)
        self[key] = (array("I"), [])
        return self[key]

    def add(self, key: str, row: int, value: str) -> None:
        rows, values = self[key]
        rows.append(row)
        values.append(value)

    def to_frame(self, height: int) -> pl.DataFrame:
        check_shape(height, len(self))
        return pl.DataFrame({safe_heading(key): self._column(key, height) for key in self})

    def _column(self, key: str, height: int) -> pl.Series:
        rows = np.frombuffer(self[key][0], dtype=np.uint32)
        pairs = pl.DataFrame({"row": rows, "value": pl.Series(self[key][1], dtype=pl.String)})
        if (rows[1:] <= rows[:-1]).any():  # a list, or a key given twice: keep every value
            distinct = pl.col("value").unique(maintain_order=True)
            pairs = pairs.group_by("row").agg(distinct.str.join("; ")).sort("row")
        position = np.full(height, pairs.height, dtype=np.uint32)
        position[pairs["row"].to_numpy()] = np.arange(pairs.height)
        values = pairs.select(pl.when(pl.col("value").str.strip_chars() != "").then("value"))
        return values.to_series().extend_constant(None, 1).gather(position)
