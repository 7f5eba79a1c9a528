"""Times as people write them, read piece by piece."""

import re
from contextlib import suppress
from datetime import datetime
from functools import cache

import polars as pl

from ...periods import DAY, HOUR
from ..table import own_categories
from . import clocks
from .dates import Readings, date_readings, read_date

_SCHEMA = pl.Schema({"time": pl.Datetime("us"), "offset": pl.Int16(), "has_clock": pl.Boolean()})
_DATE_AND_HOUR = re.compile(r"(.*?)(?:\s*[Tt_]|,?\s+(?:-\s+)?|-)([0-9]{1,2}):", re.DOTALL)


class WrittenTimes:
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

    def times(self, order: str | None, date_format: str | None) -> pl.DataFrame:
        """Each cell's `time` in UTC, its `offset`, and whether it `has_clock`."""
        parts = self._parts(order)
        if date_format and "%" in date_format:
            return _filled_by_pattern(parts, self.cells, date_format)
        return parts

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
