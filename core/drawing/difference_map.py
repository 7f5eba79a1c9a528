"""One map of two groups, coloured by which of them takes each path more."""

import polars as pl

from ..comparison.comparison import Comparison
from ..comparison.groups import Groups
from ..formatting import counted, percent, shortened
from ..mining.graph import Link, Marker, Node, ProcessGraph
from ..mining.simplify import simplify
from .diagram import Arrow, Box, Diagram
from .map_labels import Row, heading
from .process_map import start_and_end
from .style import BLUE, BLUES, LINE, ORANGES, PALE, VERMILION

GROUP_COLOURS = (VERMILION, BLUE)
USUAL_STEPS = 24

_FILLS = (ORANGES[1:3], BLUES[1:3])  # by group: a clear gap, and a wide one
_CLEAR, _WIDE = 0.02, 0.2  # strengths
_PATHS_A_STEP, _FEW_PATHS = 1.75, 45


def difference_map(comparison: Comparison, *, steps: int = USUAL_STEPS) -> Diagram:
    """Shows what is common in either group, and favours what differs."""
    routes, groups = comparison.routes, comparison.groups
    room = max(round(steps * _PATHS_A_STEP), _FEW_PATHS)
    view = simplify(_weighted(comparison), activities=steps, paths=room)
    paths = routes.paths.join(view.edges, on=["source", "target"], how="semi")
    rows: dict[Node | Link, Row] = {row["activity"]: row for row in routes.steps.to_dicts()}
    rows |= {(row["source"], row["target"]): row for row in paths.to_dicts()}
    rows |= {(Marker.START, row["activity"]): row for row in routes.starts.to_dicts()}
    rows |= {(row["activity"], Marker.END): row for row in routes.ends.to_dicts()}

    boxes = [*start_and_end(int((groups[0].members | groups[1].members).sum()))]
    boxes += [_box(name, rows[name], groups) for name in view.activities["activity"]]
    links = [*view.main_links, *view.edges.select("source", "target").rows(), *view.boundary]
    hidden_way = ("Through steps or paths that are not drawn",)
    arrows = [
        *(Arrow(*way, tooltip=hidden_way, line="dotted", selectable=False) for way in view.bridges),
        *(
            _arrow(link, rows[link], groups, straight=link in view.main_links)
            for link in dict.fromkeys(links)
        ),
    ]
    caption = (
        f"Showing {view.activities.height:,} of {counted(routes.steps.height, 'step')} and "
        f"{view.edges.height:,} of {counted(routes.paths.height, 'path')}. Figures are shares of "
        f"cases: {groups[0].name} (orange where higher), then {groups[1].name} (blue where "
        "higher). Grey is no clear difference."
    )
    if view.bridges:
        caption += " Dotted arrows pass through what is hidden."
    return Diagram(tuple(boxes), tuple(arrows), caption)


def _weighted(comparison: Comparison) -> ProcessGraph:
    """Both groups as one graph whose counts are weights, so a small group is not drowned out."""
    routes = comparison.routes
    weight = (pl.max_horizontal("^.*_share$") + 4 * pl.col("strength")) * 1e6
    weight = weight.ceil().cast(pl.Int64)
    edges = routes.paths.select("source", "target", count=weight)
    # A step that all cases have still earns its place by a path that only one group takes.
    own = routes.steps.select("activity", count=weight)
    by_path = (edges.select(activity=end, count="count") for end in ("source", "target"))
    activities = pl.concat([own, *by_path]).group_by("activity").max().with_columns(cases="count")
    for name, table in (("starts", routes.starts), ("ends", routes.ends)):
        ends = table.select("activity", weight.alias(name))
        activities = activities.join(ends, on="activity", how="left").fill_null(0)
    return ProcessGraph(
        n_cases=10**6,
        activities=activities.sort(-pl.col("count"), "activity"),
        edges=edges.sort(-pl.col("count"), "source", "target"),
    )


def _leader(row: Row) -> int | None:
    return None if row["strength"] < _CLEAR else int(row["gap"] < 0)


def _box(name: str, row: Row, groups: Groups) -> Box:
    side = _leader(row)
    return Box(
        name,
        name,
        figure=_shares(row),
        tooltip=_tooltip(name, row, groups),
        fill=PALE if side is None else _FILLS[side][row["strength"] >= _WIDE],
        border=LINE if side is None else GROUP_COLOURS[side],
    )


def _arrow(link: Link, row: Row, groups: Groups, *, straight: bool) -> Arrow:
    side = _leader(row)
    return Arrow(
        *link,
        label="" if side is None else _shares(row),
        tooltip=_tooltip(link, row, groups),
        colour=None if side is None else GROUP_COLOURS[side],
        width=1 + 4 * row["strength"] ** 0.5,
        line="solid" if "source" in row else "dashed",
        straight=straight,
    )


def _shares(row: Row) -> str:
    return f"{percent(row['first_share'])} vs {percent(row['second_share'])}"


def _tooltip(part: Node | Link, row: Row, groups: Groups) -> tuple[str, ...]:
    lines = (
        f"{shortened(group.name)}: {row[f'{side}_cases']:,} of {counted(group.size, 'case')} "
        f"({percent(row[f'{side}_share'])})"
        for side, group in zip(("first", "second"), groups, strict=True)
    )
    return (heading(part), *lines)
