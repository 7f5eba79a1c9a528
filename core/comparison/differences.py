"""What differs most between two groups, beyond what chance would give."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from ..arrays import Ints
from ..formatting import percent
from ..log import EventLog
from ..memo import per_log
from .gaps import chance
from .groups import Groups
from .traits import Quantity, Trait, traits_of, unfit_columns

FALSE_ALARMS = 0.05  # the most often that groups drawn at random may show any difference
_MOST_OF_A_TRAIT = 3
_TRIED_OF_A_TRAIT = 10


@dataclass(frozen=True, eq=False)
class Difference:
    """It holds for `counts[i]` of the `totals[i]` cases of group `i`."""

    trait: Trait
    which: float  # the code of a value, or the limit on a quantity
    counts: tuple[int, int]
    totals: tuple[int, int]
    strength: float
    negated: bool = False

    @property
    def words(self) -> str:
        words = self.trait.words(self.which, negated=self.negated)
        if set(self.shares) == {0, 1}:
            words += " (an exact split, which may only restate the groups)"
        return words

    @property
    def cases(self) -> Ints:
        """Of the whole log, whatever their group."""
        return np.flatnonzero(self.trait.holds(self.which, negated=self.negated))

    @property
    def shares(self) -> tuple[float, float]:
        return self.counts[0] / self.totals[0], self.counts[1] / self.totals[1]

    def count_in_words(self, side: int) -> str:
        return f"{self.counts[side]:,} of {self.totals[side]:,} ({percent(self.shares[side])})"

    def as_exception(self) -> "Difference":
        """That 43% lack a step which 99% of the others have says more than that 57% have it."""
        first, second = self.shares
        if first > second or second <= 0.5:
            return self
        counts = self.totals[0] - self.counts[0], self.totals[1] - self.counts[1]
        return replace(self, counts=counts, negated=True)

    def mirrors(self, other: "Difference") -> bool:
        """With two values, having one says the same as lacking the other."""
        sums = tuple(mine + its for mine, its in zip(self.counts, other.counts, strict=True))
        return sums == self.totals and self.trait.column != "activity"


@per_log
def find_differences(log: EventLog, groups: Groups) -> tuple[Difference, ...]:
    """The strongest first: at most three values of a column, and one limit on a quantity."""
    defining = groups[0].columns | groups[1].columns
    traits = [trait for trait in traits_of(log) if trait.column not in defining]
    tables = [trait.compared(groups) for trait in traits]
    # Bonferroni: among 100,000 performers, some differ by luck.
    most_chance = FALSE_ALARMS / max(sum(table.height for table in tables), 1)
    found: list[Difference] = []
    for trait, table in zip(traits, tables, strict=True):
        if table.height:
            convincing = _convincing(_candidates(trait, table), most_chance)
            found += map(Difference.as_exception, convincing)
    return tuple(sorted(found, key=lambda difference: -difference.strength))


def not_compared(log: EventLog, groups: Groups) -> dict[str, str]:
    """The columns and steps that are never offered as differences, each with its reason."""
    defining = [name for group in groups for name in sorted(group.columns | group.steps)]
    return dict.fromkeys(defining, "defines a group") | unfit_columns(log)


def _candidates(trait: Trait, table: pl.DataFrame) -> Iterator[Difference]:
    # Rounded, mirrored values tie, and the one that is typical of the first group comes first.
    strong = table.with_columns(pl.col("strength").round(9)).filter(pl.col("strength") > 0)
    strongest = strong.sort("strength", "gap", "which", descending=True).head(_TRIED_OF_A_TRAIT)
    for row in strongest.to_dicts():
        counts = row["first_cases"], row["second_cases"]
        totals = row["first_of"], row["second_of"]
        yield Difference(trait, row["which"], counts, totals, row["strength"])


def _convincing(candidates: Iterator[Difference], most_chance: float) -> list[Difference]:
    kept: list[Difference] = []
    for each in candidates:
        if not any(map(each.mirrors, kept)) and chance(*each.counts, *each.totals) <= most_chance:
            kept.append(each)
            if isinstance(each.trait, Quantity) or len(kept) == _MOST_OF_A_TRAIT:
                break
    return kept
