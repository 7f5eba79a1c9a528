"""Activity names that differ only by letter case or spaces."""

import polars as pl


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
