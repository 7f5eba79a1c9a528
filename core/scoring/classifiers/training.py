"""Train on a log's labels, and say honestly how good each model is."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from ...arrays import Floats
from ...errors import InputError, not_found
from ...features.labels import labels_to_learn_from
from ...features.timing import CaseMeasures
from ...log import EventLog
from ...memo import per_log
from ...progress import Progress, unwatched
from ..ranking import DEFAULT_SEED, Ranking
from .calibration import at_even_odds
from .class_sample import class_sample
from .classifier import Classifier, ClassifierScores
from .evaluation import DEFAULT_CAPACITY, Evaluation
from .fitting import Folded, fold_splits, run_splits
from .importance import Importances, boxes_by_class
from .later_period import Period, forward_splits, forward_test, later_period
from .leaks import guard
from .panel import Plan
from .recipes import DEFAULT_RECIPE, MODEL_TITLES, recipe_named
from .suspect_steps import SuspectActivity, suspect_activities

if TYPE_CHECKING:
    import pandas as pd

METHOD = "classifier"  # of its rankings


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Trial:
    """One model: its two tests, and its final fit on every label."""

    log: EventLog
    labels: Floats
    seed: int
    scores: ClassifierScores  # of every case, none by a fit that saw its label
    cross_validation: Evaluation
    later_period: Evaluation | None

    def __repr__(self) -> str:
        return f"<Trial: {self.title}>"

    @property
    def model(self) -> Classifier:
        return self.scores.model

    @property
    def name(self) -> str:
        return self.model.name

    @property
    def title(self) -> str:
        return MODEL_TITLES[self.name]

    @cached_property
    def ranking(self) -> Ranking:
        return Ranking(self.log, METHOD, self.model, self.scores, seed=self.seed)

    @cached_property
    def importances(self) -> Importances:
        return Importances.of(self.scores, self.labels)

    @property
    def caution(self) -> str:
        """Empty, unless the test that counts most speaks against the model."""
        low, high = (self.later_period or self.cross_validation).intervals["roc_auc"]
        if low <= 0.5:
            test = "latest period" if self.later_period else "shuffled folds"
            return f"In the {test} this model is not clearly better than chance."
        if high < self.cross_validation.intervals["roc_auc"][0]:
            return "The model did clearly worse on the latest cases. Plan on those figures."
        return ""

    def boxes(self, feature: str) -> pl.DataFrame:
        """A box plot of the named feature for each class. `low` and `high` cut off 5% each."""
        return boxes_by_class(self.scores.encoding, self.labels, feature)

    def to_dict(self, capacity: int = DEFAULT_CAPACITY) -> dict[str, Any]:
        return {
            "later_period": self.later_period.to_dict(capacity) if self.later_period else None,
            "cross_validation": self.cross_validation.to_dict(capacity),
        }


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Training:
    log: EventLog
    labels: Floats  # one a case: 1, 0 or NaN
    recipe: str
    balance: bool
    seed: int
    folds: int
    trials: dict[str, Trial]  # by model name
    period: Period | None
    why_no_period: str  # empty where there is one
    left_out: dict[str, str]  # column -> why; see `CAN_BE_PUT_BACK`
    suspect_activities: tuple[SuspectActivity, ...]

    def __repr__(self) -> str:
        return f"<Training: {', '.join(self.trials)} on {self.log.n_cases:,} cases>"

    @property
    def default(self) -> Trial:
        """The recipe's own model. It is not picked by its test, which would flatter that test."""
        return next(iter(self.trials.values()))

    def trial(self, model: str | None = None) -> Trial:
        if model is not None and model not in self.trials:
            raise not_found("model", model, self.trials)
        return self.trials[model] if model else self.default

    def table(self) -> "pd.DataFrame":
        """One row for each model and test: its metrics, each with `_low` and `_high`."""
        rows = [
            {"model": name, "test": test}
            | found.metrics
            | {
                f"{metric}_{end}": value
                for metric, interval in found.intervals.items()
                for end, value in zip(("low", "high"), interval, strict=True)
            }
            for test in ("later_period", "cross_validation")
            for name, trial in self.trials.items()
            if (found := getattr(trial, test))
        ]
        return pl.DataFrame(rows).to_pandas()

    def importances(self, model: str | None = None, *, by_group: bool = False) -> "pd.DataFrame":
        found = self.trial(model).importances
        return (found.groups if by_group else found.features).to_pandas()


def train_classifier(
    log: EventLog,
    *,
    recipe: str = DEFAULT_RECIPE,
    models: Iterable[str] = (),
    balance: bool = False,
    put_back: Iterable[str] = (),
    without_activities: Iterable[str] = (),
    most_features: int | None = None,
    seed: int = DEFAULT_SEED,
    progress: Progress = unwatched,
) -> Training:
    """Fit the recipe's models, or just `models`, and test each in shuffled folds and over time.

    `balance` tests on equal numbers of each class. `put_back` names columns to use though they
    look like leaks. `most_features` keeps only that many, chosen inside each fit.
    """
    own = recipe_named(recipe).models
    chosen = as_names(models) or own
    for name in chosen:
        if name not in MODEL_TITLES:
            raise not_found("model", name, MODEL_TITLES)
    if seed < 0 or (most_features is not None and most_features < 1):
        raise InputError("Give a seed of 0 or more, and keep at least one feature.")
    if recipe != DEFAULT_RECIPE and log.n_events == log.n_cases:
        raise InputError(
            "This recipe reads the steps of a case and the waits between them, but here each case "
            "has one step. Use the default recipe."
        )
    plan = Plan(
        models=chosen,
        recipe=recipe,
        equal_classes=balance and recipe != DEFAULT_RECIPE,
        most_features=most_features,
        seed=seed,
    )
    return _train(
        log, plan, balance, as_names(put_back), as_names(without_activities), progress=progress
    )


def as_names(given: Iterable[str]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(dict.fromkeys(given))


@per_log
def _train(
    log: EventLog,
    plan: Plan,
    balance: bool,
    put_back: tuple[str, ...],
    without_activities: tuple[str, ...],
    *,
    progress: Progress,
) -> Training:
    labels = labels_to_learn_from(log)
    progress(0.01, "Looking for columns that give the label away")
    guarded = guard(log, labels, put_back=put_back, without_activities=without_activities)
    found = later_period(log, labels)
    period = found if isinstance(found, Period) else None
    splits = fold_splits(labels, recipe_named(plan.recipe).folds, plan.seed)
    forward = forward_splits(period.earlier, period.later, labels, plan.seed) if period else []
    runs = run_splits(CaseMeasures(guarded.log), labels, splits + forward, plan, progress)
    progress(0.92, "Testing each model")
    folded = Folded(guarded, labels, tuple(runs[: len(splits)]))
    known, trials = np.flatnonzero(~np.isnan(labels)), {}
    for name in plan.models:
        scores = folded.scores(name)
        shuffled = Evaluation(known, labels[known], scores.values[known])
        later = forward_test(name, runs[-2], runs[-1], labels) if period else None
        if balance:
            shuffled = _balanced(shuffled, labels[known], plan.seed)
        if balance and later and period:
            later = _balanced(later, labels[period.earlier], plan.seed)
        trials[name] = Trial(
            log=log,
            labels=labels,
            seed=plan.seed,
            scores=scores,
            cross_validation=shuffled,
            later_period=later,
        )
    return Training(
        log=log,
        labels=labels,
        recipe=plan.recipe,
        balance=balance,
        seed=plan.seed,
        folds=len(splits) - 1,
        trials=trials,
        period=period,
        why_no_period=found if isinstance(found, str) else "",
        left_out=guarded.left_out,
        suspect_activities=suspect_activities(guarded.log, labels),
    )


def _balanced(test: Evaluation, learned: Floats, seed: int) -> Evaluation:
    """Equal numbers of each class, with probabilities moved from the `learned` share to half."""
    random = np.random.default_rng([seed, 1])
    rows = np.sort(class_sample(test.labels, random, most=len(test.labels), equal=True))
    probabilities = at_even_odds(test.probabilities[rows], float(learned.mean()))
    return Evaluation(test.cases[rows], test.labels[rows], probabilities)
