"""The cases that stand for a large log in learning what is usual.

A case's id alone decides whether it is among them, so a log gives the same sample whole or in
partitions.
"""

from .arrays import Mask
from .case_hashes import case_hashes
from .log import EventLog

SAMPLED_EVENTS = 3_000_000  # fitting on them takes about 1.5 GB
FEWEST_SAMPLED_CASES = 200


def sample_share(n_cases: int, n_events: int) -> float:
    """
    >>> sample_share(100_000, 2_000_000), sample_share(500_000, 10_000_000)
    (1.0, 0.3)
    """
    return min(max(SAMPLED_EVENTS / n_events, FEWEST_SAMPLED_CASES / n_cases), 1.0)


def is_sampled(log: EventLog, share: float) -> Mask:
    return case_hashes(log) / 2.0**64 <= share


def case_sample(log: EventLog, share: float | None = None) -> EventLog:
    """The log itself, unless it is large. A partition takes the `share` of its whole log."""
    share = share or sample_share(log.n_cases, log.n_events)
    return log if share == 1 else log.keep_cases(is_sampled(log, share))
