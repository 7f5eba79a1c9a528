"""One person on two steps that are nearly always done by two."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from ....arrays import BLOCK, Floats, Ints, Mask, whole_cases
from ....features.feature import Feature
from ....formatting import quoted
from ....log import NOBODY
from .evidence import Evidence, Learned, Reason, beyond_ordinary, by_case, of_all
from .steps import Steps

_REACH = 6  # steps
_RARE = 0.02
_WEIGHT = 0.2


@dataclass(frozen=True, eq=False)
class SamePersonNorm:
    """By pair of activities, where people did them within reach of each other."""

    pairs: Floats
    by_one: Floats

    def evidence(self, steps: Steps, own: float = 0) -> list[Evidence]:
        is_rare = self.by_one < _RARE * self.pairs
        found = pl.concat(
            pl.DataFrame({"second": second[odd], "first": second[odd] - gap, "pair": pair[odd]})
            for gap, second, pair, same in _pairs(steps)
            for odd in [np.flatnonzero(same & is_rare.take(pair))]
        ).sort("second", "first")
        second, first, pair = (column.to_numpy() for column in found)
        case = steps.case[second]
        mine = (
            own
            * found.with_columns(case=case)
            .select(pl.len().over("case", "pair"))
            .to_series()
            .to_numpy()
        )
        rate = (self.by_one[pair] - mine + 0.5) / (self.pairs[pair] - mine + 1)
        mean, strongest = by_case(case, beyond_ordinary(_WEIGHT / rate), steps.lengths)

        def reason(row: int) -> Reason:
            events = int(first[row]), int(second[row])
            who = steps.log.resources[steps.log.resource[steps.event[events[0]]]]
            share = of_all(self.by_one[pair[row]], self.pairs[pair[row]])
            sentence = (
                f"{quoted(who)} did both {steps.quoted(events[0])} and {steps.quoted(events[1])}; "
                f"where they are this close, one person does both {share} times."
            )
            return Reason(sentence, events, Feature("performer", who), counts_neighbours=True)

        def explain(cases: Ints) -> list[Reason]:
            return list(map(reason, strongest[cases].tolist()))

        return [Evidence("performer", "same person", mean, explain)]


def learn_same_person(steps: Steps) -> Learned:
    pairs, by_one = np.zeros((2, steps.size**2))
    for _, _, pair, same in _pairs(steps):
        np.add.at(pairs, pair, 1.0)
        np.add.at(by_one, pair[same], 1.0)
    norm = SamePersonNorm(pairs, by_one)
    return norm, norm.evidence(steps, own=1)


def _pairs(steps: Steps) -> Iterator[tuple[int, Ints, Ints, Mask]]:
    """By gap: the later steps, their pairs of activities, and whether one person did both."""
    for rows in whole_cases(steps.case, 2 * BLOCK):
        person, activity = steps.log.person.take(steps.event[rows]), steps.activity[rows]
        case, known = steps.case[rows], person != NOBODY
        for gap in range(1, _REACH + 1):
            fits = known[gap:] & known[:-gap] & (case[gap:] == case[:-gap])
            first = np.flatnonzero(fits & (activity[gap:] != activity[:-gap]))
            pair = (activity[:-gap] * steps.size + activity[gap:]).take(first)
            yield gap, first + (rows.start + gap), pair, (person[:-gap] == person[gap:]).take(first)
