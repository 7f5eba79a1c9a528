"""Every case as a point, so that cases can be near or far from one another."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints
from ...features.encoding import encode_cases
from ...log import EventLog
from ...memo import per_log


@dataclass(frozen=True, eq=False)
class Profiles:
    points: Floats  # cases by features

    def distances(self, case: int, others: Ints) -> Floats:
        return np.asarray(np.square(self.points[others] - self.points[case]).sum(axis=1))


@per_log
def profiles_of(log: EventLog) -> Profiles:
    encoding = encode_cases(log)
    points = np.zeros((log.n_cases, len(encoding.columns)), dtype=np.float32)
    for place, column in enumerate(encoding.columns):
        values = np.nan_to_num(np.arcsinh(column.astype(float)))
        points[:, place] = (values - values.mean()) / (values.std() or 1)
    return Profiles(points)
