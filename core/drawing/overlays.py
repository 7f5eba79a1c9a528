"""Some paths in colour over a faint process map: the rare ones, or one case's route."""

from collections.abc import Iterable
from dataclasses import replace

from ..formatting import counted, percent
from ..mining.graph import Marker, ProcessGraph, link_of
from ..mining.rare_paths import RARE_SHARE, RareView, rare_limit
from ..mining.simplify import MOST_ACTIVITIES, MapView, simplify
from .diagram import Arrow, Box, Diagram
from .map_labels import Measure, Row, details, figure, heading, legend
from .process_map import draw_map
from .style import BLUE, BLUES, ORANGES, VERMILION

_RARE, _RARE_FILL = VERMILION, ORANGES[1]
_COMMON, _COMMON_FILL = BLUE, BLUES[1]
_MOST_ROUTE_ARROWS = 200  # no slider can thin a route out, so it must always lay out in time
_BACKDROP_PATHS = 25  # more would push the route out of line


def draw_rare_paths(
    view: RareView, *, measure: Measure = Measure.CASES, across: bool = False
) -> Diagram:
    graph = view.backdrop.graph
    arrows = [
        _arrow(row, graph, figure(row, measure, graph.n_cases), is_rare=True)
        for row in view.drawn.to_dicts()
    ]
    ends = {node for arrow in arrows for node in arrow.key}
    boxes = [
        _box(row, graph, figure(row, measure, graph.n_cases), is_rare=row["cases"] <= view.limit)
        for row in view.backdrop.activities.to_dicts()
        if row["activity"] in ends
    ]
    reading = legend(measure, has_work=graph.has_work, has_bridges=bool(view.backdrop.bridges))
    caption = f"{view.coverage} The main flow is faint. {reading}"
    return replace(_over(view.backdrop, boxes, arrows, measure), caption=caption, across=across)


def draw_route(graph: ProcessGraph, case: ProcessGraph) -> Diagram:
    """`case` is the graph of one of `graph`'s cases. Figures are shares of `graph`'s cases."""
    limit, own = rare_limit(graph.n_cases, RARE_SHARE), case.link_counts()
    times = dict(case.activities.select("activity", "count").rows())
    taken = graph.links.join(case.links, on=["source", "target"], how="semi", nulls_equal=True)
    rows = _drawable(taken.sort("cases", "source", "target").to_dicts())
    ends = {node for row in rows for node in link_of(row)}

    def label(row: Row, repeats: int) -> str:
        share = percent(row["cases"] / graph.n_cases)
        return f"{repeats:,}× · {share}" if repeats > 1 else share

    def here(repeats: int) -> str:
        return f"In this case: {counted(repeats, 'time')}"

    arrows = [
        _arrow(row, graph, label(row, n), here(n), is_rare=row["cases"] <= limit)
        for row in reversed(rows)
        for n in [own[link_of(row)]]
    ]
    boxes = [
        _box(row, graph, label(row, n), here(n), is_rare=row["cases"] <= limit)
        for row in graph.activities.to_dicts()
        if row["activity"] in ends
        for n in [times[row["activity"]]]
    ]
    caption = (
        "This case's route is in colour, over the log's map. Figures give the share of cases that "
        f"have a step or take a path, and 2× a repeat here. Thick orange is rare: at "
        f"most {counted(max(limit, 1), 'case')} of {graph.n_cases:,}."
    )
    is_cut = len(rows) < len(own)
    if is_cut:
        caption += (
            f" The route is too large for one map: only the rarest {len(rows):,} of its "
            f"{len(own):,} arrows are drawn. The table has every path."
        )
    backdrop = simplify(graph, activities=1 if is_cut else None, paths=_BACKDROP_PATHS)
    drawn = _over(backdrop, boxes, arrows, Measure.CASES)
    # Counts in the faint boxes would stand oddly among the route's shares.
    bare = tuple(replace(box, figure="") if box.faint else box for box in drawn.boxes)
    return replace(drawn, boxes=bare, caption=caption)


def _drawable(rows: list[Row]) -> list[Row]:
    """As many of the links as one map can hold."""
    kept: list[Row] = []
    nodes: set[object] = {*Marker}
    for row in rows:
        if len(kept) < _MOST_ROUTE_ARROWS and len(nodes.union(link_of(row))) <= MOST_ACTIVITIES + 2:
            nodes.update(link_of(row))
            kept.append(row)
    return kept


def _over(
    backdrop: MapView, boxes: Iterable[Box], arrows: Iterable[Arrow], measure: Measure
) -> Diagram:
    """The main flow's arrows keep their place in the order, and so the map keeps its shape."""
    base = draw_map(backdrop, measure=measure)
    all_boxes = {box.key: replace(box, faint=not box.pinned) for box in base.boxes}
    all_boxes |= {box.key: box for box in boxes}
    all_arrows = {a.key: replace(a, faint=True, label="", colour=None) for a in base.arrows}
    all_arrows |= {a.key: replace(a, straight=a.key in backdrop.main_links) for a in arrows}
    return Diagram(tuple(all_boxes.values()), tuple(all_arrows.values()))


def _box(row: Row, graph: ProcessGraph, label: str, *notes: str, is_rare: bool) -> Box:
    return Box(
        key=row["activity"],
        name=row["activity"],
        figure=label,
        tooltip=(heading(row["activity"]), *details(row, graph.n_cases), *notes),
        fill=_RARE_FILL if is_rare else _COMMON_FILL,
        border=_RARE if is_rare else _COMMON,
    )


def _arrow(row: Row, graph: ProcessGraph, label: str, *notes: str, is_rare: bool) -> Arrow:
    link = link_of(row)
    return Arrow(
        *link,
        label=label,
        tooltip=(heading(link), *details(row, graph.n_cases), *notes),
        colour=_RARE if is_rare else _COMMON,
        width=3 if is_rare else 1.5,
        line="dashed" if any(isinstance(node, Marker) for node in link) else "solid",
    )
