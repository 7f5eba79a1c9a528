"""Classifiers as ways of ranking: the folds and the final model, without the tests."""

from ...features.labels import labels_to_learn_from
from ...features.timing import CaseMeasures
from ...log import EventLog
from ...progress import Progress, unwatched
from ..scorer import Fit
from .fitting import Folded, fold_splits, run_splits
from .leaks import guard
from .panel import Plan
from .recipes import DEFAULT_RECIPE, ENSEMBLE, RECIPES


def fit_classifier(log: EventLog, *, seed: int = 0, progress: Progress = unwatched) -> Fit:
    return _fit(log, ENSEMBLE, seed, progress)


def fit_random_forest(log: EventLog, *, seed: int = 0, progress: Progress = unwatched) -> Fit:
    return _fit(log, "random-forest", seed, progress)


def _fit(log: EventLog, model: str, seed: int, progress: Progress) -> Fit:
    labels = labels_to_learn_from(log)
    progress(0.02, "Looking for columns that give the label away")
    guarded = guard(log, labels)
    splits = fold_splits(labels, RECIPES[DEFAULT_RECIPE].folds, seed)
    plan = Plan(models=(model,), seed=seed)
    runs = run_splits(CaseMeasures(guarded.log), labels, splits, plan, progress)
    scores = Folded(guarded, labels, tuple(runs)).scores(model)
    return Fit(scores.model, scores)
