"""Where every row went, over all partitions."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import polars as pl

from ..amounts import cases_with_varying_amount, varying_amount_words
from ..log import EventLog
from ..reading.event_times import BORROWED_OFFSET
from ..reading.ledger import added_sums
from ..reading.report import ImportReport, loss_notices
from ..reading.settings import ReadSettings
from ..reading.sources import Source
from ..reading.spellings import activity_counts, lookalike_notice, lookalike_words
from ..roles import Roles
from .log import Extent


@dataclass(frozen=True, eq=False, kw_only=True)
class Receipt:
    """One partition's import report, small enough to send, and what it took the rows to mean."""

    extent: Extent
    rows: Counter[str]
    set_aside: pl.DataFrame  # `file`, `row` and `reason`
    unreadable: pl.DataFrame
    amount_sums: dict[str, dict[str, float]]
    varying_amounts: int
    activity_counts: Counter[str]
    notices: tuple[str, ...]  # those that count nothing
    settled: ReadSettings
    types: dict[str, pl.DataType]  # of the attributes that have any value
    currency: str | None
    has_offsets: bool | None  # None without times
    borrows_offsets: bool

    @classmethod
    def of(cls, log: EventLog, report: ImportReport) -> "Receipt":
        counting = {*loss_notices(report.set_aside, report.unreadable, ()), lookalike_notice(log)}
        return cls(
            extent=Extent.of(log),
            rows=Counter(report.row_counts),
            set_aside=report.set_aside.select("file", "row", "reason"),
            unreadable=report.unreadable,
            amount_sums=report.amount_sums,
            varying_amounts=cases_with_varying_amount(log),
            activity_counts=Counter(activity_counts(log)),
            notices=tuple(text for text in report.notices if text not in counting),
            settled=report.settled,
            types={values.name: values.dtype for values in log.attributes if values.count()},
            currency=log.roles.currency,
            has_offsets=log.events["time_offset"].count() > 0 if log.has_times else None,
            borrows_offsets=any(BORROWED_OFFSET in text for text in report.notices),
        )


@dataclass(frozen=True, eq=False, kw_only=True)
class Account:
    roles_in_words: str
    row_counts: dict[str, int]
    unreadable: pl.DataFrame
    amount_sums: dict[str, dict[str, float]]
    notices: tuple[str, ...]
    cases_without_events: tuple[str, ...] = ()  # a Parquet file has none


def merged_account(
    files: Sequence[Source], roles_in_words: str, receipts: list[Receipt], roles: Roles
) -> Account:
    def in_file_order(tables: list[pl.DataFrame]) -> pl.DataFrame:
        names = pl.Enum([*dict.fromkeys(file.name for file in files)])
        return pl.concat(tables).sort(pl.col("file").cast(names), "row")

    unreadable = in_file_order([receipt.unreadable for receipt in receipts])
    varying = 0 if roles.case_amount else sum(receipt.varying_amounts for receipt in receipts)
    notices = [
        *loss_notices(in_file_order([receipt.set_aside for receipt in receipts]), unreadable, ()),
        *dict.fromkeys(text for receipt in receipts for text in receipt.notices),
        lookalike_words(sum((receipt.activity_counts for receipt in receipts), Counter())),
        varying_amount_words(varying),
    ]
    return Account(
        roles_in_words=roles_in_words,
        row_counts={name: sum(r.rows[name] for r in receipts) for name in receipts[0].rows},
        unreadable=unreadable,
        amount_sums={
            part: reduce(added_sums, (receipt.amount_sums[part] for receipt in receipts))
            for part in receipts[0].amount_sums
        },
        notices=tuple(filter(None, notices)),
    )
