"""The part of a ranking that there is time to review."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from ..amounts import case_amounts, case_currencies
from ..arrays import Floats, Ints, Mask
from ..errors import ChoiceNeededError, InputError, not_found
from ..features.labels import case_labels
from ..formatting import counted, listed, money, percent
from ..log import EventLog
from ..memo import per_log
from .methods import DEFAULT_METHOD, METHODS
from .ranking import Ranking
from .scorer import REASON_KINDS

if TYPE_CHECKING:
    import pandas as pd

NO_CURRENCY = "none"  # names the amounts without a currency, where others have one


@dataclass(frozen=True)
class Coverage:
    """Of the amounts in one currency. Credits count by their size, so that they cancel nothing."""

    currency: str
    amount: float
    total: float

    @property
    def share(self) -> float:
        return self.amount / self.total

    def __str__(self) -> str:
        amount, total = money(self.amount), money(self.total, self.currency)
        return f"{percent(self.share)} of the amount ({amount} of {total})"


@dataclass(frozen=True, eq=False, repr=False)
class Shortlist:
    ranking: Ranking
    order: Ints  # positions of all the cases that pass the filters, in the order of review
    size: int  # how many of them are within the cut-off
    by_amount: bool

    def __repr__(self) -> str:
        return f"<Shortlist: {self}>"

    def __str__(self) -> str:
        n_cases = self.ranking.log.n_cases
        cases = f"{self.size:,} of {counted(n_cases, 'case')} ({percent(self.size / n_cases)})"
        return f"{cases}, with {listed(map(str, self.coverage), most=3)}".removesuffix(", with ")

    @property
    def cases(self) -> Ints:
        """The positions of the cases within the cut-off."""
        return self.order[: self.size]

    @cached_property
    def coverage(self) -> tuple[Coverage, ...]:
        """One for each currency, against all the ranked cases."""
        log = self.ranking.log
        covered = _totals(_sizes(log)[self.cases])
        return tuple(
            Coverage(currency, covered.get(currency, 0.0), total)
            for currency, total in _totals(_sizes(log)).items()
        )

    @property
    def notes(self) -> tuple[str, ...]:
        """What a reader of the list's figures must know."""
        notes, amounts = [], case_amounts(self.ranking.log)
        if (amounts < 0).any():
            notes.append("Credits count by their size.")
        if self.coverage and (without := int(np.isnan(amounts[self.cases]).sum())):
            notes.append(f"The list has {counted(without, 'case')} without an amount.")
        if 0 < self.size < len(self.order) and not self.by_amount:
            scores = self.ranking.scores[self.order]
            if tied := int((scores[self.size :] == scores[self.size - 1]).sum()):
                notes.append(f"The cut-off leaves out {counted(tied, 'case')} with the last score.")
        return tuple(notes)

    @property
    def known_findings(self) -> str:
        """How the list compares with the log's labels. Empty unless that is a fair test."""
        log = self.ranking.log
        if not log.roles.label or METHODS[self.ranking.method].needs_label:
            return ""
        try:
            labels = case_labels(log)
        except InputError:
            return ""
        known = labels[self.cases][~np.isnan(labels[self.cases])]
        if not (len(known) and np.nansum(labels)):
            return ""
        return (
            f"Known findings: {known.sum():,.0f} of its {counted(len(known), 'labelled case')}, "
            f"where a random pick would hit {percent(np.nanmean(labels))}."
        )

    def place(self, case: int) -> int | None:
        """Where the case at this position is in `order`, counting from 1."""
        found = np.flatnonzero(self.order == case)
        return int(found[0]) + 1 if len(found) else None

    def neighbours(self, case: int) -> tuple[int | None, int | None]:
        """The cases before and after this one. From within the list, they end at the cut-off."""
        ranks, order = self.ranking.ranks, self.order
        if (place := self.place(case)) is not None:
            before, after = place - 2, place
            order = self.cases if place <= self.size else order
        else:
            after = 0 if self.by_amount else int(np.searchsorted(ranks[order], ranks[case]))
            before = after - 1
        return (
            int(order[before]) if before >= 0 else None,
            int(order[after]) if after < len(order) else None,
        )

    def table(self) -> pl.DataFrame:
        """`place` on the list, the columns of `Ranking.table`, and any `amount` and `currency`."""
        log, cases = self.ranking.log, self.cases
        table = self.ranking.table(cases).with_row_index("place", offset=1)
        if not log.has_amounts:
            return table
        return table.with_columns(
            amount=pl.Series(case_amounts(log)[cases], nan_to_null=True),
            currency=case_currencies(log).gather(cases),
        )

    def to_pandas(self) -> "pd.DataFrame":
        return self.table().to_pandas()


def shortlist(
    ranking: Ranking,
    *,
    top: int | None = None,
    amount_share: float | None = None,
    kinds: Iterable[str] = (),
    by_amount: bool = False,
    currency: str | None = None,
    among: Mask | None = None,
) -> Shortlist:
    """The cases to review, in order.

    The list ends after `top` cases, or with the case that brings it to `amount_share` (a fraction)
    of the amount of all the ranked cases. It holds only the cases with a reason of one of `kinds`,
    in `currency`, and marked in `among`, where these are given. `by_amount` weights the order.
    """
    _check_capacity(top, amount_share)
    log = ranking.log
    keep = np.ones(log.n_cases, dtype=bool) if among is None else among.copy()
    if kinds := (kinds,) if isinstance(kinds, str) else tuple(kinds):
        keep &= _with_reason(ranking, kinds)
    if not by_amount and amount_share is None and currency is None:
        order = ranking.order[keep[ranking.order]]
        return Shortlist(ranking, order, len(order[:top]), by_amount)

    in_currency = _in_currency(log, currency)
    sizes = np.where(in_currency, _sizes(log)["size"].to_numpy(), np.nan)
    order = ranking.order[(keep & in_currency)[ranking.order]]
    if by_amount:
        order = order[np.argsort(-_weighted(ranking, sizes)[order], kind="stable")]
    if amount_share is not None:
        # Half a cent short is rounding, and must not add a case.
        wanted = amount_share * np.nansum(sizes) - 0.005
        top = int(np.searchsorted(np.nancumsum(sizes[order]), wanted)) + 1
    return Shortlist(ranking, order, len(order[:top]), by_amount)


@per_log
def currencies_of(log: EventLog) -> tuple[str, ...]:
    """The currencies that have an amount other than zero, that of the most cases first."""
    counts = _sizes(log).filter(pl.col("size") > 0)["currency"].value_counts()
    names = counts.sort("count", "currency", descending=[True, False])["currency"]
    return tuple(name or NO_CURRENCY for name in names)


def weighting_in_words(method: str) -> str:
    evidence = (
        "Ten times the amount counts as one point of score."
        if method == DEFAULT_METHOD
        else "Ten times the amount counts as much as a score that is ten times as rare."
    )
    return f"{evidence} A credit counts by its size, and a missing amount as the typical one."


def _check_capacity(top: int | None, amount_share: float | None) -> None:
    if top is not None and amount_share is not None:
        raise InputError("Cut the list at a number of cases or at a share of the amount, not both.")
    if top is not None and top < 1:
        raise InputError(f"The list cannot be cut at {top} cases. Give 1 or more.")
    if amount_share is not None and not 0 < amount_share <= 1:
        raise InputError(
            f"The share of the amount cannot be {amount_share:g}. Give a fraction above 0 and up "
            "to 1, such as 0.2 for 20%."
        )


def _with_reason(ranking: Ranking, kinds: tuple[str, ...]) -> Mask:
    for kind in kinds:
        if kind not in REASON_KINDS:
            raise not_found("kind of reason", kind, REASON_KINDS)
    found = ranking.reason_kinds()
    if not found and ranking.method != DEFAULT_METHOD:
        raise InputError(
            "This method does not sort its reasons into kinds. Use the default method, or leave "
            "out the kind of reason."
        )
    marks = np.zeros(ranking.log.n_cases, dtype=bool)
    for kind in found.keys() & kinds:
        marks |= found[kind]
    return marks


def _in_currency(log: EventLog, currency: str | None) -> Mask:
    """A case without an amount belongs to every currency's list, or it would be on none."""
    known = currencies_of(log)
    if not known:
        raise InputError(
            "These cases have no amounts to go by. Name the amount's column on the Load page or "
            "with --amount, or go by score and number of cases."
        )
    if currency is None and len(known) > 1:
        raise ChoiceNeededError(
            "Amounts in different currencies cannot be compared, so such a list covers only one.",
            setting="currency",
            choices={name: name for name in known},
        )
    by_folded = {name.casefold(): name for name in known}
    if (name := known[0] if currency is None else by_folded.get(currency.casefold())) is None:
        raise not_found("currency", str(currency), known)
    sizes = _sizes(log)
    is_in = sizes["currency"] == ("" if name == NO_CURRENCY else name)
    return np.asarray(is_in.to_numpy() | ~(sizes["size"].to_numpy() > 0))


def _weighted(ranking: Ranking, sizes: Floats) -> Floats:
    """The logarithm of evidence times amount, which orders cases as their expected loss would."""
    evidence = ranking.scores
    if ranking.method != DEFAULT_METHOD:
        # Only the default score is a logarithm of evidence. Of any other, rarity is what compares.
        ascending = evidence[ranking.order[::-1]]
        evidence = -np.log10(len(evidence) - np.searchsorted(ascending, evidence))
    with np.errstate(divide="ignore"):
        weights = np.log10(np.where(np.isnan(sizes), np.median(sizes[sizes > 0]), sizes))
    return np.asarray(evidence + weights)


@per_log
def _sizes(log: EventLog) -> pl.DataFrame:
    size = pl.Series(np.abs(case_amounts(log)), nan_to_null=True)
    return pl.DataFrame({"currency": case_currencies(log), "size": size})


def _totals(sizes: pl.DataFrame) -> dict[str, float]:
    groups = sizes.filter(pl.col("size") > 0).group_by("currency")
    totals = groups.agg(pl.col("size").sum().round(4), pl.len())
    totals = totals.sort("len", "currency", descending=[True, False])
    return dict(totals.select("currency", "size").iter_rows())
