"""A fitted model that can rank any later log."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime
from importlib.metadata import version

import numpy as np

from ...arrays import Floats, Mask
from ...errors import InputError
from ...formatting import counted, day, quoted
from ...log import EventLog
from ...memo import per_log
from ...progress import Progress, unwatched
from ..drift import Drift, measure_drift
from ..methods import METHODS, method_named
from ..ranking import Ranking, rank_cases
from ..scorer import Model, Scores
from .seen_cases import RememberedScores
from .training import TrainingLog


@dataclass(frozen=True, kw_only=True)
class ModelCard:
    """What can be said of a model without opening it."""

    name: str
    method: str
    seed: int
    n_cases: int  # that it learned from
    saved_at: str  # ISO 8601, in UTC
    release: str
    threshold: float | None = None  # of least cost, if one was chosen

    def __str__(self) -> str:
        return (
            f"{method_named(self.method).title}, from a log of {counted(self.n_cases, 'case')}, "
            f"saved on {day(datetime.fromisoformat(self.saved_at))}"
        )

    def threshold_remarks(self, scores: Floats) -> list[str]:
        if self.threshold is None:
            return []
        cases = counted(int((scores >= self.threshold).sum()), "case")
        return [f"At or above its threshold of least cost, {self.threshold:.3g}: {cases}."]


@dataclass(frozen=True, eq=False, repr=False)
class SavedModel:
    card: ModelCard
    model: Model
    training: TrainingLog

    @classmethod
    def of(
        cls, ranking: Ranking, *, name: str = "", threshold: float | None = None
    ) -> "SavedModel":
        if ranking.is_applied:
            raise InputError(
                "This ranking comes from a model that learned from another log. Save that log's "
                "ranking, or rank this log afresh."
            )
        training = TrainingLog.of(ranking)
        card = ModelCard(
            name=name.strip() or method_named(ranking.method).title,
            method=ranking.method,
            seed=ranking.seed,
            n_cases=training.cases.table.height,
            saved_at=datetime.now(UTC).isoformat(),
            release=version("casetrail"),
            threshold=threshold if threshold is not None and np.isfinite(threshold) else None,
        )
        return cls(card, ranking.model, training)

    def __repr__(self) -> str:
        return f"<SavedModel {self.card!r}>"

    def rank(self, log: EventLog, *, progress: Progress = unwatched) -> Ranking:
        """Its `notices` tell of drift, and of cases that the model learned from."""
        return _ranked(log, self, progress=progress)

    def drift(self, log: EventLog) -> Drift:
        """How this log differs from the one that the model learned from."""
        self.training.needs.check(log)
        return measure_drift(log, self.training.aspects)

    def remarks_on(self, log: EventLog) -> list[str]:
        """How well the model suits the log. Refuses one that lacks what the model reads."""
        remarks = [f"Scored by the saved model {quoted(self.card.name)}: {self.card}."]
        remarks += self.drift(log).notices
        if self.training.had_starts and not log.has_starts:
            remarks.append(
                "The model knew when steps began. This log does not, so waits look longer."
            )
        return remarks

    def scores(self, log: EventLog) -> tuple[Scores, Mask, Mask]:
        """With the cases that keep their scores from the training, and the others that it saw."""
        remembered, is_flattered = _remembered(log, self)
        is_seen, headings = ~np.isnan(remembered), self.training.needs.headings
        scores = self.model.score(headings.applied_to(log) if headings else log)
        if is_seen.any() or is_flattered.any():
            scores = RememberedScores.of(scores, remembered, is_flattered)
        return scores, is_seen, is_flattered


def seen_remarks(n_cases: int, seen: int, flattered: int, *, is_refitted: bool) -> list[str]:
    remarks = []
    if seen:
        remarks.append(
            f"It learned from {seen:,} of these {counted(n_cases, 'case')}. They keep their "
            "scores from the training, which their own labels and counts did not flatter."
        )
    if flattered:
        remarks.append(
            f"It seems to have learned from {counted(flattered, 'case')} here for which it has no "
            "score from the training. Theirs may be flattered: do not judge the model by them."
        )
    if remarks and not is_refitted:
        remarks.append("Their reasons come from the finished model, which has seen them.")
    return remarks


@per_log
def _remembered(log: EventLog, saved: SavedModel) -> tuple[Floats, Mask]:
    return saved.training.cases.scores_in(log, saved.training.needs)


@per_log
def _ranked(log: EventLog, saved: SavedModel, *, progress: Progress) -> Ranking:
    card = saved.card
    progress(0.05, "Comparing with the log that the model learned from")
    remarks = saved.remarks_on(log)
    remembered, is_flattered = _remembered(log, saved)
    seen, refitted = int((~np.isnan(remembered)).sum()), None
    if seen == log.n_cases == card.n_cases and not METHODS[card.method].needs_label:
        # Fitting again also gives back the reasons, in which no case vouches for itself.
        refitted = rank_cases(log, method=card.method, seed=card.seed, progress=progress)
    if refitted is not None and np.array_equal(refitted.scores, remembered):
        ranking = refitted
    else:
        progress(0.3, "Scoring each case")
        ranking = Ranking(log, card.method, saved.model, saved.scores(log)[0], seed=card.seed)
    flattered = int(is_flattered.sum())
    remarks += seen_remarks(log.n_cases, seen, flattered, is_refitted=ranking is refitted)
    remarks += card.threshold_remarks(ranking.scores)
    return replace(ranking, is_applied=True, remarks=tuple(remarks))
