"""Benford's law on the first digit, or the first two, of each case's amount."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from ...amounts import case_amounts, currencies_in_use, in_currency, require_amounts
from ...arrays import Floats, Ints
from ...errors import InputError
from ...formatting import counted, money, percent
from ...log import EventLog
from ...memo import per_log

if TYPE_CHECKING:
    import pandas as pd

TOO_FEW = "too few amounts"
CONFORMITIES = (
    *("close conformity", "acceptable conformity"),
    *("marginally acceptable conformity", "nonconformity"),
)
BANDS = {1: (0.006, 0.012, 0.015), 2: (0.0012, 0.0018, 0.0022)}  # Nigrini's upper limits
_ONE_IN_TWENTY = 1.645  # standard deviations
_SIGNIFICANT = 14  # digits that a float holds safely, even after adding


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Benford:
    digits: int
    min_amount: float
    currency: str | None
    n: int
    mad: float  # the mean absolute deviation of the shares from the law's
    table: pl.DataFrame  # `digits`, `cases`, `expected_cases`, `share`, `expected_share`, `z`
    left_out: dict[str, int]  # why -> cases
    cautions: tuple[str, ...]  # why the test may not suit these amounts
    case_digits: Ints  # one a case; 0 where it is left out

    def __repr__(self) -> str:
        return f"<Benford: {counted(self.n, 'amount')}, MAD {self.mad:.5f}, {self.conformity}>"

    @property
    def conformity(self) -> str:
        if self.n < fewest_amounts(self.digits):
            return TOO_FEW
        return CONFORMITIES[sum(self.mad > limit for limit in BANDS[self.digits])]

    @property
    def chance_mad(self) -> float:
        """What as many amounts that obey the law would show on average."""
        return _chance_mad(self.digits)[0] / math.sqrt(self.n)

    def cases_with(self, digits: int) -> Ints:
        """Positions in the log."""
        return np.flatnonzero(self.case_digits == digits)

    def to_pandas(self) -> "pd.DataFrame":
        return self.table.to_pandas()

    def to_dict(self) -> dict[str, object]:
        names = ("n", "mad", "conformity", "digits", "min_amount", "currency", "chance_mad")
        figures = {name: getattr(self, name) for name in (*names, "left_out", "cautions")}
        return figures | {"table": self.table.to_dicts()}


@per_log
def benford_test(
    log: EventLog, *, digits: int = 1, min_amount: float = 0.0, currency: str | None = None
) -> Benford:
    """Tests the positive amounts of `min_amount` or more, each case's once."""
    if digits not in BANDS:
        raise InputError("Benford's test takes the first digit or the first two. Choose 1 or 2.")
    if not 0 <= min_amount < math.inf:
        raise InputError("The smallest amount to test is a number of 0 or more.")
    require_amounts(log, "Benford's test")
    amounts = case_amounts(log)
    tested, left_out = np.ones(log.n_cases, dtype=bool), {}
    for reason, marked in {
        "no amount": ~np.isfinite(amounts),
        "other currency": ~in_currency(log, currency),
        "negative": amounts < 0,
        "zero": amounts == 0,
        f"under {money(min_amount)}": amounts < min_amount * (1 - 10.0**-_SIGNIFICANT),
    }.items():
        if count := int((tested & marked).sum()):
            left_out[reason] = count
        tested &= ~marked
    if not (n := int(tested.sum())):
        raise InputError(
            "No positive amount is left to test. Lower the smallest amount, or check the amount "
            "column."
        )
    case_digits = np.zeros(log.n_cases, dtype=np.int16)
    case_digits[tested] = leading_digits(amounts[tested], digits)
    leads, expected = _law(digits)
    counts = np.bincount(case_digits, minlength=10**digits)[leads]
    gap = counts / n - expected
    corrected = np.sign(gap) * np.maximum(np.abs(gap) - 1 / (2 * n), 0)
    table = {
        "digits": leads,
        "cases": counts,
        "expected_cases": expected * n,
        "share": counts / n,
        "expected_share": expected,
        "z": corrected / np.sqrt(expected * (1 - expected) / n),
    }
    mixed = currency is None and len(currencies_in_use(log)) > 1
    return Benford(
        digits=digits,
        min_amount=min_amount,
        currency=currency,
        n=n,
        mad=float(np.abs(gap).mean()),
        table=pl.DataFrame(table),
        left_out=left_out,
        cautions=_cautions(amounts[tested], digits, mixed_currencies=mixed),
        case_digits=case_digits,
    )


def leading_digits(amounts: Floats, digits: int) -> Ints:
    """Of positive amounts, as they are written in decimals.

    >>> leading_digits(np.array([0.3, 1000, 29.999999, 0.7 + 0.1, 5]), 2).tolist()
    [30, 10, 29, 80, 50]
    """
    shift = _SIGNIFICANT - 1 - np.floor(np.log10(amounts))
    half = shift // 2  # in two steps, since one power of ten could overflow
    scaled = amounts * 10.0**half * 10.0 ** (shift - half)
    scaled[scaled < 10 ** (_SIGNIFICANT - 1)] *= 10  # the logarithm was rounded up
    whole = np.rint(scaled).astype(np.int64)
    whole[whole >= 10**_SIGNIFICANT] //= 10
    return np.asarray(whole // 10 ** (_SIGNIFICANT - digits))


def fewest_amounts(digits: int) -> int:
    """With fewer, amounts that obey the law would fail the bands more than one time in twenty."""
    mean, spread = _chance_mad(digits)
    return math.ceil(((mean + _ONE_IN_TWENTY * spread) / BANDS[digits][-1]) ** 2 / 100) * 100


def _law(digits: int) -> tuple[Ints, Floats]:
    leads = np.arange(10 ** (digits - 1), 10**digits)
    return leads, np.log10(1 + 1 / leads)


def _chance_mad(digits: int) -> tuple[float, float]:
    """The mean and standard deviation of MAD times the root of n, from half-normal deviations."""
    shares = _law(digits)[1]
    variances = shares * (1 - shares)
    mean = np.sqrt(2 / math.pi * variances).mean()
    return float(mean), math.sqrt((1 - 2 / math.pi) * variances.sum()) / len(shares)


def _cautions(amounts: Floats, digits: int, *, mixed_currencies: bool) -> tuple[str, ...]:
    n, cautions = len(amounts), []
    if n < (fewest := fewest_amounts(digits)):
        instead = " Test the first digit instead." if n >= fewest_amounts(1) else ""
        cautions.append(
            f"With {counted(n, 'amount')}, chance alone often breaks the conformity bands: they "
            f"need {fewest:,}.{instead}"
        )
    low, high = np.quantile(amounts, [0.01, 0.99])
    if high < 100 * low:
        cautions.append(
            f"Nearly all amounts lie between {money(low)} and {money(high)}. The law holds for "
            "amounts that span a factor of 100 or more, so a departure says little here."
        )
    repeats = np.sort(np.unique(amounts, return_counts=True)[1])[::-1][:10]
    if n >= 100 and (share := repeats.sum() / n) > 0.25:
        cautions.append(
            f"Ten or fewer values make up {percent(share)} of the amounts. Set prices and sums "
            "that people choose do not follow the law."
        )
    if digits == 2 and (small := float((amounts < 10).mean())) > 0.01:
        cautions.append(
            f"{percent(small)} of the amounts are under 10, where the second digit is often a "
            "padded zero. It is usual to test amounts of 10 or more."
        )
    if mixed_currencies:
        cautions.append("Several currencies are tested together. One could hide another's pattern.")
    return tuple(cautions)
