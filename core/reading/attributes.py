"""The columns without a role of their own: each becomes numbers, dates or text, as a whole."""

import numpy as np
import polars as pl

from ..errors import ChoiceNeededError
from ..side_by_side import each
from ..times import iso_text
from .headings import suggests
from .settings import Decimal
from .table import Table, as_names, as_text, is_coded, names_and_codes, sample_of
from .values.moments import parse_moments, share_of_dates
from .values.numbers import parse_numbers, share_of_numbers

# Leading zeros, or more digits than a float holds, mark a code that only looks like a number.
_CODE = r"^0[0-9]|^-?[0-9]{16,}$|^\+[0-9]{6}"
_ENOUGH_TIMES = 100


def read_attributes(
    table: Table,
    names: list[str],
    *,
    keep_as_text: set[str],
    decimal: Decimal | None,
    date_order: str | None,
) -> tuple[pl.DataFrame, list[str]]:
    """The typed columns, and the names of those that hold dates. Coded text stays coded."""

    def typed(name: str) -> tuple[pl.Series, bool]:
        cells = table.cells[name]
        if name in keep_as_text or not cells.count():
            return as_names(cells), False
        sample, mark = sample_of(cells), "." if name in table.point_columns else decimal
        if share_of_dates(sample, counts_too=suggests("dated", name)) > 0.8:
            return _as_dates(cells, date_order), True
        # INV-1001 reads as an amount, and a few such cells show that the column stays text.
        if share_of_numbers(sample) == 1 and not _is_lettered(
            parse_numbers(sample, ".").currencies
        ):
            return _as_numbers(cells, mark or ("." if table.point_is_usual else None)), False
        return as_names(cells), False

    found = dict(zip(names, each(typed, names, rows=table.cells.height), strict=True))
    columns = {name: values for name, (values, _) in found.items()}
    return pl.DataFrame(columns), [name for name, (_, is_date) in found.items() if is_date]


def clocks_in_disguise(attributes: pl.DataFrame, time: pl.Series) -> list[str]:
    """Number columns that only count time, such as the days since the log began."""
    if len(time) < _ENOUGH_TIMES:
        return []
    step = max(1, len(time) // 5000)
    clock = time.to_physical().gather_every(step).cast(pl.Float64).to_numpy()
    found = []
    for column in attributes.select(pl.selectors.numeric()):
        values = column.gather_every(step).cast(pl.Float64).to_numpy()
        both = np.isfinite(values + clock)
        if both.sum() >= _ENOUGH_TIMES and min(np.ptp(values[both]), np.ptp(clock[both])) > 0:
            with np.errstate(all="ignore"):
                follows_time = abs(np.corrcoef(values[both], clock[both])[0, 1]) > 0.995
            found += [column.name] if follows_time else []
    return found


def _as_dates(cells: pl.Series, order: str | None) -> pl.Series:
    """ISO text, unless that would lose or guess something."""
    try:
        moments = parse_moments(cells, order)
    except ChoiceNeededError:
        return as_text(cells)
    if moments.unreadable.any() or (moments.counted_in and "1970" in moments.counted_in):
        return as_text(cells)
    offset = pl.lit(moments.offset)
    clock = pl.lit(moments.time) + pl.duration(minutes=offset.fill_null(0), time_unit="us")
    text = iso_text(clock, offset) if moments.has_clock.any() else clock.dt.date().cast(pl.String)
    return pl.select(text).to_series()


def _as_numbers(cells: pl.Series, usual_mark: Decimal | None) -> pl.Series:
    """Numbers, unless that would lose or guess something."""
    text = as_names(cells)
    spellings = names_and_codes(text)[0] if is_coded(text) else text
    if not cells.dtype.is_float() and spellings.str.contains(_CODE).any():
        return text
    try:
        numbers = parse_numbers(cells)
    except ChoiceNeededError:
        if usual_mark is None:
            return text
        numbers = parse_numbers(cells, usual_mark)
    if numbers.unreadable.any() or _is_lettered(numbers.currencies):
        return text
    values = numbers.values
    if not (values == values.floor()).all() or not (values.abs() < 1e15).all():
        return values
    return text if suggests("code", cells.name) else values.cast(pl.Int64)


def _is_lettered(currencies: pl.Series | None) -> bool:
    """Whether dropping what stands beside the digits would lose something, as in INV123."""
    signs = [] if currencies is None else currencies.drop_nulls().unique().to_list()
    return len(signs) > 1 or any(sign.isalpha() for sign in signs)
