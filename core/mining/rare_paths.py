"""The paths that few cases take, and a main flow to set them against."""

from dataclasses import dataclass, replace
from functools import lru_cache

import polars as pl

from ..errors import InputError
from ..formatting import counted, percent
from .graph import Link, ProcessGraph, link_name, link_place
from .simplify import MOST_ACTIVITIES, MOST_PATHS, MapView, simplify

RARE_SHARE = 0.05

_USUAL_DRAWN = 15
_LEADING_SHORTCUTS = 8
_BACKDROP_ACTIVITIES = 25


@dataclass(frozen=True, eq=False)
class RareView:
    backdrop: MapView
    paths: pl.DataFrame  # all of `rare_paths`
    drawn: pl.DataFrame  # some of its rows
    limit: int  # the most cases that a rare path has

    @property
    def whole(self) -> MapView:
        """The backdrop with the drawn rare paths among its edges."""
        ends = ["source", "target"]
        shown = pl.concat([self.backdrop.edges[ends], self.drawn[ends]])
        edges = self.backdrop.graph.edges.join(shown, on=ends, how="semi", maintain_order="left")
        return replace(self.backdrop, edges=edges)

    @property
    def coverage(self) -> str:
        n_cases = self.backdrop.graph.n_cases
        rule = f"at most {counted(self.limit, 'case')} ({percent(self.limit / n_cases)})"
        if n_cases == 1:
            return "No path is rare in a single case."
        if self.paths.is_empty():
            return f"No path is rare: none is taken by {rule}."
        return (
            f"Showing {self.drawn.height:,} of {counted(self.paths.height, 'rare path')}, "
            f"each taken by {rule}."
        )


def rare_limit(n_cases: int, share: float) -> int:
    """The most cases that a rare path has. One case among several is always rare.

    >>> rare_limit(1040, 0.05), rare_limit(100, 0.29), rare_limit(10, 0.01), rare_limit(1, 0.5)
    (52, 29, 1, 0)
    """
    if not 0 < share < 1:
        raise InputError(f"The rare share is {share}. Give a value between 0 and 1, such as 0.01.")
    return min(max(int(round(share * n_cases, 6)), 1), n_cases - 1)


@lru_cache(maxsize=8)
def rare_paths(graph: ProcessGraph, share: float = RARE_SHARE) -> pl.DataFrame:
    """The rows of `graph.links` that at most this share of cases take, with `skips`.

    The shortcuts with the most cases lead. The rest run from the rarest, and among equals from
    those between the busiest activities, where a rare path is least expected.
    """
    schema = pl.Schema({"source": pl.String(), "target": pl.String(), "skips": pl.List(pl.String)})
    shortcuts = pl.DataFrame(
        [(*map(link_name, cut.link), list(map(link_name, cut.skipped))) for cut in graph.shortcuts],
        schema=schema,
        orient="row",
    ).with_row_index("place")
    steps = graph.activities
    busy = [
        pl.col(end).replace_strict(steps["activity"], steps["cases"], default=graph.n_cases)
        for end in ("source", "target")
    ]
    return (
        graph.links.filter(pl.col("cases") <= rare_limit(graph.n_cases, share))
        .join(shortcuts, on=["source", "target"], how="left", nulls_equal=True)
        .sort(
            pl.col("place").rank("ordinal").fill_null(2**31).clip(0, _LEADING_SHORTCUTS + 1),
            "cases",
            -busy[0] * busy[1],
            "source",
            "target",
        )
        .drop("place")
    )


def rare_view(
    graph: ProcessGraph,
    share: float = RARE_SHARE,
    *,
    paths: int | None = None,
    activities: int | None = None,
    also: Link | None = None,
) -> RareView:
    """The first `paths` rare paths and `also`, over the main flow of this many `activities`."""
    table, limit = rare_paths(graph, share), rare_limit(graph.n_cases, share)
    places: list[int] = []
    names: dict[str, None] = {}
    for place in range(min(_USUAL_DRAWN if paths is None else paths, MOST_PATHS, table.height)):
        if len(with_these := names | _around(table, place)) > MOST_ACTIVITIES:
            break
        names = with_these
        places.append(place)
    if also and (extra := link_place(table, also)) is not None and extra not in places:
        names |= _around(table, extra)
        places.append(extra)
    if activities is None:
        activities = min(int((graph.activities["cases"] > limit).sum()), _BACKDROP_ACTIVITIES)
    backdrop = simplify(graph, activities=activities, paths=0, including=names)
    return RareView(backdrop, table, table[places], limit)


def _around(table: pl.DataFrame, place: int) -> dict[str, None]:
    """The activities that a rare path joins or goes past."""
    row = table.row(place, named=True)
    names = (row["source"], row["target"], *(row["skips"] or ()))
    return dict.fromkeys(name for name in names if name is not None)
