"""Cases that repeat another exactly, or in all but one respect."""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
import polars as pl

from ...amounts import case_amounts, case_currencies, require_amounts
from ...arrays import marked, sorted_with_order
from ...errors import InputError
from ...formatting import counted, percent, quoted
from ...log import EventLog
from ...memo import per_log
from ...periods import case_days
from .fields import first_values
from .groups import CaseGroups

_AMOUNT, _DAY = pl.col("amount"), pl.col("day")
_UNUSED_BITS = 30  # of a hash, so that it sorts in one integer with its position


def exact_duplicates(log: EventLog, *, same: Sequence[str] = ()) -> CaseGroups:
    """Cases with the same amount, currency and first day, and the same values in `same`."""
    return _duplicates(log, tuple(same), None)


def near_duplicates(
    log: EventLog, *, same: Sequence[str] = (), days: int = 7, tolerance: float = 0.01
) -> CaseGroups:
    """Cases that would be exact duplicates but for the day, the amount or one column.

    Each case of a group is within `days`, or within the share `tolerance`, of the next.
    """
    if days < 0 or not 0 <= tolerance < 1:
        raise InputError("Give 0 or more days, and a tolerance from 0 to 1: 0.01 means 1%.")
    return _duplicates(log, tuple(same), (days, tolerance))


@per_log
def _duplicates(log: EventLog, same: tuple[str, ...], near: tuple[int, float] | None) -> CaseGroups:
    require_amounts(log, "The test for duplicates")
    columns = {f"column {place}": name for place, name in enumerate(same)}
    cases = _comparable(log, columns)
    keys = [name for name in cases.columns if name != "members"]
    if near:
        kinds = list(_near_groups(cases, keys, columns, *near))
    else:
        kinds = [_groups(cases.lazy(), keys, columns, "Nothing")]
    rows = pl.concat(kinds).collect().sort(
        pl.col("repeated_amount").abs(), pl.col("members").list.first(), "differs_in",
        descending=[True, False, False],
    )  # fmt: skip
    involved = rows["members"].explode().drop_nulls().n_unique()
    cautions = []
    if not same:
        cautions.append(
            "With no column to compare, such as the vendor or the invoice number, unrelated cases "
            "match by chance."
        )
    if not log.has_times:
        cautions.append("The log has no times, so days are not compared.")
    if cases.height >= 20 and involved > cases.height / 4:
        cautions.append(
            f"{percent(involved / cases.height)} of the cases match another, so repeats look "
            "normal here. Compare one more column."
        )
    summary = f"{counted(rows.height, 'group')} with {counted(involved, 'case')}."
    if skipped := log.n_cases - cases.height:
        summary += f" Not compared, for a zero amount or a blank: {counted(skipped, 'case')}."
    return CaseGroups(rows=rows, case_ids=log.case_ids, summary=summary, cautions=tuple(cautions))


def _comparable(log: EventLog, columns: dict[str, str]) -> pl.DataFrame:
    table = {
        "amount": pl.Series(case_amounts(log), nan_to_null=True).round(4),
        "currency": case_currencies(log),
        **{alias: first_values(log, name) for alias, name in columns.items()},
    }
    if log.has_times:
        table["day"] = pl.Series(case_days(log)[0])
    return pl.DataFrame(table).with_row_index("members").drop_nulls().filter(_AMOUNT != 0)


def _near_groups(
    cases: pl.DataFrame, keys: list[str], columns: dict[str, str], days: int, tolerance: float
) -> Iterator[pl.LazyFrame]:
    def but(key: str) -> list[str]:
        return [other for other in keys if other != key]

    hashes = {key: cases[key].hash(seed).to_numpy() for seed, key in enumerate(keys)}

    @cache
    def matching_but(key: str) -> pl.LazyFrame:
        """Leaves out most cases that match no other in all else, before anything costly."""
        others = np.bitwise_xor.reduce([hashes[other] for other in but(key)])
        hashed, order = sorted_with_order((others >> np.uint64(_UNUSED_BITS)).astype(np.int64))
        repeats = np.flatnonzero(hashed[1:] == hashed[:-1])
        return cases.filter(marked(order[np.append(repeats, repeats + 1)], cases.height)).lazy()

    def chained(key: str, too_far: pl.Expr, words: str) -> pl.LazyFrame:
        changes = pl.any_horizontal(pl.col(other) != pl.col(other).shift() for other in but(key))
        runs = (
            matching_but(key)
            .sort(*but(key), key)
            .with_columns(run=(changes | too_far).fill_null(True).cum_sum())
        )
        return _groups(runs, ["run"], columns, words, varying=key)

    def alike(key: str, form: pl.Expr, words: str) -> pl.LazyFrame:
        formed = matching_but(key).with_columns(form=form)
        return _groups(formed, [*but(key), "form"], columns, words, varying=key)

    if "day" in keys:
        too_late = _DAY.diff().dt.total_days() > days
        yield chained("day", too_late, f"Day, by up to {counted(days, 'day')}")
    larger = pl.max_horizontal(_AMOUNT.abs(), _AMOUNT.shift().abs())
    too_unlike = _AMOUNT.diff().round(4) > (tolerance * larger).round(4)
    yield chained("amount", too_unlike, f"Amount, by up to {tolerance * 100:g}%")
    # Equal for amounts whose cents have the same digits: four bits count each of them.
    cents = (_AMOUNT * 100).round().cast(pl.Int64, strict=False).cast(pl.String)
    digits = pl.struct(
        pl.sum_horizontal(
            cents.str.count_matches(sign, literal=True).cast(pl.Int64) * 16**place
            for place, sign in enumerate("-123456789")
        ).alias("digits"),
        cents.str.len_bytes().alias("length"),
    )
    yield alike("amount", digits, "Amount, by the order of its digits")
    for alias, name in columns.items():
        bare = pl.col(alias).str.to_lowercase().str.replace_all(r"[\W_]", "")
        bare = bare.str.replace_all(r"(^|\D)0+(\d)", "${1}${2}")
        yield alike(alias, bare, f"{quoted(name)}, by its spelling")
        if len(columns) > 1:
            formed = matching_but(alias).with_columns(form=bare)
            yield _groups(formed, but(alias), columns, quoted(name), varying="form")


def _groups(
    cases: pl.LazyFrame, by: list[str], columns: dict[str, str], words: str, varying: str = ""
) -> pl.LazyFrame:
    """`repeated_amount` is the group's total without its largest case."""
    is_group = pl.col(varying).n_unique() > 1 if varying else pl.len() > 1
    largest = _AMOUNT.get(_AMOUNT.abs().arg_max())
    shown = {alias: pl.col(alias).unique().sort().head(3).str.join(" / ") for alias in columns}
    has_days = "day" in cases.collect_schema()
    groups = (
        cases.filter((pl.len() > 1).over(by))
        .filter(is_group.over(by))
        .group_by(pl.struct(by).alias("group"))
        .agg(
            pl.col("members").sort(),
            pl.col("currency").first(),
            amount=largest,
            cases=pl.len(),
            repeated_amount=(_AMOUNT.sum() - largest).round(4),
            day=_DAY.min() if has_days else pl.lit(None, pl.Date),
            **shown,
        )
    )
    return groups.select(
        pl.lit(words).alias("differs_in"),
        (pl.concat_str(list(columns), separator=" · ") if columns else pl.lit("")).alias("values"),
        *("day", "amount", "currency", "cases", "repeated_amount", "members"),
    )
