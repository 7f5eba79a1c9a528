"""The features that a detector watches, including those that only a later log can set off."""

from collections.abc import Iterator

from ...features.columns import FEW_VALUES, columns_left_out, is_quantity
from ...features.encoding import (
    MOST_ACTIVITIES,
    MOST_PERFORMERS,
    Encoding,
    encode_cases,
    encode_with,
    off_hours_features,
)
from ...features.feature import Feature
from ...log import EventLog
from ...memo import per_log


@per_log
def watched_features(log: EventLog) -> Encoding:
    """`encode_cases`, and what it drops as constant or never meets.

    Among known-good cases an approval may always occur once and an override never. Neither tells
    those cases apart, and both are what a model fitted on them is there to notice.
    """
    varying = encode_cases(log)
    known = set(varying.features)
    silent = encode_with(log, [each for each in _sentinels(log) if each not in known])
    return Encoding(
        varying.features + silent.features, varying.columns + silent.columns, log.n_cases
    )


def _sentinels(log: EventLog) -> Iterator[Feature]:
    if len(log.activities) <= MOST_ACTIVITIES:
        yield from (Feature("activity", name) for name in log.activities)
        yield Feature("other_activities", besides=log.activities)
    if 0 < len(log.resources) <= MOST_PERFORMERS:
        yield Feature("other_performers", besides=log.resources)
    if log.has_times:
        yield from off_hours_features(log)
    if log.has_amounts:
        yield Feature("no_amount")
    for column in log.attributes:
        if column.name not in columns_left_out(log) and not is_quantity(column):
            values = column.unique().drop_nulls().cast(str).sort()
            if len(values) <= FEW_VALUES:
                yield Feature("has_other_value", column=column.name, besides=tuple(values))
