"""Activity names that differ only by letter case or spaces."""

import numpy as np
import polars as pl

from ..formatting import listed, quoted
from ..log import EventLog


def lookalikes(counts: dict[str, int]) -> dict[str, str]:
    """Each rarer spelling, with the most common spelling of the same name.

    >>> lookalikes({"Pay": 9, "pay ": 1, "Order": 4})
    {'pay ': 'Pay'}
    """
    usual: dict[str, str] = {}
    merged = {}
    for name in sorted(counts, key=lambda name: (-counts[name], name)):
        if (common := usual.setdefault("".join(name.casefold().split()), name)) != name:
            merged[name] = common
    return merged


def merge_lookalikes(activities: pl.Series) -> pl.Series:
    counts = dict(activities.alias("name").value_counts().iter_rows())
    return activities.replace(lookalikes(counts))


def activity_counts(log: EventLog) -> dict[str, int]:
    counts = np.bincount(log.activity, minlength=len(log.activities)).tolist()
    return dict(zip(log.activities, counts, strict=True))


def lookalike_notice(log: EventLog) -> str | None:
    if not lookalikes(dict.fromkeys(log.activities, 0)):  # no need to count events
        return None
    return lookalike_words(activity_counts(log))


def lookalike_words(counts: dict[str, int]) -> str | None:
    pairs = [f"{quoted(rare)} beside {quoted(usual)}" for rare, usual in lookalikes(counts).items()]
    if not pairs:
        return None
    return (
        f"Activity names differ only by letter case or spaces: {listed(pairs, most=3)}. "
        "They count as different steps unless merged (--merge-activities)."
    )
