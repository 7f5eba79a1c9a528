"""Numbers that are missing from a sequence, such as that of invoices or cheques."""

import numpy as np
import polars as pl

from ...arrays import Ints, ranges, run_starts
from ...errors import InputError
from ...formatting import counted, percent, quoted
from ...log import EventLog
from ...memo import per_log
from .fields import field_values, first_values
from .groups import CaseGroups

_DIGITS, _MOST_DIGITS = "0123456789", 18
_SERIES = ("within", "before", "after")


@per_log
def sequence_gaps(
    log: EventLog, column: str | None = None, *, within: str | None = None
) -> CaseGroups:
    """The gaps in a column, or in the case ids. A row's cases are those on either side.

    The last run of digits is the number, and values with the same text around it are a series.
    `within` names a column, such as the vendor, whose values each have their own series.
    """
    if column is None:
        values = log.case_ids.to_frame("value").with_row_index("case")
    else:
        values = field_values(log, column)
    owners = first_values(log, within).gather(values["case"]) if within else pl.lit("")
    numbered = _numbered(values.with_columns(within=owners))
    if numbered.is_empty():
        name = quoted(column) if column else "The case id"
        raise InputError(f"{name} holds no numbers. Choose a column such as the invoice number.")
    series, uses = _uses(numbered)
    # Where each number of each series begins among the uses, and where the last one ends.
    is_first = run_starts(uses["series"].to_numpy()) | run_starts(uses["number"].to_numpy())
    bounds = np.append(np.flatnonzero(is_first), uses.height)
    rows, used = _gaps(series, uses, bounds), len(bounds) - 1
    missing = sum(rows["missing"].to_list())  # in Python's integers, which cannot overflow
    cases = uses["case"].to_numpy()
    repeated = int((cases[bounds[:-1]] != cases[bounds[1:] - 1]).sum())
    summary = (
        f"{counted(rows.height, 'gap')} with {missing:,} missing, among "
        f"{counted(used, 'number')} in {counted(series.height, 'series', 'series')}."
    )
    if repeated:
        summary += f" Used by more than one case: {counted(repeated, 'number')}."
    if skipped := values.height - numbered.height:
        summary += f" Left out, with no number or no series: {counted(skipped, 'value')}."
    cautions = []
    if missing > used and rows.height > used / 10:
        cautions.append(
            f"Of the numbers in the range, {percent(used / (used + missing))} are "
            "used. They may be shared with other records, or not be a sequence at all."
        )
    if series.height > used / 2:
        cautions.append("Most values are alone in their series, so they form no sequence.")
    return CaseGroups(rows=rows, case_ids=log.case_ids, summary=summary, cautions=tuple(cautions))


def _numbered(values: pl.DataFrame) -> pl.DataFrame:
    """Each value as its last `number`, that number's `width`, and the text `before` and `after`."""
    value, stem, width = pl.col("value"), pl.col("stem"), pl.col("width")
    # A pattern is several times slower than stripping digits, and most values end in their number.
    ending = pl.when(value.str.strip_chars_end(_DIGITS) == value).then(value)
    return (
        values.with_columns(after=ending.str.extract("[^0-9]*$", 0).fill_null(""))
        .with_columns(stem=value.str.strip_suffix(pl.col("after")))
        .with_columns(before=stem.str.strip_chars_end(_DIGITS))
        .with_columns(digits=stem.str.strip_prefix(pl.col("before")))
        .with_columns(width=pl.col("digits").str.len_bytes())
        .filter(width.is_between(1, _MOST_DIGITS), pl.col("within").is_not_null())
        .select(*_SERIES, "case", "width", number=pl.col("digits").cast(pl.Int64))
    )


def _uses(numbered: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The series, and each use of a number in order. Integers sort faster than their text."""
    series = numbered.select(_SERIES).unique().sort(_SERIES).with_row_index("series")
    uses = numbered.join(series, on=_SERIES).select("series", "number", "case", "width")
    return series, uses.sort("series", "number", "case")


def _gaps(series: pl.DataFrame, uses: pl.DataFrame, bounds: Ints) -> pl.DataFrame:
    def written(number: pl.Expr) -> pl.Expr:
        return pl.concat_str("before", number.cast(pl.String).str.zfill(pl.col("width")), "after")

    owner, number = (uses[name].to_numpy()[bounds[:-1]] for name in ("series", "number"))
    before = np.flatnonzero((owner[1:] == owner[:-1]) & (np.diff(number) > 1))
    # The uses of the numbers on either side of a gap lie together.
    counts = bounds[before + 2] - bounds[before]
    around = uses["case"].gather(ranges(bounds[before], counts)).to_frame("members")
    around = around.with_columns(gap=pl.Series(np.repeat(before, counts)).set_sorted())
    if uses["case"].n_unique() < uses.height:
        around = around.unique(maintain_order=True)
    gaps = series[owner[before]].with_columns(
        width=np.maximum.reduceat(uses["width"].to_numpy(), bounds[:-1])[before],
        low=number[before] + 1,
        high=number[before + 1] - 1,
        members=around.group_by("gap", maintain_order=True).agg("members")["members"],
    )
    return gaps.select(
        "within",
        first_missing=written(pl.col("low")),
        last_missing=written(pl.col("high")),
        missing=pl.col("high") - pl.col("low") + 1,
        members="members",
    )
