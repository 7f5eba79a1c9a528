"""Scoring running cases from their first steps, with one model for each number of steps seen."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from ...arrays import Floats, Ints, Mask, marked
from ...errors import InputError
from ...features.feature import Feature
from ...features.labels import FEWEST_OF_A_CLASS, labels_to_learn_from
from ...features.timing import CaseMeasures
from ...log import EventLog
from ...memo import per_log
from ...progress import Progress, unwatched
from ..ranking import DEFAULT_SEED, Ranking
from ..scorer import REASON_SCHEMA
from .classifier import Classifier, ClassifierScores
from .describer import without_steps
from .evaluation import Evaluation
from .fitting import Folded, fold_splits, run_splits
from .later_period import Period, forward_splits, forward_test, later_period
from .leaks import guard
from .panel import NothingToLearnError, Plan
from .training import METHOD, as_names

if TYPE_CHECKING:
    import pandas as pd

_MODEL = "xgboost"
_FOLDS = 3
_MOST_STAGES = 6


@dataclass(frozen=True, eq=False)
class EarlyModel:
    """A case is judged on its first `steps[i]` steps, for the largest `i` that it has reached."""

    steps: tuple[int, ...]
    classifiers: tuple[Classifier, ...]
    without_activities: tuple[str, ...] = ()

    @property
    def features(self) -> tuple[Feature, ...]:
        return tuple(dict.fromkeys(each for stage in self.classifiers for each in stage.features))

    @property
    def left_out(self) -> dict[str, str]:
        return self.classifiers[0].left_out

    def score(self, log: EventLog) -> "EarlyScores":
        log = without_steps(log, self.without_activities)
        stage_of = np.maximum(np.searchsorted(self.steps, log.case_lengths, side="right") - 1, 0)
        values, parts = np.empty(log.n_cases), []
        for stage in np.unique(stage_of).tolist():
            own = stage_of == stage
            scores = self.classifiers[stage].score(first_steps(log, self.steps[stage], own))
            values[own] = scores.values
            parts.append((np.flatnonzero(own), scores))
        return EarlyScores(values, tuple(parts))


@dataclass(frozen=True, eq=False)
class EarlyScores:
    values: Floats
    parts: tuple[tuple[Ints, ClassifierScores], ...]  # each stage's cases, and their scores

    def members(self, cases: Ints) -> Floats:
        return self.values[cases, None]

    def reason_kinds(self) -> dict[str, Mask]:
        return {}

    def reasons(self, cases: Ints) -> pl.DataFrame:
        found = [pl.DataFrame(schema=REASON_SCHEMA)]
        for own, scores in self.parts:
            reasons = scores.reasons(np.flatnonzero(np.isin(own, cases)))
            found.append(reasons.with_columns(case=own[reasons["case"].to_numpy()]))
        return pl.concat(found)


@dataclass(frozen=True, eq=False)
class Stage:
    """The tests of one model, on the cases that got as far as its number of steps."""

    steps: int
    cross_validation: Evaluation
    later_period: Evaluation | None


@dataclass(frozen=True, eq=False)
class EarlyWarning:
    stages: tuple[Stage, ...]
    model: EarlyModel
    log: EventLog = field(repr=False)  # that it learned from
    seed: int

    def table(self) -> "pd.DataFrame":
        """Quality against steps seen: one row for each number of steps and test."""
        rows = [
            {"steps": stage.steps, "test": test, "cases": len(found.cases)}
            | {"findings": found.n_findings}
            | found.metrics
            | dict(zip(("roc_auc_low", "roc_auc_high"), found.intervals["roc_auc"], strict=True))
            for test in ("later_period", "cross_validation")
            for stage in self.stages
            if (found := getattr(stage, test))
        ]
        return pl.DataFrame(rows).to_pandas()

    def apply_to(self, log: EventLog) -> Ranking:
        """A log of running cases, ranked on the steps that each has had so far.

        To keep the model, give `save_model` the ranking of the log that it learned from.
        """
        scores, is_own = self.model.score(log), log is self.log
        ranking = Ranking(log, METHOD, self.model, scores, seed=self.seed)
        return replace(ranking, is_held_out=False) if is_own else replace(ranking, is_applied=True)


def early_warning(
    log: EventLog,
    *,
    steps: Iterable[int] = (),
    put_back: Iterable[str] = (),
    without_activities: Iterable[str] = (),
    seed: int = DEFAULT_SEED,
    progress: Progress = unwatched,
) -> EarlyWarning:
    """Learn from the first steps of labelled cases. `steps` defaults to 1 up to a typical case."""
    counts = tuple(sorted(set(steps)))
    if seed < 0 or (counts and counts[0] < 1):
        raise InputError("Give a seed of 0 or more, and numbers of steps from 1 up.")
    names = as_names(put_back), as_names(without_activities)
    return _early_warning(log, counts, *names, seed, progress=progress)


def first_steps(log: EventLog, steps: int, cases: Mask) -> EventLog:
    """These cases as they stood after so many steps. An amount set later is not yet known."""
    is_early = np.arange(log.n_events) - log.bounds[log.case] < steps
    return replace(log, fixed_amounts=None).keep_events(is_early & cases[log.case])


@per_log
def _early_warning(
    log: EventLog,
    counts: tuple[int, ...],
    put_back: tuple[str, ...],
    without_activities: tuple[str, ...],
    seed: int,
    *,
    progress: Progress,
) -> EarlyWarning:
    labels = labels_to_learn_from(log)
    guarded = guard(log, labels, put_back=put_back, without_activities=without_activities)
    period, lengths = later_period(log, labels), guarded.log.case_lengths
    spaced = np.linspace(1, np.sqrt(np.median(lengths)), _MOST_STAGES) ** 2
    counts = counts or tuple(np.unique(spaced.round().astype(int)).tolist())
    plan, stages, classifiers = Plan(models=(_MODEL,), seed=seed), [], []
    for place, steps in enumerate(counts):
        progress(place / len(counts), f"Learning from each case up to step {steps:,}")
        # Shorter cases stay out: that a case has ended is not known while it runs.
        reached = (lengths >= steps) & ~np.isnan(labels)
        cases, own = np.flatnonzero(reached), labels[reached]
        if _smaller_class(own) < FEWEST_OF_A_CLASS:
            break
        splits, forward = fold_splits(own, _FOLDS, seed), []
        if isinstance(period, Period):
            earlier, later = (
                np.flatnonzero(marked(side, log.n_cases)[reached])
                for side in (period.earlier, period.later)
            )
            if _smaller_class(own[earlier]) >= FEWEST_OF_A_CLASS and _smaller_class(own[later]):
                forward = forward_splits(earlier, later, own, seed)
        measures = CaseMeasures(first_steps(guarded.log, steps, reached))
        try:
            runs = run_splits(measures, own, splits + forward, plan, unwatched)
        except NothingToLearnError:  # all cases begin alike
            continue
        scores = Folded(guarded, own, tuple(runs[: len(splits)])).scores(_MODEL)
        test = forward_test(_MODEL, runs[-2], runs[-1], own) if forward else None
        test = test and replace(test, cases=cases[test.cases])
        stages.append(Stage(steps, Evaluation(cases, own, scores.values), test))
        classifiers.append(scores.model)
    if not stages:
        raise InputError(
            f"Early warning needs {FEWEST_OF_A_CLASS} cases of each class that get that far and "
            "differ in their first steps. Choose other numbers of steps, or label more cases."
        )
    model = EarlyModel(tuple(each.steps for each in stages), tuple(classifiers), without_activities)
    return EarlyWarning(tuple(stages), model, log, seed)


def _smaller_class(labels: Floats) -> int:
    return min(int((labels == 1).sum()), int((labels == 0).sum()))
