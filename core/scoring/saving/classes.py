"""Every class that a model file can hold. A file names one by its key, never by its path.

A key and its class's fields are part of the format. A class may move, and may gain a field that
has a default. Any other change needs a new format version.
"""

from functools import cache
from importlib import import_module

from ...errors import InputError

_DEFAULT = "..detectors.default"
_DISTANCES = "..detectors.distances"
_HOMES = {
    "training": ".training:TrainingLog",
    "training needs": ".needs:Needs",
    "training headings": ".headings:Headings",
    "training cases": ".seen_cases:SeenCases",
    "training aspect": "..drift:Aspect",
    "feature": "...features.feature:Feature",
    "population": "..population:Population",
    "spread": "..population:Spread",
    "default": f"{_DEFAULT}.scorer:DefaultModel",
    "default amount": f"{_DEFAULT}.amounts:Amount",
    "default amount change": f"{_DEFAULT}.amounts:AmountChange",
    "default amount of party": f"{_DEFAULT}.amounts:AmountOfParty",
    "default calibration": f"{_DEFAULT}.calibration:Calibration",
    "default clock": f"{_DEFAULT}.clock:ClockNorm",
    "default column": f"{_DEFAULT}.columns:NameColumn",
    "default frame": f"{_DEFAULT}.frame:Frame",
    "default habits": f"{_DEFAULT}.habits:Habits",
    "default identifier": f"{_DEFAULT}.identifiers:IdentifierNorm",
    "default measure": f"{_DEFAULT}.measures:MeasureNorm",
    "default next step": f"{_DEFAULT}.next_step:NextStep",
    "default number": f"{_DEFAULT}.numbers:Number",
    "default numbers together": f"{_DEFAULT}.numbers:Together",
    "default order": f"{_DEFAULT}.order:OrderNorm",
    "default pace": f"{_DEFAULT}.waits:Pace",
    "default prerequisites": f"{_DEFAULT}.prerequisites:Prerequisites",
    "default same person": f"{_DEFAULT}.same_person:SamePersonNorm",
    "default tails": f"{_DEFAULT}.tails:Tails",
    "default tallies": f"{_DEFAULT}.tallies:Tallies",
    "default tally": f"{_DEFAULT}.tallies:Tally",
    "default values": f"{_DEFAULT}.values:ValueNorm",
    "default wait": f"{_DEFAULT}.waits:Wait",
    "default work": f"{_DEFAULT}.waits:Work",
    "isolation forest": "..detectors.isolation_forest:IsolationForest",
    "isolation trees": "..detectors.isolation_trees:IsolationTrees",
    "behaviour": "..behaviour.scorer:BehaviourModel",
    "behaviour signatures": "..behaviour.scorer:Signatures",
    "ecod": "..detectors.ecod:Ecod",
    "distance": f"{_DISTANCES}.scorer:DistanceModel",
    "distance boundary": f"{_DISTANCES}.one_class_svm:Boundary",
    "distance centres": f"{_DISTANCES}.clusters:Centres",
    "distance clustering": f"{_DISTANCES}.clusters:Clustering",
    "distance density": f"{_DISTANCES}.neighbours:LocalDensity",
    "distance neighbours": f"{_DISTANCES}.neighbours:Neighbours",
    "distance scaling": f"{_DISTANCES}.scaling:Scaling",
    "derived feature": "...features.derived:Derived",
    "embedding": "...features.embedding:Embedding",
    "first uses": "...features.reuse:FirstUses",
    "classifier": "..classifiers.classifier:Classifier",
    "classifier boosted trees": "..classifiers.trees:Boosted",
    "classifier calibration": "..classifiers.calibration:Calibration",
    "classifier describer": "..classifiers.describer:Describer",
    "classifier forest": "..classifiers.trees:Forest",
    "classifier linear": "..classifiers.weighted_sums:Linear",
    "classifier network": "..classifiers.weighted_sums:Network",
    "classifier panel": "..classifiers.panel:Panel",
    "classifier scaler": "..classifiers.inputs:Scaler",
    "early warning": "..classifiers.early_warning:EarlyModel",
    "segments": "..segments.model:SegmentModel",
    "segments centres": "..segments.partition:NearestCentre",
    "segments dense": "..segments.density:DenseAreas",
    "segments held": "..segments.partition:HeldToLargeSegments",
    "segments mixture": "..segments.mixture:Mixture",
    "segments nested": "..segments.partition:Nested",
    "segments rates": "..segments.rates:Rates",
    "segments space": "..segments.space:Space",
}
STORED_NAMES = tuple(_HOMES)


@cache
def class_named(name: str) -> type:
    """Imported on demand, because some are slow to load. Raises KeyError for any other name."""
    module, attribute = _HOMES[name].split(":")
    found: type = getattr(import_module(module, __package__), attribute)
    return found


def name_of(kind: type) -> str:
    for name, home in _HOMES.items():
        if home.endswith(f":{kind.__name__}") and class_named(name) is kind:
            return name
    raise InputError(f"A model file cannot hold {kind.__name__}. Save another method's model.")
