"""A file's content as rows and columns, before any of it is given a meaning."""

from array import array
from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl

from ..arrays import FEW_ROWS
from ..errors import not_found
from .limits import check_shape


@dataclass(frozen=True, eq=False)
class Table:
    """`cells` holds text, or numbers and times where the format declares them. Empty is null.
    Text that repeats may be coded, as a categorical: `as_text` spells it out.

    `origin` has, row for row, `source_file`, `source_row` and any `fault` that makes it unusable.
    """

    cells: pl.DataFrame
    origin: pl.DataFrame
    files: tuple[str, ...] = ("table",)
    sheet: str | None = None  # which was read, where a workbook has several
    notices: tuple[str, ...] = ()
    point_columns: frozenset[str] = frozenset()  # declared as numbers, so 1.234 is a fraction
    list_columns: frozenset[str] = frozenset()  # in which a cell joins the items of a list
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


def as_names(values: pl.Series) -> pl.Series:
    """`as_text`, but coded text stays coded."""
    return values if is_coded(values) else as_text(values)


def is_coded(values: pl.Series) -> bool:
    return isinstance(values.dtype, pl.Categorical)


def names_and_codes(values: pl.Series) -> tuple[pl.Series, pl.Series]:
    """The different texts of a column, in no set order, and each row's position among them."""
    if values.dtype == pl.String and len(values) <= FEW_ROWS:
        texts = values.to_list()
        place = {text: n for n, text in enumerate(sorted(set(texts) - {None}))}
        codes = pl.Series(values.name, list(map(place.get, texts)), dtype=pl.UInt32)
        return pl.Series(values.name, list(place), dtype=pl.String), codes
    if not is_coded(values):
        text = values.cast(pl.String).to_frame("name").lazy()
        coded = text.select(pl.col("name").cast(own_categories())).collect(engine="streaming")
        values = coded.to_series().alias(values.name)
    names, codes = names_by_code(values), values.to_physical().rechunk()
    filled, is_used = codes.drop_nulls().to_numpy(), np.zeros(len(names), dtype=bool)
    is_used[filled[:10_000]] = True
    if not is_used.all():
        is_used[filled] = True
    if is_used.all():
        return names, codes
    position = pl.Series(np.cumsum(is_used) - is_used, dtype=pl.UInt32)
    return names.filter(is_used), position.gather(codes)


def names_by_code(coded: pl.Series) -> pl.Series:
    """The text of every code up to the highest, also of those whose rows have been dropped."""
    # Ten times quicker than `Categories.to_series`, which goes through a Python list.
    last = coded.to_physical().max()
    codes = pl.int_range(last + 1 if isinstance(last, int) else 0, dtype=pl.UInt32)
    return pl.select(codes.cat.to(coded.dtype).cast(pl.String).alias(coded.name)).to_series()


def sample_of(values: pl.Series) -> pl.Series:
    """A few hundred filled cells from all over a column."""
    filled = values.drop_nulls()
    sample = filled.gather(np.arange(0, len(filled), max(1, len(filled) // 200)))
    return as_text(sample) if is_coded(sample) else sample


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
        values = pl.Series("value", self[key][1], dtype=pl.String)
        if (rows[1:] <= rows[:-1]).any():  # a list, or a key given twice: keep every value
            distinct = pl.col("value").unique(maintain_order=True)
            pairs = pl.DataFrame({"row": rows, "value": values}).group_by("row")
            joined = pairs.agg(distinct.str.join("; ")).sort("row")
            rows, values = joined["row"].to_numpy(), joined["value"]
        if (is_blank := values.str.strip_chars() == "").any():
            values = values.set(is_blank, None)
        if len(rows) == height:
            return values
        position = np.full(height, len(rows), dtype=np.uint32)
        position[rows] = np.arange(len(rows))
        return values.extend_constant(None, 1).gather(position)
