"""Columns that would hand a model the answer."""

import re
from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.tree import DecisionTreeClassifier

from ...arrays import Floats, Mask
from ...errors import InputError, not_found
from ...features.columns import IDENTIFIER, columns_left_out
from ...features.encoding import Encoding, attribute_features, encode_cases
from ...features.feature import Feature
from ...features.measures import Measures
from ...formatting import quoted
from ...log import NOBODY, EventLog
from .class_sample import class_sample
from .describer import matrix_of, without_steps

GIVES_IT_AWAY = "gives the label away"
READS_AS_A_DECISION = "holds a decision that goes with the label"
CAN_BE_PUT_BACK = (
    *("known only afterwards", "named after the label", GIVES_IT_AWAY, READS_AS_A_DECISION),
)

_GIVEAWAY_AUC = 0.98
_DECISION_AUC = 0.65
_PURE = 0.98  # of the cases with a telltale value are findings
_TELLTALE_SHARE = 0.2  # of the findings have it
FEWEST = 10  # cases, below which a perfect match may be chance
_MOST_OF_A_CLASS = 10_000
VERDICT_WORDS = re.compile(
    r"fraud|reject|rejeit|rechaz|declin|denied|refus|abgelehnt|ap+ro[vb]|block|banned|suspend"
    r"|charge.?back|investigat|escalat|write.?off|written.?off|police|blacklist",
    re.IGNORECASE,
)
_BY_PERFORMER = ("people", "performer", "other_performers")


@dataclass(frozen=True, eq=False)
class Guarded:
    log: EventLog  # the same cases, with roles that keep every leak from the features
    left_out: dict[str, str]  # column -> why
    without_activities: tuple[str, ...]


def guard(
    log: EventLog,
    labels: Floats,
    *,
    put_back: tuple[str, ...] = (),
    without_activities: tuple[str, ...] = (),
) -> Guarded:
    for name in without_activities:
        log.activity_code(name)
    left_out = columns_left_out(log) | _giveaways(log, labels)
    for name in put_back:
        if name not in (*log.attributes.columns, log.roles.resource):
            raise not_found("column", name, log.attributes.columns)
        if (why := left_out.pop(name, None)) and why not in CAN_BE_PUT_BACK:
            raise _never_a_feature(name, why)
    hidden = [name for name, why in left_out.items() if why in CAN_BE_PUT_BACK]
    ignored = (*log.roles.ignored, *hidden, *filter(None, [log.roles.label]))
    safe = replace(log, roles=replace(log.roles, label=None, outcomes=(), ignored=ignored))
    for name in put_back:  # an outcome may be a date or an identifier as well
        if name in columns_left_out(safe):
            raise _never_a_feature(name, columns_left_out(safe)[name])
    if log.roles.resource in hidden:
        nobody = pl.lit(NOBODY, dtype=pl.Int32)
        safe = replace(safe, events=safe.events.with_columns(resource=nobody), resources=())
    return Guarded(without_steps(safe, without_activities), left_out, without_activities)


def _giveaways(log: EventLog, labels: Floats) -> dict[str, str]:
    cases = class_sample(labels, np.random.default_rng(0), most=_MOST_OF_A_CLASS)
    found = {}
    for name in (*log.attributes.columns, *filter(None, [log.roles.resource])):
        own = _features_of(log, name)
        if not own.features:
            continue
        has = [column > 0 for column in own.columns] + [~(column > 0) for column in own.columns]
        yes, no = (np.array([each[labels == label].sum() for each in has]) for label in (1, 0))
        strength = _strength(matrix_of(own, cases), labels[cases])
        decides = any(VERDICT_WORDS.search(each.subject) for each in own.features if each.column)
        if strength >= _GIVEAWAY_AUC or is_telltale(yes, no, labels).any():
            found[name] = GIVES_IT_AWAY
        elif decides and strength >= _DECISION_AUC:
            found[name] = READS_AS_A_DECISION
    return found


def _features_of(log: EventLog, name: str) -> Encoding:
    if name == log.roles.resource:
        encoding = encode_cases(log)
        features = [each for each in encoding.features if each.kind in _BY_PERFORMER]
        return Encoding(tuple(features), tuple(map(encoding.values, features)), log.n_cases)
    # On its own, since the log's encoding drops a column that repeats another.
    measures, why = Measures(log), columns_left_out(log).get(name)
    if why:
        features = [Feature("distinct", column=name)] if why == IDENTIFIER else []
    else:
        features = list(attribute_features(measures, log.attributes[name]))
    return Encoding(tuple(features), tuple(map(measures.of, features)), log.n_cases)


def _strength(matrix: Floats, labels: Floats) -> float:
    """The ROC AUC of a small tree on cases that it did not see."""
    tree = DecisionTreeClassifier(max_leaf_nodes=24, class_weight="balanced", random_state=0)
    folds = StratifiedKFold(3, shuffle=True, random_state=0)
    shares = cross_val_predict(tree, matrix, labels, cv=folds, method="predict_proba")
    return float(roc_auc_score(labels, shares[:, 1]))


def is_telltale(yes: Floats, no: Floats, labels: Floats) -> Mask:
    """Whether what this many findings and other cases have is a mark put on findings."""
    enough = max(FEWEST, _TELLTALE_SHARE * (labels == 1).sum())
    is_rare_elsewhere = no <= (1 - _PURE) * (labels == 0).sum()
    beyond_chance = np.nanmean(labels) ** yes < 1e-6
    return np.asarray(
        (yes >= enough) & (yes >= _PURE * (yes + no)) & is_rare_elsewhere & beyond_chance
    )


def _never_a_feature(name: str, why: str) -> InputError:
    return InputError(
        f"The column {quoted(name)} cannot be put back: it is left out as “{why}”. Only outcomes "
        "and columns that give the label away can. If its role is wrong, change that on loading."
    )
