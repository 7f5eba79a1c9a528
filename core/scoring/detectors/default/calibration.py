"""Keeping a perspective that is noise in this log from outweighing one that is not.

Real logs are full of rare and harmless orders, to which a model of counts gives huge ratios. If a
kind of evidence were sound, few cases would have a high ratio. So ratios shrink as the ordinary
case's rises, and none may far exceed the rarity of ratios that high.
"""

from dataclasses import dataclass

import numpy as np

from ....arrays import Floats

_ORDINARY = 0.7  # the quantile taken for an ordinary case
_TOLERATED = 0.3
_PAST_THE_CAP = 0.3  # keeps the order among those that reach it
_POINTS = 2000


@dataclass(frozen=True, eq=False)
class Calibration:
    noise: float
    ratios: Floats  # ascending, and densest at the top
    rarities: Floats  # all cases over those with that ratio or more

    @classmethod
    def of(cls, ratio: Floats) -> "Calibration":
        ordered, count = np.sort(ratio), len(ratio)
        points = np.unique(ordered[count - np.geomspace(1, count, _POINTS).round().astype(int)])
        rarities = count / (count - np.searchsorted(ordered, points))
        return cls(float(np.quantile(ordered, _ORDINARY)), points, rarities)

    def __call__(self, ratio: Floats) -> Floats:
        cap = np.interp(ratio, self.ratios, self.rarities) / (1 + self.noise) ** 2
        shrunk = ratio / (1 + self.noise / _TOLERATED)
        past = cap * (1 + _PAST_THE_CAP * np.log(np.maximum(shrunk / cap, 1)))
        return np.asarray(np.minimum(shrunk, past))
