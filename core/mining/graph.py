"""A process map as tables, before anything is hidden or drawn."""

from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from typing import Any

import polars as pl


class Marker(Enum):
    """Where cases come from and go to. Not text, since `Start` can be a real activity."""

    START = "Start"
    END = "End"


Node = str | Marker
Link = tuple[Node, Node]
Subject = str | Link  # what a box or an arrow stands for


@dataclass(frozen=True)
class Shortcut:
    """A link that jumps over steps which nearly always come between its ends."""

    link: Link
    skipped: tuple[Node, ...]
    cases: int  # that take the link and never have one of those steps


@dataclass(frozen=True, eq=False)
class ProcessGraph:
    """Activities and the paths between them, most frequent first. Times are in seconds.

    `activities` has `activity`, `count` (steps), `cases`, `starts` and `ends` (cases that start or
    end there), and `median_work`, `mean_work`, `max_work` and `total_work`.

    `edges` has `source`, `target`, `count`, `cases`, and `median_wait`, `mean_wait`, `max_wait` and
    `total_wait`. A heuristic net adds `dependency`. A time is null where the log gives none.

    `rejected` has the paths that occur in the log but that a miner left out of `edges`.
    """

    n_cases: int
    activities: pl.DataFrame
    edges: pl.DataFrame
    rejected: pl.DataFrame = field(default_factory=pl.DataFrame)
    shortcuts: tuple[Shortcut, ...] = ()  # most cases first

    def link_counts(self) -> dict[Link, int]:
        """The edges, and the links from the start and to the end, most frequent first."""
        links = edge_counts(self.edges)
        links |= {(Marker.START, name): cases for name, cases, _ in self.start_activities.rows()}
        links |= {(name, Marker.END): cases for name, cases, _ in self.end_activities.rows()}
        return dict(sorted(links.items(), key=lambda item: -item[1]))

    @cached_property
    def links(self) -> pl.DataFrame:
        """`edges`, then starts with a null `source` and ends with a null `target`."""
        starts = self.start_activities.select("cases", target="activity", count="cases")
        ends = self.end_activities.select("cases", source="activity", count="cases")
        return pl.concat([self.edges, starts, ends], how="diagonal")

    @property
    def has_work(self) -> bool:
        return self.activities["mean_work"].is_not_null().any()

    @property
    def start_activities(self) -> pl.DataFrame:
        """`activity`, `cases` and `share` of the steps that open a case."""
        return self._boundary("starts")

    @property
    def end_activities(self) -> pl.DataFrame:
        """`activity`, `cases` and `share` of the steps that close a case."""
        return self._boundary("ends")

    def _boundary(self, column: str) -> pl.DataFrame:
        return (
            self.activities.filter(pl.col(column) > 0)
            .select("activity", cases=column, share=pl.col(column) / self.n_cases)
            .sort("cases", "activity", descending=[True, False])
        )


def link_of(row: dict[str, Any]) -> Link:
    """What a row of `ProcessGraph.links` stands for."""
    source, target = row["source"], row["target"]
    return Marker.START if source is None else source, Marker.END if target is None else target


def link_name(node: Node) -> str | None:
    """The node as `ProcessGraph.links` writes it."""
    return node if isinstance(node, str) else None


def link_place(links: pl.DataFrame, link: Link) -> int | None:
    """The number of the link's row in a table like `ProcessGraph.links`."""
    source, target = (pl.lit(link_name(node), pl.String) for node in link)
    is_link = pl.col("source").eq_missing(source) & pl.col("target").eq_missing(target)
    place: int | None = links.select(is_link.arg_true().first()).item()
    return place


def with_units(table: pl.DataFrame) -> pl.DataFrame:
    """One of a graph's tables, for a file that must say that its times are in seconds."""
    return table.select(pl.all().name.replace(r"_(wait|work)$", "_${1}_seconds"))


def edge_counts(edges: pl.DataFrame) -> dict[Link, int]:
    rows = edges.select("source", "target", "count").iter_rows() if edges.height else ()
    return {(source, target): count for source, target, count in rows}
