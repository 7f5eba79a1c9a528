"""Everything that decides a ranking, as one value to key caches and downloads with."""

from dataclasses import dataclass

from .conditions.filtering import Filters, apply_filters
from .log import EventLog
from .progress import Progress, unwatched
from .reading.settings import ReadSettings
from .scoring.methods import DEFAULT_METHOD
from .scoring.ranking import DEFAULT_SEED, Ranking, rank_cases
from .scoring.saving.saved_model import SavedModel


@dataclass(frozen=True, kw_only=True)
class Analysis:
    """Equal analyses give equal rankings. The `repr` shows all of it."""

    source: str  # the SHA-256 of what was read
    case_table: str | None = None  # and of the case table joined to it
    mapping: ReadSettings
    scope: Filters = ()
    method: str = DEFAULT_METHOD
    seed: int = DEFAULT_SEED
    fit_on: Filters = ()  # the cases in scope that the method learns from; without any, all
    model: SavedModel | None = None  # scores in place of a fresh fit; `method` is then its own

    def rank(self, log: EventLog, *, progress: Progress = unwatched) -> Ranking:
        """`log` is the source, read with the mapping."""
        scope = apply_filters(log, self.scope).log
        if self.model:
            return self.model.rank(scope, progress=progress)
        return rank_cases(
            scope, method=self.method, seed=self.seed, fit_on=self.fit_on, progress=progress
        )
