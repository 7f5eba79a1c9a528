"""Which features a model leans on, and how they differ between findings and other cases."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from ...arrays import Floats
from ...errors import not_found
from ...features.derived import group_of
from ...features.encoding import Encoding
from .class_sample import class_sample
from .classifier import ClassifierScores

_MOST_OF_A_CLASS = 1000
_BOX = {"low": 0.05, "lower_quartile": 0.25, "median": 0.5, "upper_quartile": 0.75, "high": 0.95}


@dataclass(frozen=True, eq=False)
class Importances:
    """Shares of all that moves the scores of held-out cases, the largest first."""

    features: pl.DataFrame  # `feature`, `group`, `importance`
    groups: pl.DataFrame  # `group`, `importance`, `features` (how many)

    @classmethod
    def of(cls, scores: ClassifierScores, labels: Floats) -> "Importances":
        cases = class_sample(labels, np.random.default_rng(0), most=_MOST_OF_A_CLASS, equal=True)
        parts = scores.contributions(cases)
        moved = np.abs(parts - parts.mean(axis=0)).mean(axis=0)
        features = pl.DataFrame(
            {
                "feature": [each.name for each in scores.encoding.features],
                "group": [group_of(each) for each in scores.encoding.features],
                "importance": moved / (moved.sum() or 1),
            }
        ).sort("importance", descending=True, maintain_order=True)
        groups = features.group_by("group", maintain_order=True).agg(
            pl.col("importance").sum(), features=pl.len()
        )
        return cls(features, groups.sort("importance", descending=True, maintain_order=True))


def boxes_by_class(encoding: Encoding, labels: Floats, feature: str) -> pl.DataFrame:
    names = [each.name for each in encoding.features]
    if feature not in names:
        raise not_found("feature", feature, names)
    values = encoding.columns[names.index(feature)].astype(np.float64)
    table = pl.DataFrame({"is_finding": labels, "value": values}).drop_nans()
    return (
        table.group_by(pl.col("is_finding") == 1)
        .agg(
            cases=pl.len(),
            **{name: pl.col("value").quantile(share, "linear") for name, share in _BOX.items()},
        )
        .sort("is_finding", descending=True)
    )
