"""The search for rules that nearly all cases follow, and a few break."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...arrays import Mask
from .rule_items import LEAST_CASES, MOST_RULES, Bits, Items, count

SAMPLE_SIZE = 5000
# Not lift, which cannot be high for a step that most cases have, such as an approval.
_LEAST_CONVICTION = 3  # how many times rarer the exceptions are than among all cases
_PAIRS_A_TRAIT = 100


def strong_rules(
    items: Items, n_cases: int, support: float, confidence: float, seed: int
) -> tuple[list[Any], list[Bits]]:
    found = []
    for combination, then in _candidates(items, n_cases, support, confidence, seed):
        cases = items.cases(combination)
        size, hits = count(cases), count(cases & items.bits[then])
        usual = count(items.bits[then]) / n_cases
        convinces = _LEAST_CONVICTION * (1 - hits / size) <= 1 - usual
        is_strong = hits >= max(support * n_cases, LEAST_CASES) and convinces
        if is_strong and confidence <= hits / size < 1:
            found.append((combination, then, size, hits, hits / size / usual))
    # "Paid, so approved" reads better than "not approved, so not paid", which says the same.
    found.sort(
        key=lambda rule: (
            len(rule[0]) + sum(not items.traits[item].is_above for item in (*rule[0], rule[1])),
            -rule[3] * np.log(rule[4]),  # the evidence that it is no accident
        )
    )
    rows, broken = list[Any](), list[Bits]()
    for combination, then, size, hits, lift in found:
        breaks = items.cases(combination) & ~items.bits[then]
        if len(rows) == MOST_RULES:
            break
        if all((breaks & ~earlier).any() for earlier in broken):  # or it brings no new case
            sides = items.words(combination), items.words((then,))
            rows.append((*sides, size, hits / n_cases, hits / size, lift, size - hits))
            broken.append(breaks)
    return rows, broken


def _candidates(
    items: Items, n_cases: int, support: float, confidence: float, seed: int
) -> Iterator[tuple[tuple[int, ...], int]]:
    """One trait or two, and a third that nearly always comes with them in a sample."""
    drawn = np.random.default_rng(seed).permutation(n_cases)[:SAMPLE_SIZE]
    has = (items.bits.view(np.uint8)[:, drawn // 8] >> (7 - drawn % 8) & 1).astype(np.float32)
    if n_cases > SAMPLE_SIZE:  # room for the luck of the draw
        support, confidence = support / 2, confidence - 0.02
    least = max(support * len(drawn), LEAST_CASES)
    may_follow = items.differ & items.is_known
    unmet = 1 - has.mean(axis=1)

    def implied(part: NDArray[np.float32]) -> Mask:
        both = (part @ part.T).astype(np.float64)
        sizes = both.diagonal()[:, None]
        is_sure = both >= np.maximum(confidence, 1 - unmet / 2) * sizes - 1e-9
        return np.asarray(is_sure & (both >= least) & may_follow)

    alone = implied(has)
    yield from (((first,), then) for first, then in np.argwhere(alone).tolist())
    for first in range(len(has)):
        together = implied(has[:, has[first] > 0]) & ~alone & ~alone[first] & may_follow[first]
        together[: first + 1] = False
        together[~items.differ[first]] = False
        for second, then in np.argwhere(together)[:_PAIRS_A_TRAIT].tolist():
            yield (first, second), then
