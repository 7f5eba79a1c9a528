"""The case as a whole: a step without an earlier one that nearly always goes with it.

This finds what the order of neighbours cannot, where steps come in many orders.
"""

from dataclasses import dataclass

import numpy as np

from ....arrays import Floats, Ints
from ....features.feature import Feature
from .evidence import Evidence, Learned, Reason, of_all
from .steps import Steps

_MOST_ACTIVITIES = 80
_SAMPLED_STEPS = 200_000
_CASES_AT_ONCE = 20_000
_LEAST_ODDS = 20
_USUALLY = 0.95
_SHARPNESS = 4  # a sum of powers picks the strongest rule, and is one matrix product
_WEIGHT = 0.1


@dataclass(frozen=True, eq=False)
class Prerequisites:
    activities: Ints
    together: Floats  # a by b: the cases that have both
    odds: Floats  # that a case with b had a before it; 0 where that is no rule

    def evidence(self, steps: Steps) -> list[Evidence]:
        has = _presence(steps, self.activities)
        ratio, missing = np.zeros(len(has)), np.zeros(len(has), dtype=np.int64)
        powers = self.odds.T**_SHARPNESS
        for first in range(0, len(has) if powers.any() else 0, _CASES_AT_ONCE):
            part = slice(first, first + _CASES_AT_ONCE)
            missed = (has[part] @ powers * ~has[part]) ** (1 / _SHARPNESS)
            ratio[part], missing[part] = missed.sum(axis=1), missed.argmax(axis=1)

        def reason(case: int) -> Reason:
            lacked = missing[case]
            had = int((self.odds[lacked] * has[case]).argmax())
            events = steps.log.case_events(case)
            event = events.start + int((steps.activity[events] == self.activities[had]).argmax())
            name = steps.quoted_code(self.activities[lacked])
            share = of_all(self.together[lacked, had], self.together[had, had])
            sentence = (
                f"Has {steps.quoted(event)} but no {name}; {share} cases with the one have both."
            )
            feature = Feature("activity", steps.frame.activities[int(self.activities[lacked])])
            return Reason(sentence, (event,), feature)

        ratio *= _WEIGHT * steps.case_is_whole / steps.lengths
        return [
            Evidence("skipped", "prerequisite", ratio, lambda at: list(map(reason, at.tolist())))
        ]


def learn_prerequisites(steps: Steps) -> Learned:
    counts = np.bincount(steps.activity, minlength=steps.size)[:-1]
    activities = np.sort(np.argsort(-counts, kind="stable")[:_MOST_ACTIVITIES])
    whole = _presence(steps, activities).astype(np.float32)
    together = (whole.T @ whole).astype(float)
    whole = whole[steps.case_is_whole]
    both = (whole.T @ whole).astype(float)
    # The case that is judged is one of those without, so it is not counted among them.
    odds = both / np.maximum(np.diag(both) - both, 1)
    is_rule = (odds >= _LEAST_ODDS) & _comes_first(steps, activities)
    norm = Prerequisites(activities, together, np.where(is_rule, odds, 0))
    return norm, norm.evidence(steps)


def _columns(steps: Steps, activities: Ints) -> Ints:
    """For each step, its place among `activities`, or one past them."""
    column = np.full(steps.size, len(activities))
    column[activities] = np.arange(len(activities))
    return column[steps.activity]


def _presence(steps: Steps, activities: Ints) -> np.ndarray:
    has = np.zeros((steps.log.n_cases, len(activities) + 1), dtype=bool)
    has[steps.case, _columns(steps, activities)] = True
    return has[:, :-1]


def _comes_first(steps: Steps, activities: Ints) -> np.ndarray:
    """a by b: where a case has both, a nearly always is first. An unfinished case lacks only b."""
    events = steps.sample(steps.case, _SAMPLED_STEPS)[::-1]
    cases, row = np.unique(steps.case[events], return_inverse=True)
    first = np.full((len(cases), len(activities) + 1), np.nan)
    first[row, _columns(steps, activities)[events]] = events
    first = first[:, :-1]
    before = np.stack([(column[:, None] < first).sum(axis=0) for column in first.T])
    return np.asarray((before > 0) & (before >= _USUALLY * (before + before.T)))
