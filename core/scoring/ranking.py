"""Cases in the order in which they deserve a person's time."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TYPE_CHECKING, Protocol, runtime_checkable

import numpy as np
import polars as pl

from ..arrays import Floats, Ints, Mask, stable_order
from ..conditions.condition import Condition
from ..conditions.filtering import Filters
from ..errors import InputError
from ..formatting import counted
from ..log import EventLog
from ..memo import per_log
from ..progress import Progress, unwatched
from ..writing.event_table import event_table
from .fitted_part import JoinedScores, as_filters, cases_to_fit_on, split_log
from .methods import DEFAULT_METHOD, method_named
from .sampled import fit_any_size, sample_notice
from .scorer import MOST_REASONS, REASON_KINDS, Model, Scores

if TYPE_CHECKING:
    import pandas as pd

DEFAULT_SEED = 0


@runtime_checkable
class Sampled(Protocol):
    """A model that may have learned from only a sample of the cases that it was given."""

    cases_sampled: int
    cases_fitted: int


@dataclass(frozen=True)
class Standing:
    """One case's place in a ranking, and why."""

    method: str
    rank: int
    n_cases: int
    score: float
    tied: int  # other cases with that score
    reasons: list[tuple[str, list[int]]]  # each sentence, with the events that it points to


@dataclass(frozen=True, eq=False, repr=False)
class Ranking:
    """Arrays have one value a case, in the log's order, unless they say otherwise."""

    log: EventLog
    method: str
    model: Model
    scored: Scores
    fit_on: Filters = ()  # what chose the cases of this log that the model learned from
    seed: int = DEFAULT_SEED
    is_applied: bool = False  # the model was fitted elsewhere
    remarks: tuple[str, ...] = ()  # on how a saved model suits this log
    in_full: bool = False  # however large the log, no sample was taken of it
    is_held_out: bool = True  # no case's own label or counts have flattered its score

    def __repr__(self) -> str:
        return f"<Ranking: {self.log.n_cases:,} cases by {self.method}>"

    @property
    def scores(self) -> Floats:
        return self.scored.values

    @cached_property
    def order(self) -> Ints:
        """Positions of the cases, highest score first. Equal scores go by case id."""
        return np.argsort(-self.scores, kind="stable")

    @cached_property
    def ranks(self) -> Ints:
        """1 for the highest score."""
        return ranks_in(self.order)

    @property
    def is_flat(self) -> bool:
        """Whether all cases have the same score, so that their order says nothing."""
        return bool(self.scores.min() == self.scores.max())

    @property
    def notices(self) -> list[str]:
        """What the model learned from, wherever that is not simply every case."""
        notices = list(self.remarks)
        if self.fit_on:
            fitted = int(cases_to_fit_on(self.log, self.fit_on).sum())
            notices.append(
                f"Fitted on {fitted:,} of {counted(self.log.n_cases, 'case')}: "
                f"{'; '.join(map(str, self.fit_on))}. The others are judged by that fit."
            )
        if not (self.is_applied or self.in_full):
            lengths = self.log.case_lengths[cases_to_fit_on(self.log, self.fit_on)]
            notices += filter(None, [sample_notice(self.method, len(lengths), lengths.sum())])
        model = self.model
        if isinstance(model, Sampled) and model.cases_sampled < model.cases_fitted:
            notices.append(
                f"To save time, {method_named(self.method).title} learned from a seeded sample "
                f"of {model.cases_sampled:,} of {model.cases_fitted:,} cases. Every case is scored."
            )
        return notices

    def top(self, count: int = 20) -> "pd.DataFrame":
        """`case_id`, `rank`, `score` and `reasons` of the cases that rank highest."""
        return self.table(self.order[: max(count, 0)]).to_pandas()

    def reasons(self, case_id: str) -> list[str]:
        """Up to three sentences on what drove the case's score, the strongest first."""
        return self.evidence(case_id)["sentence"].to_list()

    def reason_features(self, case_id: str) -> list[str]:
        """The names of the features that those sentences are about."""
        return self.evidence(case_id)["feature"].drop_nulls().to_list()

    def evidence(self, case_id: str) -> pl.DataFrame:
        """The case's reasons as rows of `REASON_SCHEMA`, strongest first. `events` may be empty."""
        reasons = self.scored.reasons(np.array([self.log.case_index(str(case_id))]))
        return reasons.with_columns(pl.col("events").fill_null([]))

    def standing(self, case: int) -> Standing:
        score = float(self.scores[case])
        reasons = self.evidence(self.log.case_ids[case]).select("sentence", "events").rows()
        tied = int((self.scores == score).sum()) - 1
        return Standing(self.method, int(self.ranks[case]), self.log.n_cases, score, tied, reasons)

    def explain(self, case_id: str) -> "pd.DataFrame":
        """One row a reason: `sentence`, `kind`, `feature`, and the events that it points to.

        Those are lists: `steps` counts from 1 within the case, `source_rows` within the file.
        """
        import pandas as pd

        reasons = self.evidence(case_id)
        first = self.log.case_events(self.log.case_index(str(case_id))).start
        pointed_to, rows = reasons["events"].to_list(), self.log.events["source_row"]
        table = reasons.select("sentence", "kind", "feature").to_pandas()
        steps = [[event - first + 1 for event in events] for events in pointed_to]
        source_rows = [[rows[event] for event in events] for events in pointed_to]
        return table.assign(steps=pd.Series(steps), source_rows=pd.Series(source_rows))

    def reason_kinds(self) -> dict[str, Mask]:
        """For each of `REASON_KINDS` that occurs, in that order, the cases with such a reason."""
        return self._reason_kinds

    def table(self, cases: Ints | None = None, *, between: str = " ") -> pl.DataFrame:
        """`case_id`, `rank`, `score` and `reasons` of the cases at these positions, or of all."""
        cases = self.order if cases is None else cases
        # In the log's order, neighbours in memory are read together.
        reasons = self.scored.reasons(np.flatnonzero(np.bincount(cases)))
        return pl.DataFrame(
            {
                "case_id": self.log.case_ids.gather(cases),
                "rank": self.ranks[cases],
                "score": self.scores[cases],
                "reasons": _joined(reasons, cases, between),
            }
        )

    def scored_events(self) -> pl.DataFrame:
        """Every event of the log, with `case_rank` and `case_score`."""
        scores = pl.DataFrame({"case_rank": self.ranks, "case_score": self.scores})
        return event_table(self.log, scores)

    def apply_to(self, log: EventLog) -> "Ranking":
        """Another log, ranked by what was learned from this one."""
        scores = self.model.score(log)
        return Ranking(log, self.method, self.model, scores, seed=self.seed, is_applied=True)

    @cached_property
    def _reason_kinds(self) -> dict[str, Mask]:
        found = self.scored.reason_kinds()
        return {kind: found[kind] for kind in REASON_KINDS if kind in found}


def rank_cases(
    log: EventLog,
    *,
    method: str = DEFAULT_METHOD,
    seed: int = DEFAULT_SEED,
    fit_on: Condition | Iterable[Condition] = (),
    in_full: bool = False,
    progress: Progress = unwatched,
) -> Ranking:
    """Fit `method` and rank all the log's cases. The same log and settings give the same ranking.

    With `fit_on`, the method learns only from the cases that those filters leave. With
    `in_full`, it learns from all of them even in a log that is large enough for a sample.
    """
    if seed < 0:
        raise InputError(f"The seed cannot be {seed}. Give a whole number, 0 or more.")
    return _ranker(method)(log, seed, as_filters(fit_on), in_full, progress=progress)


def ranks_in(order: Ints) -> Ints:
    ranks = np.empty_like(order)
    ranks[order] = np.arange(1, len(ranks) + 1)
    return ranks


@cache
def _ranker(method: str) -> Callable[..., Ranking]:
    method_named(method)

    def rank(
        log: EventLog, seed: int, fit_on: Filters, in_full: bool, *, progress: Progress
    ) -> Ranking:
        is_fitted = cases_to_fit_on(log, fit_on)
        part, rest = (log, None) if is_fitted.all() else split_log(log, fit_on)
        if in_full:
            fit = method_named(method).fit(part, seed=seed, progress=progress)
        else:
            fit = fit_any_size(part, method, seed=seed, progress=progress)
        scores = fit.scores
        if rest is not None:
            progress(0.95, "Scoring the other cases")
            fitted, others = np.flatnonzero(is_fitted), np.flatnonzero(~is_fitted)
            scores = JoinedScores(log, ((scores, fitted), (fit.model.score(rest), others)))
        return Ranking(log, method, fit.model, scores, fit_on, seed, in_full=in_full)

    # Remembered under a name of its own, so that comparing all methods pushes none out.
    rank.__qualname__ += f".{method}"
    return per_log(rank)


def _joined(reasons: pl.DataFrame, cases: Ints, between: str) -> pl.Series:
    """The sentences of each of `cases` as one text. Several times faster than grouping."""
    owner = reasons["case"].to_numpy()
    counts = np.bincount(owner)
    first = np.cumsum(counts) - counts
    sentences = reasons["sentence"].gather(stable_order(owner)).extend_constant(None, 1)
    places = [
        sentences.gather(np.where(place < counts[cases], first[cases] + place, len(owner)))
        for place in range(MOST_REASONS)
    ]
    return pl.select(pl.concat_str(places, separator=between, ignore_nulls=True)).to_series()
