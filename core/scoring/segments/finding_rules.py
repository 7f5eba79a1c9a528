"""The search for traits that go with findings."""

from itertools import combinations
from typing import Any

import numpy as np

from ...features.labels import case_labels
from ...intervals import wilson_interval
from ...log import EventLog
from .rates import deal
from .rule_items import LEAST_CASES, MOST_RULES, Bits, Items, count, packed

_LEAST_LIFT = 1.2
_BEAM = 60
_LEAST_GAIN = 1.05  # from one more trait
_SAME_CASES = 0.8  # rules that share this much of their cases say the same


def rules_with_findings(items: Items, log: EventLog, seed: int) -> tuple[list[Any], list[Bits]]:
    """Up to three traits, each of which must make the lower end of the rate's interval rise."""
    labels, is_test = case_labels(log), deal(log.n_cases, seed) == 0
    known, yes, test_known, test_yes = (
        packed(part & which)
        for part in (~is_test, is_test)
        for which in (~np.isnan(labels), labels == 1)
    )
    overall = count(yes) / max(count(known), 1)
    sureness: dict[tuple[int, ...], float] = {(): overall}
    beam: list[tuple[int, ...]] = [()]
    for length in (1, 2, 3):
        for start in beam:
            within = items.bits & items.cases(start)
            hits = count(within & yes)
            low, _ = wilson_interval(hits, count(within & known))
            # Two traits may each say nothing alone, so every single one goes on.
            rises = (low > sureness[start] * _LEAST_GAIN) | (length == 1)
            is_new = items.differ[list(start)].all(axis=0)
            for item in np.flatnonzero(rises & is_new & (hits >= LEAST_CASES)).tolist():
                sureness[tuple(sorted((*start, item)))] = float(low[item])
        beam = sorted((c for c in sureness if len(c) == length), key=lambda c: -sureness[c])
        beam = beam if length == 1 else beam[:_BEAM]
    rows, covered = list[Any](), list[Bits]()
    for combination in sorted(sureness, key=lambda c: (-sureness[c], len(c))):
        if len(rows) == MOST_RULES or sureness[combination] <= overall * _LEAST_LIFT:
            break
        cases = items.cases(combination)
        parts = (
            part for size in range(len(combination)) for part in combinations(combination, size)
        )
        simpler = max(sureness.get(part, 0) for part in parts)
        if sureness[combination] > simpler * _LEAST_GAIN and not _repeats(cases, covered):
            hits, size = count(cases & yes), count(cases & known)
            figures = hits / count(known), hits / size, hits / size / overall
            tested = count(cases & test_known), count(cases & test_yes)
            rows.append((items.words(combination), "A finding", size, *figures, *tested))
            covered.append(cases)
    return rows, covered


def _repeats(cases: Bits, others: list[Bits]) -> bool:
    if not others:
        return False
    table = np.array(others)
    return bool((count(table & cases) >= _SAME_CASES * count(table | cases)).any())
