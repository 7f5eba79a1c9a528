"""Times of day and offsets from UTC, and rewriting unusual spellings into the usual one."""

import polars as pl

# Abbreviations with one meaning. CST and IST each have several, so they stay unreadable.
_ZONES = {
    **{"Z": 0, "UTC": 0, "GMT": 0, "WET": 0, "WEST": 60, "BST": 60, "CET": 60, "MEZ": 60},
    **{"CEST": 120, "MESZ": 120, "EET": 120, "EEST": 180, "JST": 540, "AEST": 600, "AEDT": 660},
    **{"EST": -300, "EDT": -240, "CDT": -300, "MST": -420, "MDT": -360, "PST": -480, "PDT": -420},
}
_ENDING = (
    r"^(?:[.,:](?<fraction>[0-9]{1,12}))?\s*(?:(?<half>[AP])\.?\s?M\.?|UHR|H)?\s*"
    rf"(?<zone>{'|'.join(_ZONES)})?\s*"
    r"(?:(?<sign>[-+−])(?<hours>[01]?[0-9])(?::?(?<minutes>[0-5][0-9]))?)?"
    r"(?:\s*[\[(][\w/ +-]+[\])]|\s[A-Z]{3,4})?$"
)
_CLOCK = r"[0-9]{1,2}:[0-9]{2}(?::[0-9]{2}(?:[.,][0-9]+)?)?"
_REWRITES = (
    (r"^'", ""),
    (r"^([0-9]{8})[T _-]?([0-9]{2})([0-9]{2})([0-9]{2})", "$1 $2:$3:$4"),  # 20240201T090000
    (r"^([0-9]{8})[T _-]?([0-9]{2})([0-9]{2})(Z?)$", "$1 $2:$3$4"),
    (r"^(\S+[0-9])[ T-]([0-9]{1,2})\.([0-9]{2})\.([0-9]{2})", "$1 $2:$3:$4"),  # 09.00.00
    (r"^(\S+[0-9]) ([0-9]{1,2})[.h]([0-9]{2})$", "$1 $2:$3"),
    (r"^([^\s:]{7,}):([0-9]{2}:[0-9]{2})", "$1 $2"),  # 01FEB2024:09:00:00
    (rf"^(.+) ({_CLOCK}(?: \S+)?) ([0-9]{{4}})$", "$1 $3 $2"),  # Thu Feb 01 09:00:00 CET 2024
    (rf"^({_CLOCK}(?:\s?[AaPp][Mm])?),? (.+)$", "$2 $1"),  # 09:00 01/02/2024
    (r"^([^:]+) ([0-9]{1,2})\s?([AaPp][Mm])$", "$1 $2:00 $3"),  # 1 Feb 2024 9 AM
    (r"^([0-9]{4}-[0-9]{2}-[0-9]{2})(Z|[-+][0-9]{2}:[0-9]{2})$", "$1 00:00$2"),
)


def usual_spelling(texts: pl.Series) -> pl.Series:
    """The texts with the date first and colons in the time."""
    texts = texts.str.strip_chars()
    for pattern, replacement in _REWRITES:
        texts = texts.str.replace(pattern, replacement)
    return texts


def read_minutes(texts: pl.Series) -> pl.DataFrame:
    """`MM` or `MM:SS` as `micros` into the hour; null where unreadable."""
    parts = texts.str.extract_groups(r"^([0-5][0-9])(?::([0-5][0-9]|60))?$").struct.unnest()
    minutes, seconds = (pl.nth(position).cast(pl.Int64) for position in (0, 1))
    return parts.select(micros=(minutes * 60 + seconds.fill_null(0)) * 1_000_000)


def read_endings(texts: pl.Series) -> pl.DataFrame:
    """What follows the seconds: a `fraction` in microseconds, the `half` day, an `offset`."""
    upper = texts.str.to_uppercase().str.strip_chars()
    hours, minutes = (pl.col(name).cast(pl.Int16) for name in ("hours", "minutes"))
    size = hours * 60 + minutes.fill_null(0)
    fraction = pl.col("fraction").str.head(6).str.pad_end(6, "0").cast(pl.Int64).fill_null(0)
    return (
        upper.str.extract_groups(_ENDING)
        .struct.unnest()
        .select(
            fraction=pl.when(upper.str.contains(_ENDING)).then(fraction),
            afternoon=pl.col("half") == "P",
            offset=pl.coalesce(
                pl.when(pl.col("sign") == "+").then(size).otherwise(-size),
                pl.col("zone").replace_strict(_ZONES, default=None, return_dtype=pl.Int16),
            ).cast(pl.Int16),
        )
    )


def time_of_day(cells: pl.Series) -> pl.Series:
    """A column of its own for the time: 09:30, 093000, or a spreadsheet's fraction of a day."""
    text = cells.cast(pl.String).str.replace(r"^(1899-12-3[01]|1900-01-01|1970-01-01)[ T]", "")
    filled = text.drop_nulls()
    if len(filled) and filled.str.contains(r"^(0|0?[.,][0-9]+)$").all():
        fraction = text.str.replace(",", ".").cast(pl.Float64)
        seconds = (fraction * 86400).round().clip(0, 86399).cast(pl.Int64)
        return (seconds * 1_000_000_000).cast(pl.Time).cast(pl.String)
    if len(filled) and filled.str.contains(r"^[0-9]{1,6}$").all():
        digits = 6 if (filled.str.len_bytes() > 4).any() else 4
        pairs = text.str.zfill(digits).str.pad_end(6, "0")
        return pairs.str.replace(r"^(..)(..)(..)$", "$1:$2:$3")
    return text


def is_time_of_day(sample: pl.Series) -> bool:
    text = time_of_day(sample).drop_nulls()
    clock = r"^([01]?[0-9]|2[0-4])[:.][0-5][0-9]([:.][0-5][0-9]\S*)?(\s?[A-Za-z.]{1,4})?$"
    return text.str.contains(clock).sum() * 2 > len(text)
