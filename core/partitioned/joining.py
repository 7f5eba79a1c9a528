"""Partitions, or small parts of them, as one log again."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from ..arrays import Ints, ranges
from ..log import NOBODY, EventLog, id_sort_keys


def case_order(ids: pl.Series) -> Ints:
    """The positions that put ids as a log has them."""
    keys = id_sort_keys("id")
    order = ids.to_frame("id").select(pl.arg_sort_by(keys, maintain_order=True)).to_series()
    return order.to_numpy().astype(np.int64)


def joined_logs(parts: Sequence[EventLog]) -> EventLog:
    """The log that reading all their rows at once gives. No case may be in two of them."""
    activities = tuple(sorted({name for part in parts for name in part.activities}))
    resources = tuple(sorted({name for part in parts for name in part.resources}))
    events = pl.concat(
        part.events.with_columns(
            activity=_codes(part.activities, activities)[part.activity],
            resource=_codes(part.resources, resources)[part.resource],
        )
        for part in parts
    )
    ids = pl.concat(part.case_ids for part in parts)
    order = case_order(ids)
    lengths = np.concatenate([part.case_lengths for part in parts])
    rows = ranges((np.cumsum(lengths) - lengths)[order], lengths[order])
    case = np.repeat(np.arange(len(order), dtype=np.int32), lengths[order])
    attributes = pl.concat(part.attributes for part in parts)
    fixed = [part.fixed_amounts for part in parts if part.fixed_amounts is not None]
    return EventLog(
        events=events[rows].with_columns(case=case).rechunk(),
        attributes=attributes[rows].rechunk() if attributes.width else attributes,
        case_ids=ids.gather(order),
        activities=activities,
        resources=resources,
        roles=parts[0].roles,
        fixed_amounts=pl.concat(fixed)[order] if fixed else None,
    )


def with_ids(part: EventLog, ids: pl.Series) -> EventLog:
    return part.keep_cases(part.case_ids.is_in(ids.implode()).to_numpy())


def codes_among(log: EventLog, activities: tuple[str, ...]) -> Ints:
    """Each event's activity as its position among those of the whole log."""
    return _codes(log.activities, activities)[log.activity]


def _codes(names: tuple[str, ...], known: tuple[str, ...]) -> Ints:
    places = pl.Series(names, dtype=pl.Enum(known)).to_physical().cast(pl.Int32).to_numpy()
    return np.append(places, np.int32(NOBODY))
