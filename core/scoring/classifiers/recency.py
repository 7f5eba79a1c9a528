"""Weights that turn a model towards what marks a finding now, and away from when it happened."""

import numpy as np
from scipy.stats import rankdata

from ...arrays import Floats

_PERIODS = 8
_DOUBLINGS = 3  # from the oldest case to the newest
_PRIOR_CASES = 10  # steadies the share of findings in a small period
_MOST_FOR_A_FINDING = 8


def recency_weights(starts: Floats, labels: Floats) -> Floats:
    """Every period gets the same share of findings, so that signs of a period predict nothing.

    Later cases then count more, and so do findings where they are rare.
    """
    lateness = np.nan_to_num(rankdata(starts, nan_policy="omit") / len(starts), nan=0.5)
    period = np.minimum(lateness * _PERIODS, _PERIODS - 1).astype(np.int64)
    share = labels.mean()
    own = (np.bincount(period, labels) + _PRIOR_CASES * share) / (
        np.bincount(period) + _PRIOR_CASES
    )
    weights = np.where(labels == 1, share / own[period], (1 - share) / (1 - own[period]))
    weights *= 2 ** (_DOUBLINGS * lateness)
    for_a_finding = np.clip((1 - share) / share, 1, _MOST_FOR_A_FINDING)
    return np.asarray(weights / weights.mean() * np.where(labels == 1, for_a_finding, 1))
