"""A column of dates and times in any spelling, as instants with their own offsets."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime

import polars as pl

from ...periods import DAY, HOUR
from ..table import as_text, is_coded
from .dates import order_of, settle_order
from .iso_times import read_iso_times
from .numbers import NO_VALUE
from .written_times import WrittenTimes

_EPOCH = date(1970, 1, 1)
_EXCEL_EPOCH_DAYS = (date(1899, 12, 30) - _EPOCH).days
# Ranges that put a count between about 1973 and 2100: its name, and microseconds a unit.
_COUNTS = (
    (26_000, 73_000, "spreadsheet day numbers", DAY),
    (1e8, 4.1e9, "seconds since 1970", 1e6),
    (1e11, 4.1e12, "milliseconds since 1970", 1e3),
    (1e14, 4.1e15, "microseconds since 1970", 1),
    (1e17, 4.1e18, "nanoseconds since 1970", 1e-3),
)
_NUMBER = r"^[0-9]+([.,][0-9]+)?([eE]\+?[0-9]+)?$"
_COMPACT = r"^(19|20)[0-9]{2}(0[1-9]|1[0-2])[0-3][0-9]([0-9]{4}|[0-9]{6})?$"


@dataclass(frozen=True, eq=False)
class Moments:
    time: pl.Series  # in UTC; as written where there is no offset
    offset: pl.Series
    has_clock: pl.Series  # false for a date alone
    unreadable: pl.Series
    order: str | None = None  # of day, month and year, where that had to be settled
    counted_in: str | None = None  # where the column holds numbers


def parse_moments(cells: pl.Series, date_format: str | None = None) -> Moments:
    return parse_together([cells], date_format)[0]


def parse_together(columns: Sequence[pl.Series], date_format: str | None = None) -> list[Moments]:
    """Columns of one file spell dates alike, so one may settle the order for all.

    Raises ChoiceNeededError where none does.
    """
    columns = [as_text(cells) if is_coded(cells) else cells for cells in columns]
    if not date_format and (plain := _all_in_iso(columns)):
        return plain
    parsed = [_without_text(cells) or WrittenTimes(cells.cast(pl.String)) for cells in columns]
    written = [column for column in parsed if isinstance(column, WrittenTimes)]
    order = order_of(date_format) if date_format else None
    if written and not order:
        dates = (item for column in written for item in column.dates())
        order = settle_order(dates, written[0].cells.name)
    return [c if isinstance(c, Moments) else _of_written(c, order, date_format) for c in parsed]


def share_of_dates(sample: pl.Series, *, counts_too: bool = False) -> float:
    """How many of the filled cells are dates in some order. Bare numbers count on request."""
    if sample.dtype == pl.Datetime:
        return 1.0
    text = sample.cast(pl.String).drop_nulls()
    text = text.filter(~text.str.to_lowercase().is_in(NO_VALUE))
    if not counts_too:
        if text.str.contains(r"^[-+]?[0-9.,]*$").all() and not text.str.contains(r"\..*\.").any():
            return 0.0
    elif counted := _without_text(sample):
        return counted.time.count() / max(1, len(text))
    if (text.str.count_matches("[0-9]") >= 3).sum() * 2 <= len(text):
        return 0.0
    return 1 - len(WrittenTimes(text).unknown_rows()) / len(text)


def _of_written(column: WrittenTimes, order: str | None, date_format: str | None) -> Moments:
    time, offset, has_clock = column.times(order, date_format)
    return _moments(column.cells, time, offset, has_clock=has_clock, order=order)


def _all_in_iso(columns: Sequence[pl.Series]) -> list[Moments] | None:
    found = []
    for cells in columns:
        if (read := read_iso_times(cells)) is None:
            return None
        unreadable = pl.repeat(False, len(cells), eager=True)
        time, offset = read[0].alias("time"), read[1].alias("offset")
        found.append(Moments(time, offset, cells.is_not_null(), unreadable))
    return found


def _without_text(cells: pl.Series) -> Moments | None:
    """The column's moments, if it holds declared times or counts of days or seconds."""
    if isinstance(cells.dtype, pl.Datetime):
        time = cells.dt.cast_time_unit("us")
        utc = time.to_physical().cast(pl.Datetime("us"))
        offset = (time.dt.replace_time_zone(None) - utc).dt.total_minutes()
        return _moments(cells, utc, offset if cells.dtype.time_zone else None)
    sample = cells.drop_nulls().head(1000).cast(pl.String)
    numbers, compact = (sample.str.contains(pattern).sum() for pattern in (_NUMBER, _COMPACT))
    if numbers * 2 <= len(sample) or compact * 2 > len(sample):
        return None
    count = cells.cast(pl.String).str.replace(",", ".").cast(pl.Float64, strict=False)
    for low, high, name, micros in _COUNTS:
        plausible = count.is_between(low, high)
        if plausible.sum() * 2 > count.count():
            is_excel = micros > HOUR
            exact = (count.set(~plausible, None) + _EXCEL_EPOCH_DAYS * is_excel) * micros
            # A day number holds a time to about the millisecond, and is often cut shorter.
            step = _excel_step(exact) if is_excel else 1
            time = ((exact / step).round().cast(pl.Int64) * step).cast(pl.Datetime("us"))
            zone = None if is_excel else pl.zeros(len(time), pl.Int16, eager=True)
            has_clock = not is_excel or (count % 1 > 0).any()
            return _moments(cells, time, zone, has_clock=has_clock, counted_in=name)
    return None


def _excel_step(micros: pl.Series) -> int:
    off_the_second = (micros - (micros / 1e6).round() * 1e6).abs()
    return 1_000 if (off_the_second > 50_000).any() else 1_000_000


def _moments(
    cells: pl.Series,
    time: pl.Series,
    offset: pl.Series | None,
    *,
    has_clock: bool | pl.Series = True,
    order: str | None = None,
    counted_in: str | None = None,
) -> Moments:
    # Python's own dates stop at these years, and an offset may still move a clock by a day.
    in_range = pl.col("time").is_between(
        datetime(1, 1, 2), datetime(9999, 12, 31, 23, 59, 59, 999999)
    )
    parts = pl.DataFrame({"time": time}).select(
        time=pl.when(in_range).then("time"),
        offset=pl.when(in_range).then(pl.lit(offset)).cast(pl.Int16),
        has_clock=in_range.fill_null(False) & pl.lit(has_clock),
    )
    unreadable = cells.is_not_null() & parts["time"].is_null()
    if unreadable.any():
        unreadable &= ~cells.cast(pl.String).str.to_lowercase().is_in(NO_VALUE).fill_null(False)
    return Moments(
        parts["time"], parts["offset"], parts["has_clock"], unreadable, order, counted_in
    )
