"""When each event ended and began, on its own local clock."""

from dataclasses import replace
from functools import cache
from zoneinfo import available_timezones

import polars as pl

from ..errors import not_found
from ..formatting import counted
from .settings import ReadSettings
from .table import as_text
from .values.clocks import time_of_day
from .values.dates import ORDERS
from .values.moments import Moments, parse_together

BORROWED_OFFSET = "had no offset from UTC and took that of the row before."


def time_cells(cells: pl.DataFrame, columns: tuple[str, ...]) -> pl.Series:
    """One column of times, or a date column and a time of day put together."""
    if len(columns) == 1:
        return cells[columns[0]]
    day = as_text(cells[columns[0]]).str.replace(r"[ T]00:00(:00(\.0+)?)?$", "")
    if day.str.contains(r"^[0-9]{5}$").all():  # a spreadsheet's day numbers
        day = parse_together([day])[0].time.dt.date().cast(pl.String)
    return (day + (" " + time_of_day(cells[columns[1]])).fill_null("")).alias(columns[0])


def read_times(columns: list[pl.Series], settings: ReadSettings) -> tuple[list[Moments], list[str]]:
    """The moments of each column, and notices of what had to be assumed."""
    zone = _zone(settings.timezone) if settings.timezone else None
    result, notices = [], []
    for moments in parse_together(columns, settings.date_format):
        bare = moments.time.count() - moments.offset.count()
        if zone:
            if (moments.offset.fill_null(0) != 0).any():
                notices.append("Times that carry their own offset from UTC keep their own clock.")
            if (moments.has_clock & moments.offset.is_null()).any():
                notices.append(f"Times with no offset were taken as UTC and moved to {zone}.")
            moments = _on_clock_of(moments, zone)
        elif bare and moments.offset.count():
            notices.append(f"{counted(bare, 'time')} {BORROWED_OFFSET}")
            moments = _with_borrowed_offsets(moments)
        result.append(moments)
    return result, list(dict.fromkeys(notices))


def spelling_in_words(moments: Moments) -> str:
    return moments.counted_in or ORDERS.get(
        moments.order or "", "year first, or with the month's name"
    )


def clock_in_words(moments: Moments, settings: ReadSettings) -> str:
    if settings.timezone:
        return _zone(settings.timezone)
    if not moments.offset.count():
        return "as written; the file names none"
    return "each event's own offset" if (moments.offset != 0).any() else "UTC"


@cache
def time_zones() -> list[str]:
    return sorted(available_timezones() - {"localtime", "Factory"})


def _zone(name: str) -> str:
    zones = {zone.casefold(): zone for zone in time_zones()}
    if name.casefold() not in zones:
        raise not_found("time zone", name, zones.values())
    return zones[name.casefold()]


def _on_clock_of(moments: Moments, zone: str) -> Moments:
    utc = moments.time
    local = utc.dt.replace_time_zone("UTC").dt.convert_time_zone(zone).dt.replace_time_zone(None)
    ahead = (local - utc).dt.total_minutes().cast(pl.Int16)
    offset = ahead.zip_with(moments.offset.fill_null(0) == 0, moments.offset)
    # A date alone stays that date: it is the local midnight, not UTC's.
    midnight = _less_minutes(utc, offset)
    return replace(moments, time=utc.zip_with(moments.has_clock, midnight), offset=offset)


def _with_borrowed_offsets(moments: Moments) -> Moments:
    offset = moments.offset.forward_fill().backward_fill().set(moments.time.is_null(), None)
    time = moments.time.zip_with(moments.offset.is_not_null(), _less_minutes(moments.time, offset))
    return replace(moments, time=time, offset=offset)


def _less_minutes(time: pl.Series, minutes: pl.Series) -> pl.Series:
    return time - (minutes.cast(pl.Int64) * 60_000_000).cast(pl.Duration("us"))
