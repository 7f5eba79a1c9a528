"""A case's amount counts once, and different currencies are never added."""

from dataclasses import replace
from typing import get_args

import numpy as np
import polars as pl

from .arrays import Floats, Ints, Mask
from .errors import ChoiceNeededError, InputError, not_found
from .formatting import MISSING, counted, listed, money
from .log import EventLog
from .memo import per_log
from .roles import CaseAmount


@per_log
def case_amounts(log: EventLog) -> Floats:
    """One amount a case, by `roles.case_amount`; NaN where it has none.

    Where a case's events are in several currencies, only those in the case's own count.
    """
    if log.fixed_amounts is not None:
        return log.fixed_amounts["amount"].to_numpy()
    amount = _amounts_in_case_currency(log)
    known = ~np.isnan(amount)
    firsts = log.bounds[:-1]
    if log.roles.case_amount == "max":
        return np.asarray(np.fmax.reduceat(amount, firsts))
    if log.roles.case_amount == "sum":
        sums = np.add.reduceat(np.where(known, amount, 0), firsts)
        return np.where(np.logical_or.reduceat(known, firsts), sums, np.nan)
    return np.asarray(np.append(amount, np.nan)[_deciding_events(log)])


@per_log
def case_currencies(log: EventLog) -> pl.Series:
    """The currency of each case's amount; empty text where none is named."""
    if log.fixed_amounts is not None:
        return log.fixed_amounts["currency"]
    if log.roles.currency is None:
        return pl.repeat("", log.n_cases, eager=True).alias("currency")
    return event_currencies(log).extend_constant("", 1).gather(_deciding_events(log))


@per_log
def cases_with_varying_amount(log: EventLog) -> int:
    amount, firsts = log.events["amount"].to_numpy(), log.bounds[:-1]
    return int((np.fmax.reduceat(amount, firsts) > np.fmin.reduceat(amount, firsts)).sum())


def amount_totals(log: EventLog, cases: Mask | None = None) -> dict[str, float]:
    """The total of all cases, or of the marked ones, in each currency."""
    table = pl.DataFrame({"currency": case_currencies(log), "amount": case_amounts(log)})
    return totals_by_currency(table if cases is None else table.filter(pl.Series(cases)))


def totals_by_currency(cases: pl.DataFrame) -> dict[str, float]:
    groups = cases.drop_nans("amount").partition_by("currency", as_dict=True)
    return {name: exact_sum(group["amount"]) for (name,), group in sorted(groups.items())}


def with_amounts_fixed(log: EventLog) -> EventLog:
    """The log, with case amounts that stay as they are when events are cut out."""
    amounts = pl.Series(case_amounts(log), nan_to_null=True)
    fixed = pl.DataFrame({"amount": amounts, "currency": case_currencies(log)})
    return replace(log, fixed_amounts=fixed)


def exact_sum(amounts: pl.Series) -> float:
    # NumPy's pairwise sum is off by far less than a cent, and rounding hides that noise.
    return round(float(amounts.fill_null(0).to_numpy().sum()), 4)


def totals_in_words(totals: dict[str, float]) -> str:
    return listed(money(total, currency) for currency, total in totals.items()) or MISSING


@per_log
def _deciding_events(log: EventLog) -> Ints:
    """Each case's first or last event with an amount; `n_events` where it has none."""
    with_amount = np.flatnonzero(log.events["amount"].is_not_null().to_numpy())
    begins = np.searchsorted(with_amount, log.bounds[:-1])
    ends = np.searchsorted(with_amount, log.bounds[1:])
    chosen = begins if log.roles.case_amount == "first" else ends - 1
    return np.where(begins < ends, np.append(with_amount, 0)[chosen], log.n_events)


def event_currencies(log: EventLog) -> pl.Series:
    """A currency named once in a case holds for its events that name none."""
    named = pl.col("currency").cast(pl.String).str.to_uppercase()
    table = pl.DataFrame({"case": log.case, "currency": log.attributes[str(log.roles.currency)]})
    if table["currency"].has_nulls():
        named = named.forward_fill().backward_fill().over("case")
    return table.select(named.fill_null("")).to_series()


def _amounts_in_case_currency(log: EventLog) -> Floats:
    amount = log.events["amount"].to_numpy()
    if log.roles.currency is None:
        return amount
    same = event_currencies(log) == case_currencies(log).gather(log.case)
    return np.where(same.to_numpy(), amount, np.nan)


def varying_amount_notice(log: EventLog) -> str | None:
    """What to tell a user who has not said which of a case's amounts counts."""
    return None if log.roles.case_amount else varying_amount_words(cases_with_varying_amount(log))


def varying_amount_words(varying: int) -> str | None:
    if not varying:
        return None
    return (
        f"The amount varies within {counted(varying, 'case')}, so each case's last value counts. "
        "--case-amount chooses first, last, max or sum."
    )


def require_settled_amounts(log: EventLog) -> None:
    """Refuses a log whose amount varies within cases, unless the user has said which counts."""
    if log.roles.case_amount or not (varying := cases_with_varying_amount(log)):
        return
    raise ChoiceNeededError(
        f"The amount varies within {counted(varying, 'case')}, and audit figures depend on which "
        "value counts.",
        setting="case_amount",
        choices={
            rule: f"total {totals_in_words(totals)}" for rule, totals in totals_by_rule(log).items()
        },
    )


def require_amounts(log: EventLog, purpose: str) -> None:
    if not log.has_amounts:
        raise InputError(
            f"{purpose} needs amounts, and these cases have none. Name the amount column on the "
            "Load page, or with --amount."
        )
    require_settled_amounts(log)


@per_log
def currencies_in_use(log: EventLog) -> dict[str, int]:
    """How many cases have an amount in each currency, the most common first."""
    named = case_currencies(log).filter(pl.Series(~np.isnan(case_amounts(log))))
    return dict(sorted(named.value_counts().rows(), key=lambda row: (-row[1], row[0])))


def in_currency(log: EventLog, currency: str | None) -> Mask:
    """Marks the cases in this currency; all cases for `None`."""
    if currency is None:
        return np.ones(log.n_cases, dtype=bool)
    if currency.upper() not in currencies_in_use(log):
        raise not_found("currency", currency, filter(None, currencies_in_use(log)))
    return (case_currencies(log) == currency.upper()).to_numpy()


def single_currency(log: EventLog, currency: str | None) -> str:
    """The currency to add amounts in. It must be chosen where the log has several."""
    used = currencies_in_use(log)
    if currency is None and len(used) > 1:
        raise ChoiceNeededError(
            "The amounts are in several currencies, which are never added. Take one at a time.",
            setting="in_currency",
            choices={name: counted(cases, "case") for name, cases in used.items()},
        )
    return next(iter(used), "") if currency is None else currency.upper()


def totals_by_rule(log: EventLog) -> dict[CaseAmount, dict[str, float]]:
    """What the total would be under each choice of a case's amount."""
    return {
        rule: amount_totals(replace(log, roles=replace(log.roles, case_amount=rule)))
        for rule in get_args(CaseAmount)
    }
