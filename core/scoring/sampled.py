"""Fitting a detector on a large log's sample, and scoring every case by that one fit."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl

from ..arrays import Floats, Ints, Mask
from ..case_sample import is_sampled, sample_share
from ..formatting import percent
from ..log import EventLog
from ..progress import Progress
from ..side_by_side import side_by_side
from .detectors.default.links import LinkedColumns, Links, links_in
from .detectors.default.scorer import DefaultModel, fit_default
from .fitted_part import JoinedScores
from .methods import DEFAULT_METHOD, method_named
from .scorer import Fit, Model, Scores

_EVENTS_AT_ONCE = 1_000_000
_COUNTED_IN_FULL = ("shared", "several")
_HAS_A_COUNT = r"[0-9%] of (the )?[0-9]"


def fit_any_size(log: EventLog, method: str, *, seed: int, progress: Progress) -> Fit:
    share = share_learned_from(method, log.n_cases, log.n_events)
    if share == 1:
        return method_named(method).fit(log, seed=seed, progress=progress)
    marks = is_sampled(log, share)
    sample = log.take_cases(np.flatnonzero(marks))
    links = links_in(log, LinkedColumns.of(sample)) if method == DEFAULT_METHOD else None
    fit = fit_sample(
        sample, method, links, seed=seed, progress=lambda done, doing: progress(done / 2, doing)
    )

    def score(cases: Ints) -> tuple[Scores, Ints]:
        return score_unsampled(fit.model, log.take_cases(cases)), cases

    rest = np.flatnonzero(~marks)
    events = np.cumsum(log.case_lengths[rest])
    blocks = np.split(rest, np.flatnonzero(np.diff(events // _EVENTS_AT_ONCE)) + 1)
    parts = side_by_side(
        [partial(score, cases) for cases in blocks if len(cases)],
        lambda done: progress(0.5 + 0.45 * done, "Scoring the other cases"),
    )
    joined = JoinedScores(log, ((fit.scores, np.flatnonzero(marks)), *parts))
    return Fit(fit.model, SampleScores(joined, share))


def share_learned_from(method: str, n_cases: int, n_events: int) -> float:
    return sample_share(n_cases, n_events) if method_named(method).judges_alone else 1.0


def fit_sample(
    sample: EventLog, method: str, links: Links | None, *, seed: int, progress: Progress
) -> Fit:
    """`links` are the whole log's: a sample would miss the other case with the same device."""
    if links is None:
        return method_named(method).fit(sample, seed=seed, progress=progress)
    return fit_default(sample, links=links, progress=progress)


def score_unsampled(model: Model, cases: EventLog) -> Scores:
    if isinstance(model, DefaultModel):
        return model.score(cases, is_linked=True)
    return model.score(cases)


def sample_notice(method: str, n_cases: int, n_events: int) -> str | None:
    if (share := share_learned_from(method, n_cases, n_events)) == 1:
        return None
    links = " Shared identifiers and each party's amounts come from all cases."
    return (
        f"The log is large, so what is usual was learned from a {percent(share)} sample of its "
        f"cases. Every case is scored.{links * (method == DEFAULT_METHOD)}"
    )


def naming_the_sample(reasons: pl.DataFrame, share: float) -> pl.DataFrame:
    """An auditor who recounts in the whole log must know why the figure differs."""
    if share == 1:
        return reasons
    sentence = pl.col("sentence")
    counts = sentence.str.contains(_HAS_A_COUNT)
    counts &= ~pl.col("kind").is_in(_COUNTED_IN_FULL).fill_null(False)
    named = sentence.str.strip_suffix(".") + f", in a {percent(share)} sample."
    return reasons.with_columns(sentence=pl.when(counts).then(named).otherwise(sentence))


@dataclass(frozen=True, eq=False)
class SampleScores:
    scores: JoinedScores
    share: float

    @property
    def values(self) -> Floats:
        return np.asarray(self.scores.values)

    def members(self, cases: Ints) -> Floats:
        return self.scores.members(cases)

    def reason_kinds(self) -> dict[str, Mask]:
        return self.scores.reason_kinds()

    def reasons(self, cases: Ints) -> pl.DataFrame:
        return naming_the_sample(self.scores.reasons(cases), self.share)
