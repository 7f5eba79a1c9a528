"""A log whose cases are spread over a cluster's workers."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

import polars as pl

from ..case_sample import case_sample, sample_share
from ..log import EventLog
from ..roles import Roles
from .cluster import Cluster, Held
from .joining import joined_logs

T = TypeVar("T")
U = TypeVar("U")


@dataclass(frozen=True)
class Extent:
    """What is known of a log or a partition without opening it."""

    n_cases: int
    n_events: int
    activities: tuple[str, ...]
    has_times: bool

    @classmethod
    def of(cls, log: EventLog) -> "Extent":
        return cls(log.n_cases, log.n_events, log.activities, log.has_times)


@dataclass(frozen=True, eq=False, repr=False)
class PartitionedLog:
    """Each partition is an `EventLog` of whole cases, with codes of its own."""

    cluster: Cluster
    parts: Mapping[int, Held[EventLog]]  # by their numbers, which filters keep; none is empty
    extents: Mapping[int, Extent]
    roles: Roles  # these and the types were settled for the whole log, and replace each part's own
    types: Mapping[str, pl.DataType]

    def __repr__(self) -> str:
        return f"<PartitionedLog: {self.n_cases:,} cases in {len(self.parts):,} partitions>"

    @property
    def n_cases(self) -> int:
        return sum(extent.n_cases for extent in self.extents.values())

    @property
    def n_events(self) -> int:
        return sum(extent.n_events for extent in self.extents.values())

    @property
    def has_times(self) -> bool:
        return any(extent.has_times for extent in self.extents.values())

    @cached_property
    def activities(self) -> tuple[str, ...]:
        return tuple(sorted({name for own in self.extents.values() for name in own.activities}))

    def each(self, work: Callable[..., T], *arguments: object) -> dict[int, Held[T]]:
        """`work(partition, *arguments)` on the workers. See `Own` for an argument that differs."""
        return {n: self.cluster.run(*self._task(n, work, arguments)) for n in self.parts}

    def each_in_two(
        self, work: Callable[..., tuple[T, U]], *arguments: object
    ) -> dict[int, tuple[Held[T], Held[U]]]:
        """The same for work with two results."""
        results = {
            n: self.cluster.run_apart(2, *self._task(n, work, arguments)) for n in self.parts
        }
        return {number: (first, second) for number, (first, second) in results.items()}

    def gather(self, work: Callable[..., T], *arguments: object, doing: str) -> list[T]:
        return self.cluster.fetch(list(self.each(work, *arguments).values()), doing)

    def changed(
        self, work: Callable[..., EventLog], *arguments: object, doing: str
    ) -> "PartitionedLog":
        parts = self.each_in_two(_with_extent, work, *arguments)
        found = self.cluster.fetch([extent for _, extent in parts.values()], doing)
        extents = {number: e for number, e in zip(parts, found, strict=True) if e.n_cases}
        return replace(self, parts={n: parts[n][0] for n in extents}, extents=extents)

    def sample(self) -> Held[EventLog]:
        """What `case_sample` gives for the log in one piece."""
        parts = self.each(case_sample, sample_share(self.n_cases, self.n_events))
        return self.cluster.run(joined_logs, list(parts.values()))

    def _task(
        self, number: int, work: Callable[..., Any], arguments: tuple[object, ...]
    ) -> tuple[Any, ...]:
        own = (given.values[number] if isinstance(given, Own) else given for given in arguments)
        return _on_partition, work, self.parts[number], self.roles, self.types, *own


@dataclass(frozen=True)
class Own:
    """An argument with a value for each partition, by its number."""

    values: Mapping[int, object]


def _with_extent(
    part: EventLog, work: Callable[..., EventLog], *arguments: object
) -> tuple[EventLog, Extent]:
    changed = work(part, *arguments)
    return changed, Extent.of(changed)


def _on_partition(
    work: Callable[..., T],
    part: EventLog,
    roles: Roles,
    types: Mapping[str, pl.DataType],
    *arguments: object,
) -> T:
    log = replace(part, roles=roles, attributes=part.attributes.cast(dict(types)))  # type: ignore[arg-type]
    result = work(log, *arguments)
    log.memo.clear()  # what it holds refers back to the log, and would wait for the collector
    return result
