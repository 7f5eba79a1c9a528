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
    ),
    "isolation-forest": Method(
        title="Isolation Forest",
        finds="Furthest from the rest",
        about="Cases that differ most from the rest come first. Scores run from 0 to 1, and one "
        "well above 0.5 is unusual. Labels play no part.",
        home=".detectors.isolation_forest:fit_isolation_forest",
    ),
    "random-forest": Method(
        title="Random forest",
        finds="Most like known findings",
        about="Cases most like the labelled findings come first. The score is the share of "
        "findings among similar cases, judged by trees that never saw this case's label.",
        home=".classifiers.random_forest:fit_random_forest",
        needs_label=True,
    ),
}


def method_named(name: str) -> Method:
    if name not in METHODS:
        raise not_found("method", name, METHODS)
    return METHODS[name]


def methods_for(log: EventLog) -> list[str]:
    """The names of the methods whose needs this log meets."""
    return [name for name, method in METHODS.items() if log.roles.label or not method.needs_label]
