"""The order of steps: skipped, added, repeated, early and late."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from .evidence import Evidence, Learned, trust
from .habits import Habits
from .next_step import NextStep, Routes
from .order_words import OrderWords
from .repairs import Repairs
from .steps import Steps
from .tallies import Tallies

_REPEAT_WEIGHT = 2.0


@dataclass(frozen=True, eq=False)
class OrderNorm:
    performers: pl.Series
    tallies: Tallies
    model: NextStep
    habits: Habits

    def evidence(self, steps: Steps) -> list[Evidence]:
        return self.along(steps, Routes(steps, steps.performers(self.performers)))

    def along(self, steps: Steps, routes: Routes) -> list[Evidence]:
        chances = routes.log_chances(self.tallies)
        skipped, added, repeated, moved = Repairs(routes, self.model, self.habits, chances).best()
        words = OrderWords(steps, routes, self.tallies.for_other_logs(), self.habits, chances)
        kinds = {
            "skipped": (skipped, words.skipped, 1.0),
            "added": (added, words.added, 1.0),
            "repeated": (repeated, words.repeated, _REPEAT_WEIGHT),
            "order": (moved, words.moved, 1.0),
        }
        return [
            Evidence(kind, kind, weight * repair.ratio, words.explainer(repair, write))
            for kind, (repair, write, weight) in kinds.items()
        ]


def learn_order(steps: Steps) -> Learned:
    performers = pl.Series(steps.log.resources, dtype=pl.String)
    routes = Routes(steps, steps.performers(performers))
    case, habits = routes.case[routes.judged], Habits.of(routes, len(performers))
    tallies = Tallies.of(routes.keyed(), case, steps.log.n_cases)
    first = OrderNorm(performers, tallies, NextStep.of(tallies, routes), habits)
    suspicion = np.sum([found.ratio for found in first.along(steps, routes)], axis=0)
    tallies = tallies.trusting(routes.keyed(), case, trust(suspicion))
    norm = OrderNorm(performers, tallies, NextStep.of(tallies, routes), habits)
    return replace(norm, tallies=tallies.for_other_logs()), norm.along(steps, routes)
