"""The figures that variants and deviations are listed with."""

from contextlib import suppress

import numpy as np
import polars as pl

from ..amounts import case_amounts, case_currencies
from ..arrays import Ints
from ..errors import InputError
from ..features.labels import case_labels
from ..intervals import wilson_interval
from ..log import EventLog


def group_figures(
    log: EventLog, groups: Ints, cases: Ints, *, n_groups: int, of: int
) -> pl.DataFrame:
    """A row for each group, where `cases[i]` is in `groups[i]`. Shares are `of` so many cases.

    Columns: `cases`, `share`, and what the log has of `median_seconds`, `labelled`, `fraud_rate`
    and an amount in each currency (see `amount_columns`).
    """
    members = {"group": pl.Series(groups)}
    figures = {"cases": pl.len().cast(pl.Int64), "share": pl.len() / of}
    if log.has_times:
        members["seconds"] = pl.Series(log.case_durations[cases], nan_to_null=True)
        figures["median_seconds"] = pl.col("seconds").median()
    with suppress(InputError):  # no label, or none that says yes or no
        members["label"] = pl.Series(case_labels(log)[cases], nan_to_null=True)
        figures |= {"labelled": pl.col("label").count(), "fraud_rate": pl.col("label").mean()}
    found = pl.DataFrame(members).group_by("group").agg(**figures)
    table = (
        pl.DataFrame({"group": np.arange(n_groups, dtype=groups.dtype)})
        .join(found, on="group", how="left", maintain_order="left")
        .with_columns(pl.col("cases", "share").fill_null(0))
    )
    if log.has_amounts:
        amounts = pl.DataFrame({"group": groups, "amount": case_amounts(log)[cases]})
        amounts = amounts.with_columns(currency=case_currencies(log).gather(cases))
        by_currency = amounts.drop_nans("amount").partition_by("currency", as_dict=True)
        for (currency,), part in sorted(by_currency.items()):
            total = pl.col("amount").sum().round(4).alias(f"amount {currency}".rstrip())
            sums = part.group_by("group").agg(total)
            table = table.join(sums, on="group", how="left", maintain_order="left")
    return table.drop("group")


def largest_amount_first(log: EventLog, cases: Ints) -> Ints:
    """One currency after another. Credits count by their size, and no amount comes last."""
    sizes = pl.Series(np.abs(case_amounts(log)[cases]), nan_to_null=True)
    table = pl.DataFrame({"case": cases, "size": sizes, "currency": case_currencies(log)[cases]})
    table = table.sort(pl.col("size").is_null(), "currency", -pl.col("size"), "case")
    return table["case"].to_numpy()


def amount_columns(figures: pl.DataFrame) -> dict[str, str]:
    """Column -> its currency: `amount EUR`, or just `amount` where none is named."""
    names = (name for name in figures.columns if name.partition(" ")[0] == "amount")
    return {name: name.partition(" ")[2] for name in names}


def largest_first(figures: pl.DataFrame, column: str) -> Ints:
    """The groups by one figure, with those that lack it last.

    A fraud rate counts at the lower end of its 95% Wilson interval, so that 1 case in 1 does not
    outrank 90 in 100.
    """
    values = figures[column].cast(pl.Float64).to_numpy()
    if column == "fraud_rate":
        labelled = figures["labelled"].to_numpy()
        values = wilson_interval(values * labelled, labelled)[0]
    return np.argsort(-values, kind="stable")
