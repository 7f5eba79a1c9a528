"""The traits that association rules are made of, each with its cases as bits."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...arrays import Mask
from ...features.encoding import encode_cases
from ...log import EventLog
from .traits import Trait, limits_of

Bits = NDArray[np.uint64]  # one bit a case

MOST_RULES = 50  # of each kind
LEAST_CASES = 5
MOST_TRAITS = 160
_BANDS = (0.25, 0.5, 0.75, 0.95, 0.99, 0.998)
_MEASURED = ("wait", "steps", "distinct", "people")  # these would only restate the route


@dataclass(frozen=True, eq=False)
class Items:
    traits: list[Trait]
    bits: Bits  # traits by cases
    is_known: Mask  # for all cases: a blank breaks no rule
    differ: Mask  # traits by traits: whether they are about different things

    @classmethod
    def of(cls, log: EventLog) -> tuple["Items", list[str]]:
        encoding, found = encode_cases(log), []
        for feature, column in zip(encoding.features, encoding.columns, strict=True):
            if feature.kind in _MEASURED:
                continue
            bands = () if feature.unit in ("count", "flag") else _BANDS
            for limit in limits_of(feature, column, bands).tolist():
                for trait in (Trait(feature, limit, True), Trait(feature, limit, False)):
                    found.append((trait, packed(trait.holds(column)), not np.isnan(column).any()))
        notices = []
        if len(found) > MOST_TRAITS:
            notices.append(f"Of {len(found):,} traits, only {MOST_TRAITS} are used.")
            found.sort(
                key=lambda item: (
                    item[0].feature.kind not in ("amount", "duration"),
                    abs(count(item[1]) - log.n_cases / 2),
                )
            )
            del found[MOST_TRAITS:]
        traits, topics = [item[0] for item in found], np.array([item[0].topic for item in found])
        bits = np.array([item[1] for item in found], dtype=np.uint64)
        bits = bits.reshape(len(found), -(-log.n_cases // 64))
        is_known = np.array([item[2] for item in found], dtype=bool)
        return cls(traits, bits, is_known, topics[:, None] != topics), notices

    def cases(self, combination: tuple[int, ...]) -> Bits:
        return np.asarray(np.bitwise_and.reduce(self.bits[list(combination)]))

    def words(self, combination: tuple[int, ...]) -> str:
        return ", and ".join(str(self.traits[item]) for item in combination)


def packed(cases: Mask) -> Bits:
    return np.packbits(np.pad(cases, (0, -len(cases) % 64))).view(np.uint64)


def count(bits: Bits) -> Any:
    return np.bitwise_count(bits).sum(axis=-1, dtype=np.int64)
