"""Numbers as people write them: 1,234.50, 1.234,50, $7, (80.25), 80.25-."""

from dataclasses import dataclass

import polars as pl

from ...errors import ChoiceNeededError
from ...formatting import quoted
from ..settings import Decimal
from ..table import is_coded, names_and_codes

NO_VALUE = ["na", "n/a", "#n/a", "nan", "null", "none", "nat", "-", "--", "–", "?", "\\n"]

_CURRENCY = r"(?:[A-Z]{0,2}\p{Sc}|[A-Z]{3}|kr\.?|zł|Kč|Fr\.)"
_WRITTEN = (
    rf"^(?<open>\()?\s*(?<sign>[-+−–])?\s*(?<before>{_CURRENCY})?\s*(?<inner>[-+−–(])?\s*"
    r"(?<digits>[0-9.,](?:[0-9.,'’\s]*[0-9.,])?)(?<power>[eE][-+]?[0-9]{1,3})?"
    rf"\s*(?<trailing>[-−)])?\s*(?<after>{_CURRENCY})?\s*(?<close>\))?$"
)


def _digits_with(mark: str, group: str) -> str:
    grouped = rf"[1-9][0-9]{{0,2}}(?:[{group}'’\s][0-9]{{2,3}})*[{group}'’\s][0-9]{{3}}"
    return rf"^(?:(?:{grouped}|[0-9]+)(?:[{mark}][0-9]*)?|[{mark}][0-9]+)$"


@dataclass(frozen=True, eq=False)
class Numbers:
    values: pl.Series  # null where the cell is empty or unreadable
    unreadable: pl.Series
    decimal: Decimal | None  # None where no cell shows it
    currencies: pl.Series | None = None  # where cells name them


def parse_numbers(cells: pl.Series, decimal: Decimal | None = None) -> Numbers:
    """Raises ChoiceNeededError where the column leaves the decimal mark open."""
    if cells.dtype.is_numeric():
        values = cells.cast(pl.Float64)
        return Numbers(
            values.set(values.is_infinite(), None), values.is_infinite().fill_null(False), None
        )
    if _are_whole(cells.head(1000)) and _are_whole(cells):
        return Numbers(cells.cast(pl.Float64), pl.repeat(False, len(cells), eager=True), decimal)
    looks_plain = decimal == "." or (decimal is None and _shows_its_point(cells))
    if looks_plain and not is_coded(cells) and (plain := _plain_numbers(cells.cast(pl.String))):
        return plain
    texts, code = names_and_codes(cells)
    if looks_plain and (plain := _plain_numbers(texts)):
        return Numbers(plain.values.gather(code), pl.repeat(False, len(cells), eager=True), ".")
    distinct = _both_readings(texts)
    shown = _settle(distinct, cells.name) if decimal is None else decimal
    value = pl.coalesce(".", ",") if shown is None else pl.col(shown)
    if decimal is None and shown is not None:
        value = pl.coalesce(value, ".", ",")
    distinct = distinct.with_columns(value=value).with_columns(
        unreadable=pl.col("value").is_null() & ~pl.col("text").str.to_lowercase().is_in(NO_VALUE)
    )
    has_currency = distinct["currency"].is_not_null().any()
    return Numbers(
        distinct["value"].gather(code),
        distinct["unreadable"].gather(code).fill_null(False),
        shown,
        distinct["currency"].gather(code) if has_currency else None,
    )


def share_of_numbers(sample: pl.Series) -> float:
    """How many of the filled cells read as a number, with either decimal mark."""
    if sample.dtype.is_numeric():
        return 1.0
    text = sample.cast(pl.String).drop_nulls()
    readings = _both_readings(text.filter(~text.str.to_lowercase().is_in(NO_VALUE)))
    return float(readings.select(pl.coalesce(".", ",").is_not_null().mean()).item() or 0)


def _are_whole(cells: pl.Series) -> bool:
    return cells.dtype == pl.String and cells.str.contains(r"^-?[0-9]{1,15}$").all()


def _shows_its_point(cells: pl.Series) -> bool:
    return cells.head(1000).cast(pl.String).str.contains(r"^-?[0-9]+\.[0-9]{1,2}$").any()


def _plain_numbers(cells: pl.Series) -> Numbers | None:
    """The quick way, for a column that a program wrote and whose first rows show its point."""
    values = cells.cast(pl.Float64, strict=False)
    if values.count() < cells.count() or not values.is_finite().all():
        return None
    return Numbers(values, pl.repeat(False, len(cells), eager=True), ".")


def _both_readings(texts: pl.Series) -> pl.DataFrame:
    """Each text's value with a decimal point (`.`) and with a decimal comma (`,`)."""
    parts = texts.str.strip_chars().str.extract_groups(_WRITTEN).struct.unnest()
    marks = pl.concat_str("open", "sign", "inner", "trailing", "close", ignore_nulls=True)
    sign = marks.str.replace_all("[−–]", "-").replace_strict(
        {"": 1.0, "+": 1.0, "-": -1.0, "()": -1.0}, default=None, return_dtype=pl.Float64
    )

    def reading(mark: str, group: str) -> pl.Expr:
        digits = pl.col("digits")
        bare = digits.str.replace_all(f"[^0-9{mark}]", "").str.replace(mark, ".", literal=True)
        value = (bare + pl.col("power").fill_null("")).cast(pl.Float64, strict=False) * sign
        fits = digits.str.contains(_digits_with(mark, group)) & value.is_finite()
        return pl.when(fits).then(value).alias(mark)

    return parts.select(
        reading(".", ","), reading(",", "."), currency=pl.coalesce("before", "after"), text=texts
    )


def _settle(distinct: pl.DataFrame, column: str) -> Decimal | None:
    point, comma = distinct["."], distinct[","]
    for_point = (point.is_not_null() & comma.is_null()).any()
    for_comma = (comma.is_not_null() & point.is_null()).any()
    if for_point != for_comma:
        return "." if for_point else ","
    open_ones = distinct.filter(point != comma).sort("text")
    if open_ones.is_empty():
        return None
    example = open_ones.row(0, named=True)
    raise ChoiceNeededError(
        f"In the column {quoted(column)}, {quoted(example['text'])} can be read in two ways.",
        setting="decimal",
        choices={mark: f"it means {example[mark]:.15g}" for mark in ".,"},
    )
