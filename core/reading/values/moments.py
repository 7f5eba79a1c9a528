"""A column of dates and times in any spelling, as instants with their own offsets."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from functools import cache

import polars as pl

from ...periods import DAY, HOUR
from ..table import as_text, is_coded, own_categories
from . import clocks
from .dates import Readings, date_readings, order_of, read_date, settle_order
from .iso_times import read_iso_times
from .numbers import NO_VALUE

_SCHEMA = pl.Schema({"time": pl.Datetime("us"), "offset": pl.Int16(), "has_clock": pl.Boolean()})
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
_COMPACT = r"^(19|20)[0-9]{2}(0[1-9]|1[0-2])[0-3][0-9]([0-9]{4}|[0-9]{6})?$"
_DATE_AND_HOUR = re.compile(r"(.*?)(?:\s*[Tt_]|,?\s+(?:-\s+)?|-)([0-9]{1,2}):", re.DOTALL)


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
    parsed = [_without_text(cells) or _Written(cells.cast(pl.String)) for cells in columns]
    written = [column for column in parsed if isinstance(column, _Written)]
    order = order_of(date_format) if date_format else None
    if written and not order:
        dates = (item for column in written for item in column.dates())
        order = settle_order(dates, written[0].cells.name)
    return [c.moments(order, date_format) if isinstance(c, _Written) else c for c in parsed]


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
    return 1 - len(_Written(text).unknown_rows()) / len(text)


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
    if sample.str.contains(r"^[0-9]+([.,][0-9]+)?([eE]\+?[0-9]+)?$").sum() * 2 <= len(
        sample
    ) or sample.str.contains(_COMPACT).sum() * 2 > len(sample):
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


class _Written:
    """Times as text, cut at the first colon and after the seconds.

    Ten million times hold only thousands of different pieces, so each piece is read once.
    """

    def __init__(self, cells: pl.Series) -> None:
        self.cells = cells
        self.readings = cache(date_readings)  # gone with the column, like its text
        self._cut(cells)
        if len(rows := self.unknown_rows()):
            self._cut(cells.clone().scatter(rows, clocks.usual_spelling(cells.gather(rows))))

    def unknown_rows(self) -> pl.Series:
        """The rows with a piece that reads as nothing, in any order of day and month."""
        unknown = {
            "head": pl.Series(
                [not self.readings(text) for text, _ in self.heads], dtype=pl.Boolean
            ),
            "minutes": self.minutes["micros"].is_null(),
            "ending": self.endings["fraction"].is_null(),
        }
        if not any(flags.any() for flags in unknown.values()):
            return pl.Series(dtype=pl.UInt32)
        odd = [flags.gather(self.codes[name].to_physical()) for name, flags in unknown.items()]
        return (odd[0] | odd[1] | odd[2]).fill_null(False).arg_true()

    def _cut(self, cells: pl.Series) -> None:
        halves = pl.col("text").str.splitn(":", 2)
        tail = pl.col("field_1")
        has_seconds = tail.str.slice(2, 1) == ":"
        pieces = {
            "head": pl.when(tail.is_null()).then("field_0").otherwise(pl.col("field_0") + ":"),
            "minutes": pl.when(has_seconds).then(tail.str.head(5)).otherwise(tail.str.head(2)),
            "ending": pl.when(has_seconds).then(tail.str.slice(5)).otherwise(tail.str.slice(2)),
        }
        kinds = {name: own_categories() for name in pieces}
        self.codes = (
            pl.LazyFrame({"text": cells})
            .select(halves.struct.unnest())
            .select(piece.cast(kinds[name]).alias(name) for name, piece in pieces.items())
            .collect(engine="streaming")
        )
        heads, minutes, endings = (kind.categories.to_series() for kind in kinds.values())
        self.heads = [_date_and_hour(head or "") for head in heads]
        self.minutes = clocks.read_minutes(minutes)
        self.endings = clocks.read_endings(endings)

    def dates(self) -> list[tuple[str, Readings]]:
        return [(text, self.readings(text)) for text in {text for text, _ in self.heads}]

    def moments(self, order: str | None, date_format: str | None) -> Moments:
        parts = self._parts(order)
        if date_format and "%" in date_format:
            parts = _filled_by_pattern(parts, self.cells, date_format)
        return _moments(
            self.cells, parts["time"], parts["offset"], has_clock=parts["has_clock"], order=order
        )

    def _parts(self, order: str | None) -> pl.DataFrame:
        dates = {text: read_date(readings, order) for text, readings in self.dates()}
        heads = pl.DataFrame(
            {"date": [dates[text] for text, _ in self.heads], "hour": [h for _, h in self.heads]},
            schema={"date": pl.Date, "hour": pl.Int8},
        )
        tables = {"head": heads, "minutes": self.minutes, "ending": self.endings}
        hour, afternoon = pl.col("hour").cast(pl.Int64), pl.col("afternoon")
        in_day = (
            (
                pl.when(afternoon.is_null() | (afternoon & (hour > 12)))
                .then(hour)
                .when(hour <= 12)
                .then(hour % 12 + afternoon.cast(pl.Int64) * 12)
            )
            * HOUR
            + pl.col("micros")
            + pl.col("fraction")
        )
        clock = pl.when(hour.is_null()).then(0).when(in_day <= DAY).then(in_day)
        local = pl.col("date").cast(pl.Int64) * DAY + clock
        ahead = pl.col("offset").cast(pl.Int64).fill_null(0) * 60_000_000
        return (
            self.codes.lazy()
            .select(
                pl.lit(values).gather(pl.col(name).to_physical()).alias(values.name)
                for name, table in tables.items()
                for values in table
            )
            .select(
                time=(local - ahead).cast(pl.Datetime("us")),
                offset="offset",
                has_clock=hour.is_not_null(),
            )
            .collect()
        )


def _date_and_hour(head: str) -> tuple[str, int | None]:
    match = _DATE_AND_HOUR.fullmatch(head) if len(head) < 80 else None
    return (match[1], int(match[2])) if match else (head, None)


def _filled_by_pattern(parts: pl.DataFrame, cells: pl.Series, pattern: str) -> pl.DataFrame:
    """The user's own pattern reads the spellings that are known nowhere else."""
    left = cells.filter(parts["time"].is_null()).drop_nulls().unique()
    found = {}
    for text in left:
        with suppress(ValueError, OverflowError, re.error):
            moment = datetime.strptime(text, pattern)
            ahead = moment.utcoffset()
            time = moment.replace(tzinfo=None)
            found[text] = (
                (time, None, True)
                if ahead is None
                else (time - ahead, ahead.total_seconds() // 60, True)
            )
    if not found:
        return parts
    known = pl.DataFrame(list(found.values()), schema=_SCHEMA, orient="row")
    extra = known[cells.cast(pl.Enum(list(found)), strict=False).to_physical()]
    missing = parts["time"].is_null()
    return pl.DataFrame([extra[name].zip_with(missing, parts[name]) for name in _SCHEMA])
