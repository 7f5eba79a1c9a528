"""What a saved model keeps of the log that it learned from."""

from dataclasses import dataclass

import numpy as np

from ..drift import Aspect, aspects_of
from ..fitted_part import cases_to_fit_on
from ..ranking import Ranking
from .needs import Needs
from .seen_cases import SeenCases


@dataclass(frozen=True, eq=False)
class TrainingLog:
    needs: Needs
    cases: SeenCases
    aspects: tuple[Aspect, ...]
    had_starts: bool

    @classmethod
    def of(cls, ranking: Ranking) -> "TrainingLog":
        is_fitted = cases_to_fit_on(ranking.log, ranking.fit_on)
        log = ranking.log.keep_cases(is_fitted)
        needs = Needs.of(ranking.model, log)
        scores = ranking.scores[is_fitted] if ranking.is_held_out else np.full(log.n_cases, np.nan)
        return cls(
            needs,
            SeenCases.of(log, scores, needs),
            aspects_of(log, needs.roles, needs.columns),
            had_starts=log.has_starts and "times" in needs.roles,
        )
