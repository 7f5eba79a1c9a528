"""Numbers that are missing from a sequence, such as that of invoices or cheques."""

import polars as pl

from ...errors import InputError
from ...formatting import counted, percent, quoted
from ...log import EventLog
from ...memo import per_log
from .fields import field_values, first_values
from .groups import CaseGroups

_LAST_NUMBER = r"(?s)^(?<before>|.*[^0-9])(?<digits>[0-9]{1,18})(?<after>[^0-9]*)$"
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
    numbered = (
        values.with_columns(pl.col("value").str.extract_groups(_LAST_NUMBER), within=owners)
        .unnest("value")
        .drop_nulls()
        .with_columns(number=pl.col("digits").cast(pl.Int64))
    )
    if numbered.is_empty():
        name = quoted(column) if column else "The case id"
        raise InputError(f"{name} holds no numbers. Choose a column such as the invoice number.")
    used = _used(numbered)
    rows = _gaps(used)
    missing = sum(rows["missing"].to_list())  # in Python's integers, which cannot overflow
    repeated = int((used["members"].list.len() > 1).sum())
    series = used["series"].n_unique()
    summary = (
        f"{counted(rows.height, 'gap')} with {missing:,} missing, among "
        f"{counted(used.height, 'number')} in {counted(series, 'series', 'series')}."
    )
    if repeated:
        summary += f" Used by more than one case: {counted(repeated, 'number')}."
    if skipped := values.height - numbered.height:
        summary += f" Left out, with no number or no series: {counted(skipped, 'value')}."
    cautions = []
    if missing > used.height and rows.height > used.height / 10:
        cautions.append(
            f"Of the numbers in the range, {percent(used.height / (used.height + missing))} are "
            "used. They may be shared with other records, or not be a sequence at all."
        )
    if series > used.height / 2:
        cautions.append("Most values are alone in their series, so they form no sequence.")
    return CaseGroups(rows=rows, case_ids=log.case_ids, summary=summary, cautions=tuple(cautions))


def _used(numbered: pl.DataFrame) -> pl.DataFrame:
    """One row for each number of each series, in order. Integers sort faster than their text."""
    series = numbered.select(_SERIES).unique().sort(_SERIES).with_row_index("series")
    rows = (
        numbered.join(series, on=_SERIES)
        .select("series", "number", "case", "digits")
        .sort("series", "number", "case")
        .with_columns(use=pl.struct("series", "number").rle_id())
    )
    is_new = (pl.col("use").diff() != 0) | (pl.col("case").diff() != 0)
    used = (
        rows.with_columns(is_new=is_new.fill_null(True))
        .group_by("use", maintain_order=True)
        .agg(
            pl.col("series", "number").first(),
            pl.col("digits").min(),
            members=pl.col("case").filter("is_new"),
        )
    )
    return used.hstack(series.drop("series")[used["series"]])


def _gaps(used: pl.DataFrame) -> pl.DataFrame:
    def written(number: pl.Expr) -> pl.Expr:
        digits = number.cast(pl.String).str.zfill(pl.col("digits").str.len_bytes())
        return pl.concat_str("before", digits, "after")

    continues = pl.col("series") == pl.col("series").shift(-1)
    number, following = pl.col("number"), pl.col("following")
    return (
        used.with_columns(following=number.shift(-1), next=pl.col("members").shift(-1))
        .filter(continues & (following - number > 1))
        .select(
            "within",
            first_missing=written(number + 1),
            last_missing=written(following - 1),
            missing=following - number - 1,
            members=pl.concat_list("members", "next").list.unique(maintain_order=True),
        )
    )
