"""What differs most between two groups, beyond what chance would give."""

from collections.abc import Iterator
from dataclasses import dataclass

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

    @property
    def words(self) -> str:
        return self.trait.words(self.which)

    @property
    def cases(self) -> Ints:
        """Of the whole log, whatever their group."""
        return self.trait.cases(self.which)

    @property
    def shares(self) -> tuple[float, float]:
        return self.counts[0] / self.totals[0], self.counts[1] / self.totals[1]

    def count_in_words(self, side: int) -> str:
        return f"{self.counts[side]:,} of {self.totals[side]:,} ({percent(self.shares[side])})"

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
            # Of two mirrored values, the one that is typical of the first group comes first.
            strong = table.filter(table["strength"] > 0)
            order = [strong["strength"].round(9), "gap", "which"]
            rows = strong.top_k(_TRIED_OF_A_TRAIT, by=order).with_columns(order[0])
            candidates = (
                Difference(
                    trait,
                    row["which"],
                    (row["first_cases"], row["second_cases"]),
                    (row["first_of"], row["second_of"]),
                    row["strength"],
                )
                for row in rows.sort("strength", "gap", "which", descending=True).to_dicts()
            )
            found += _convincing(candidates, most_chance)
    return tuple(sorted(found, key=lambda difference: -difference.strength))


def not_compared(log: EventLog, groups: Groups) -> dict[str, str]:
    """The columns and steps that are never offered as differences, each with its reason."""
    defining = [name for group in groups for name in sorted(group.columns | group.steps)]
    return dict.fromkeys(defining, "defines a group") | unfit_columns(log)


def _convincing(candidates: Iterator[Difference], most_chance: float) -> list[Difference]:
    kept: list[Difference] = []
    for each in candidates:
        if not any(map(each.mirrors, kept)) and chance(*each.counts, *each.totals) <= most_chance:
            kept.append(each)
            if isinstance(each.trait, Quantity) or len(kept) == _MOST_OF_A_TRAIT:
                break
    return kept
