"""A drawn sample, with the population as it was at that moment."""

from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from typing import TYPE_CHECKING

import polars as pl

from ...amounts import exact_sum
from ...formatting import counted, listed, percent
from .plan import SamplePlan

if TYPE_CHECKING:
    import pandas as pd

# The part of the population that a case is in.
KEY_ITEM = "key item"
LARGE = "above the interval"
WHOLE = "small population"
SAMPLED = "sampled"
NOT_SELECTED = "not selected"
ZERO, NEGATIVE, NO_AMOUNT = "zero amount", "negative amount", "no amount"
OTHER_CURRENCY = "other currency"

IN_FULL = (KEY_ITEM, LARGE, WHOLE)  # their errors are added, never projected
SELECTED = (*IN_FULL, SAMPLED)
APART = (ZERO, NEGATIVE, NO_AMOUNT, OTHER_CURRENCY)
PARTS = pl.Enum((*SELECTED, NOT_SELECTED, *APART))


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Sample:
    plan: SamplePlan
    cases: pl.DataFrame  # each case in scope, by id: `case_id`, `part`, `amount`, `currency`
    interval: float | None  # of a monetary-unit sample, unless every case is examined

    def __repr__(self) -> str:
        return f"<{self.plan}; {self.selected.height:,} cases to examine>"

    @property
    def size(self) -> int:
        """As planned. A large case can hold several units, so fewer cases may be drawn."""
        return self.plan.size

    @cached_property
    def selected(self) -> pl.DataFrame:
        """The cases to examine, key items first."""
        return self.of_parts(*SELECTED).sort("part", maintain_order=True)

    @cached_property
    def population(self) -> pl.DataFrame:
        """The cases that the conclusion is about."""
        return self.of_parts(*SELECTED, NOT_SELECTED)

    @cached_property
    def parts(self) -> pl.DataFrame:
        """`cases` and `amount` for each `part` and `currency`."""
        groups = self.cases.partition_by("part", "currency", as_dict=True)
        rows = [(*key, group.height, exact_sum(group["amount"])) for key, group in groups.items()]
        schema = {"part": PARTS, "currency": pl.String, "cases": pl.Int64, "amount": pl.Float64}
        return pl.DataFrame(rows, schema, orient="row").sort("part", "currency")  # type: ignore[arg-type]

    @cached_property
    def book_amounts(self) -> dict[str, float]:
        """The population's positive amounts, in each currency."""
        return _positive_totals(self.population)

    @property
    def coverage_by_count(self) -> float:
        return self.selected.height / self.population.height

    @cached_property
    def coverage_by_amount(self) -> dict[str, float]:
        examined = _positive_totals(self.selected)
        return {name: examined.get(name, 0) / book for name, book in self.book_amounts.items()}

    @cached_property
    def fingerprint(self) -> str:
        """Differs if any case, amount or selection does."""
        return sha256(self.cases.write_csv(float_precision=4).encode()).hexdigest()

    def coverage_in_words(self) -> str:
        shares = [f"{percent(self.coverage_by_count)} of the population's cases"] + [
            f"{percent(share)} of its {f'amount in {currency}' if currency else 'amount'}"
            for currency, share in self.coverage_by_amount.items()
        ]
        return f"To examine: {counted(self.selected.height, 'case')}, or {listed(shares)}."

    def unusual_amounts_in_words(self) -> str:
        """How the cases without a positive amount are treated; empty if there are none."""
        if self.cases["amount"].null_count() == self.cases.height:
            return ""
        if self.plan.method == "monetary":
            count = self.of_parts(ZERO, NEGATIVE, NO_AMOUNT).height
            treatment = "They hold no monetary unit to draw, so the conclusion is not about them."
        else:
            count = self.population.filter(pl.col("amount").fill_null(0) <= 0).height
            treatment = (
                "They can be drawn, since a control applies whatever the amount, but are left out "
                "of the population's amount."
            )
        return f"Cases with a zero, negative or no amount: {count:,}. {treatment}" if count else ""

    def of_parts(self, *parts: str) -> pl.DataFrame:
        return self.cases.filter(pl.col("part").is_in(parts))

    def to_pandas(self) -> "pd.DataFrame":
        """The cases to examine."""
        return self.selected.cast({"part": pl.String}).to_pandas()

    def to_dict(self) -> dict[str, object]:
        return {
            "size": self.size,
            **vars(self.plan),
            "interval": self.interval,
            "cases_to_examine": self.selected.height,
            "population_cases": self.population.height,
            "population_amount": self.book_amounts,
            "coverage_by_count": self.coverage_by_count,
            "coverage_by_amount": self.coverage_by_amount,
            "parts": self.parts.to_dicts(),
            "fingerprint": self.fingerprint,
        }


def _positive_totals(cases: pl.DataFrame) -> dict[str, float]:
    groups = cases.filter(pl.col("amount") > 0).partition_by("currency", as_dict=True)
    return {name: exact_sum(group["amount"]) for (name,), group in sorted(groups.items())}
