"""The features that one fit chose on its own training cases, and how to measure them anywhere."""

from dataclasses import dataclass, replace

import numpy as np

from ...amounts import with_amounts_fixed
from ...arrays import Floats, Ints, Mask
from ...features.derived import Derived, measure_of
from ...features.embedding import EMBEDDING_FEATURES, Embedding
from ...features.encoding import Encoding, encode_cases
from ...features.feature import Feature
from ...features.reuse import FirstUses
from ...features.timing import CaseMeasures, statistic_features, timing_and_order_features
from ...log import EventLog

_LARGEST = 1e30  # trees work in single precision


@dataclass(frozen=True, eq=False)
class Describer:
    features: tuple[Feature, ...]
    embedding: Embedding | None = None
    first_uses: tuple[FirstUses, ...] = ()

    @classmethod
    def of_paper(cls, log: EventLog, *, seed: int) -> "Describer":
        return cls((*EMBEDDING_FEATURES, *statistic_features()), Embedding.learn(log, seed=seed))

    @classmethod
    def of_default(cls, sample: EventLog, known: EventLog) -> "Describer":
        """Features come from the `sample` to learn from, identifiers from all `known` cases."""
        entities = [name for name in known.roles.entities if name not in known.roles.never_evidence]
        entities = entities if known.has_times else []
        features = (
            *encode_cases(sample).features,
            *timing_and_order_features(sample),
            *(Derived(measure="reused", column=name) for name in entities),
        )
        return cls(features, first_uses=tuple(FirstUses.learn(known, name) for name in entities))

    def only(self, kept: Mask) -> "Describer":
        features = tuple(self.features[index] for index in np.flatnonzero(kept))
        columns = {each.column for each in features if measure_of(each) == "reused"}
        first_uses = tuple(uses for uses in self.first_uses if uses.column in columns)
        return replace(self, features=features, first_uses=first_uses)

    def encode(self, measures: CaseMeasures) -> Encoding:
        log = measures.log
        learned: dict[Feature, Floats | Ints] = {}
        if self.embedding:
            learned |= zip(EMBEDDING_FEATURES, self.embedding.of(log), strict=True)
        for uses in self.first_uses:
            measures.of(Feature("blank", column=uses.column))  # names the column if it is missing
            learned[Derived(measure="reused", column=uses.column)] = uses.reused(log)
        columns = (
            learned[each] if each in learned else measures.of(each) for each in self.features
        )
        return Encoding(self.features, tuple(columns), log.n_cases)


def matrix_of(encoding: Encoding, cases: Ints) -> Floats:
    """These cases by all features, NaN where a value is not known."""
    matrix = np.array([column[cases] for column in encoding.columns], dtype=np.float64)
    return np.ascontiguousarray(matrix.clip(-_LARGEST, _LARGEST).T, dtype=np.float32)


def without_steps(log: EventLog, activities: tuple[str, ...]) -> EventLog:
    """The same cases without these steps. A case that has no others keeps its first."""
    if not set(activities) & set(log.activities):
        return log
    keep = np.array([name not in activities for name in log.activities])[log.activity]
    emptied = ~np.logical_or.reduceat(keep, log.bounds[:-1])
    keep[log.bounds[:-1][emptied]] = True
    return with_amounts_fixed(log).keep_events(keep)
