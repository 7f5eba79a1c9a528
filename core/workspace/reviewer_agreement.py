"""How far reviewers agree, beyond what chance would give. "Unsure" counts as an answer."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations

from .history import Standing, person


@dataclass(frozen=True)
class PairAgreement:
    first: str
    second: str
    cases: int  # that both have judged
    agreed: int
    kappa: float  # Cohen's; NaN where both only ever gave one and the same verdict


@dataclass(frozen=True)
class ReviewerAgreement:
    cases: int  # with more than one reviewer
    unanimous: int
    alpha: float  # Krippendorff's; NaN without such cases, or where all verdicts are the same
    pairs: tuple[PairAgreement, ...]


def reviewer_agreement(standings: Iterable[Standing]) -> ReviewerAgreement:
    shared = [case.opinions for case in standings if len(case.opinions) > 1]
    names = {person(entry.reviewer): entry.reviewer for opinions in shared for entry in opinions}
    both: dict[tuple[str, str], list[tuple[Hashable, Hashable]]] = defaultdict(list)
    for opinions in shared:
        by_name = sorted((names[person(entry.reviewer)], entry.verdict) for entry in opinions)
        for (first, said), (second, answered) in combinations(by_name, 2):
            both[first, second].append((said, answered))
    verdicts = [[entry.verdict for entry in opinions] for opinions in shared]
    return ReviewerAgreement(
        cases=len(shared),
        unanimous=sum(len(set(given)) == 1 for given in verdicts),
        alpha=krippendorff_alpha(verdicts),
        pairs=tuple(_pair(*pair, answers) for pair, answers in sorted(both.items())),
    )


def krippendorff_alpha(units: Iterable[Sequence[Hashable]]) -> float:
    """For nominal values. Each unit holds the values that it was given, by any number of people."""
    counts = [Counter(unit) for unit in units if len(unit) > 1]
    overall = sum(counts, Counter[Hashable]())
    observed = sum(_unlike_pairs(unit) / (unit.total() - 1) for unit in counts)
    expected = _unlike_pairs(overall)
    return 1 - (overall.total() - 1) * observed / expected if expected else math.nan


def _unlike_pairs(values: Counter[Hashable]) -> int:
    return values.total() ** 2 - sum(count**2 for count in values.values())


def _pair(first: str, second: str, answers: list[tuple[Hashable, Hashable]]) -> PairAgreement:
    cases, agreed = len(answers), sum(one == other for one, other in answers)
    ones, others = (Counter(side) for side in zip(*answers, strict=True))
    chance = sum(ones[verdict] * others[verdict] for verdict in ones) / cases
    kappa = (agreed - chance) / (cases - chance) if chance < cases else math.nan
    return PairAgreement(first, second, cases, agreed, kappa)
