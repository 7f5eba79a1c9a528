"""How the cases and the money are spread over bands of amount."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import polars as pl

from ...amounts import case_amounts, exact_sum, in_currency, require_amounts, single_currency
from ...arrays import Floats, Ints
from ...errors import InputError
from ...formatting import counted, money, percent
from ...log import EventLog
from ...memo import per_log
from .groups import CaseGroups

MOST_LIMITS = 50


def stratify(
    log: EventLog, *, limits: Sequence[float] = (), currency: str | None = None
) -> CaseGroups:
    """A band starts at each limit; without limits, at round numbers that suit the amounts.

    Shares are of the positive amounts. Negative, zero and missing amounts have rows of their own.
    """
    if len(limits) > MOST_LIMITS or not all(0 < limit < math.inf for limit in limits):
        raise InputError(f"Give at most {MOST_LIMITS} limits, each a number above 0.")
    require_amounts(log, "Stratification")
    return _strata(log, tuple(sorted(set(limits))), single_currency(log, currency))


@per_log
def _strata(log: EventLog, limits: tuple[float, ...], currency: str) -> CaseGroups:
    amounts = np.round(case_amounts(log), 4)
    own = np.flatnonzero(in_currency(log, currency) & ~np.isnan(amounts))
    own = own[np.argsort(-np.abs(amounts[own]), kind="stable")]
    positive = own[amounts[own] > 0]
    sizes = amounts[positive]
    edges = (0.0, *(limits or _round_limits(sizes)), math.inf)
    bands = [
        (_name(*band), positive[(sizes >= band[0]) & (sizes < band[1])]) for band in pairwise(edges)
    ]
    apart = [
        ("Negative", own[amounts[own] < 0]),
        ("Zero", own[amounts[own] == 0]),
        ("No amount", np.flatnonzero(np.isnan(amounts))),
    ]
    total = exact_sum(pl.Series(sizes))

    def row(name: str, cases: Ints, *, is_band: bool) -> dict[str, object]:
        amount = exact_sum(pl.Series(amounts[cases], nan_to_null=True))
        return {
            "band": name,
            "cases": len(cases),
            "share_of_cases": len(cases) / len(positive) if is_band else None,
            "amount": amount,
            "share_of_amount": amount / total if is_band else None,
        }

    bands, apart = bands if len(positive) else [], [part for part in apart if len(part[1])]
    rows = pl.DataFrame(
        [row(*band, is_band=True) for band in bands]
        + [row(*part, is_band=False) for part in apart],
        schema_overrides={"share_of_cases": pl.Float64, "share_of_amount": pl.Float64},
    ).with_columns(members=pl.Series([pl.Series(cases) for _, cases in bands + apart]))
    summary = f"{counted(len(positive), 'positive amount')}, together {money(total, currency)}."
    if len(positive) >= 100:
        share = sizes[: len(sizes) // 100].sum() / total
        summary += f" The largest 1% of them hold {percent(share)} of it."
    return CaseGroups(rows=rows, case_ids=log.case_ids, summary=summary)


def _round_limits(amounts: Floats) -> list[float]:
    """Steps of 1, 2, 5, 10, or as many of them as leave about a dozen bands."""
    if not len(amounts):
        return []
    low, high = float(np.quantile(amounts, 0.01)), float(amounts.max())
    powers = range(math.floor(math.log10(low)), math.floor(math.log10(high)) + 1)
    for steps in ((1, 2, 5), (1, 5), (1,)):
        candidates = (float(f"{step}e{power}") for power in powers for step in steps)
        if len(limits := [limit for limit in candidates if low < limit <= high]) <= 12:
            break
    return limits[-MOST_LIMITS:]


def _name(low: float, high: float) -> str:
    if high == math.inf:
        return f"{money(low)} or more" if low else "Above 0"
    return f"{money(low)} to under {money(high)}" if low else f"Under {money(high)}"
