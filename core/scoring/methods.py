"""The ways of scoring, by the names that commands and addresses use."""

from dataclasses import dataclass
from importlib import import_module

from ..errors import not_found
from ..log import EventLog
from .scorer import Scorer


@dataclass(frozen=True, kw_only=True)
class Method:
    title: str
    finds: str  # the cases that it puts first, in a few words
    about: str  # what it looks for, and how to read its score
    home: str  # module and function, imported on demand because some are slow to load
    needs_label: bool = False
    judges_alone: bool = False  # by a fit that needs no labels, and no history of earlier cases

    @property
    def fit(self) -> Scorer:
        module, function = self.home.split(":")
        scorer: Scorer = getattr(import_module(module, __package__), function)
        return scorer


DEFAULT_METHOD = "default"
METHODS = {
    "default": Method(
        title="Casetrail",
        finds="Most unusual",
        about="Each case is compared with the others: the order of its steps, who did them and "
        "when, its amount and its other values. One point more is ten times the evidence that "
        "something is out of line. Labels play no part.",
        home=".detectors.default.scorer:fit_default",
        judges_alone=True,
    ),
    "isolation-forest": Method(
        title="Isolation Forest",
        finds="Furthest from the rest",
        about="Cases that differ most from the rest come first. Scores run from 0 to 1, and one "
        "well above 0.5 is unusual. Labels play no part.",
        home=".detectors.isolation_forest:fit_isolation_forest",
        judges_alone=True,
    ),
    "ecod": Method(
        title="ECOD",
        finds="Most extreme in their values",
        about="Cases with extreme values in many features come first. Each feature adds more to "
        "the score the fewer cases lie as far out in it. Labels play no part.",
        home=".detectors.ecod:fit_ecod",
        judges_alone=True,
    ),
    "knn": Method(
        title="Nearest neighbours",
        finds="Least like any other",
        about="Cases that resemble no others come first. The score is the mean distance to the 20 "
        "most similar cases, in standard deviations. Labels play no part.",
        home=".detectors.distances.neighbours:fit_knn",
        judges_alone=True,
    ),
    "lof": Method(
        title="Local outlier factor",
        finds="Odd among similar cases",
        about="Cases that stand apart from an otherwise close group come first. A score near 1 is "
        "usual; at 3, a case has three times the room that its neighbours have. Labels play no "
        "part.",
        home=".detectors.distances.neighbours:fit_lof",
        judges_alone=True,
    ),
    "cluster": Method(
        title="Cluster distance",
        finds="Furthest from any large group",
        about="Cases that fit none of the large groups come first. The score is the distance to "
        "the nearest group's centre, in standard deviations. Labels play no part.",
        home=".detectors.distances.clusters:fit_cluster",
        judges_alone=True,
    ),
    "ocsvm": Method(
        title="One-class SVM",
        finds="Furthest outside the usual",
        about="A boundary is drawn around the usual cases, and those furthest outside it come "
        "first. It does best when fitted on cases known to be good. Labels play no part.",
        home=".detectors.distances.one_class_svm:fit_ocsvm",
        judges_alone=True,
    ),
    "behaviour": Method(
        title="Behaviour",
        finds="Least like their own past",
        about="Each case is compared with what its customer, vendor or performer did before it: "
        "amounts, pace, hours and other habits. From 4 points a case is out of line. Later cases "
        "and labels play no part.",
        home=".behaviour.scorer:fit_behaviour",
    ),
    "classifier": Method(
        title="Trained classifier",
        finds="Most likely a finding",
        about="Cases most likely to be findings come first. The score is that probability, "
        "learned from labelled cases.",
        home=".classifiers.scorers:fit_classifier",
        needs_label=True,
    ),
    "random-forest": Method(
        title="Random forest",
        finds="Most like known findings",
        about="Cases most like the labelled findings come first. The score is the probability "
        "of a finding, judged by trees that never saw this case's label.",
        home=".classifiers.scorers:fit_random_forest",
        needs_label=True,
    ),
    "segments": Method(
        title="Segments",
        finds="Singled out by their segment",
        about="Similar cases are grouped without their labels. The score is the rate of findings "
        "among the other cases of the group. Segments that were saved without labels score a "
        "case by its distance from its group.",
        home=".segments.fitting:fit_segments",
        needs_label=True,
    ),
}

DETECTORS = tuple(name for name, method in METHODS.items() if not method.needs_label)


def method_named(name: str) -> Method:
    if name not in METHODS:
        raise not_found("method", name, METHODS)
    return METHODS[name]


def methods_for(log: EventLog) -> list[str]:
    """The names of the methods whose needs this log meets."""
    from .behaviour.entities import what_is_missing

    names = [name for name, method in METHODS.items() if log.roles.label or not method.needs_label]
    return [name for name in names if name != "behaviour" or what_is_missing(log) is None]
