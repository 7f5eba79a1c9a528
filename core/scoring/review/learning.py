"""The ranking after some verdicts: a function of the first ranking, the verdicts and the seed."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...arrays import Floats, Ints, Mask
from ..ranking import DEFAULT_SEED, Ranking
from .profiles import profiles_of

Verdict = tuple[int, bool | None]  # a case's position; key item, not one, or None for unsure


@dataclass(frozen=True, eq=False, repr=False)
class LearnedRanking:
    """Arrays have one value a case, in the log's order. Cases are positions in `ranking.log`."""

    ranking: Ranking
    verdicts: tuple[Verdict, ...]
    scores: Floats

    @cached_property
    def order(self) -> Ints:
        return np.argsort(-self.scores, kind="stable")

    @cached_property
    def ranks(self) -> Ints:
        return np.argsort(self.order) + 1

    def next_cases(
        self, count: int = 1, *, exclude: Iterable[int] = (), in_view: Mask | None = None
    ) -> Ints:
        """The cases to review next, none with a verdict. Empty when none is left."""
        is_open = np.ones(len(self.scores), dtype=bool) if in_view is None else in_view.copy()
        is_open[[*exclude, *(case for case, _ in self.verdicts)]] = False
        return self.order[is_open[self.order]][:count]

    def lessons(self) -> list[str]:
        """Up to a few sentences on what the verdicts have changed. Empty if nothing."""
        return []

    def why(self, case: int) -> list[str]:
        """How the verdicts raised this case. Empty where its first reasons say it all."""
        return []

    def similar(self, case: int, count: int = 5, *, in_view: Mask | None = None) -> Ints:
        """The other cases most like this one, the nearest first, reviewed or not."""
        others = np.arange(len(self.scores)) if in_view is None else np.flatnonzero(in_view)
        others = others[others != case]
        distances = profiles_of(self.ranking.log).distances(case, others)
        return others[np.argsort(distances, kind="stable")[:count]]


def learn(
    ranking: Ranking, verdicts: Iterable[Verdict] = (), *, seed: int = DEFAULT_SEED
) -> LearnedRanking:
    """Verdicts come oldest first, and a case's last one counts. "Unsure" teaches nothing."""
    verdicts = tuple(verdicts)
    points, scores = profiles_of(ranking.log).points, ranking.scores
    sure = {case: key for case, key in dict(verdicts).items() if key is not None}
    if sure:
        direction = np.where(list(sure.values()), 1, -1) @ points[list(sure)] / (len(sure) + 5)
        scores = scores + points @ direction / max(points.shape[1], 1)
    return LearnedRanking(ranking, verdicts, scores)
