"""A simplified graph as boxes and arrows."""

from ..formatting import counted
from ..mining.graph import Link, Marker
from ..mining.simplify import MapView
from .diagram import FAINT, INK, Arrow, Box, Diagram
from .map_labels import Measure, Row, details, figure, heading, legend, share_of_cases

_BLUES = ("#EEF5FB", "#D3E6F5", "#A9CFEB", "#2473A8", "#0B5583")
_ORANGES = ("#FDF4E7", "#FBE2BF", "#F6C583", "#B85207", "#8F3C00")
_DARK_SHADES = _BLUES[3:] + _ORANGES[3:]
_SLOW = "#D55E00"


def draw_map(view: MapView, *, measure: Measure = Measure.COUNT, across: bool = False) -> Diagram:
    """Boxes are keyed by activity or `Marker`, and so arrows by `Link`."""
    arrows = {arrow.key: arrow for arrow in (*_paths(view, measure), *_boundary(view, measure))}
    main = [arrows.pop(link) for link in view.main_links]
    reading = legend(measure, has_work=view.graph.has_work, has_bridges=bool(view.bridges))
    return Diagram(
        boxes=(*_markers(view.graph.n_cases), *_activities(view, measure)),
        arrows=(*map(_bridge, view.bridges), *main, *arrows.values()),
        caption=f"{view.coverage} {reading}",
        across=across,
    )


def _markers(n_cases: int) -> tuple[Box, Box]:
    start, end = (
        Box(
            key=marker,
            name=marker.value,
            tooltip=(marker.value, counted(n_cases, "case")),
            fill=fill,
            ink="#FFFFFF",
            pinned="first" if marker is Marker.START else "last",
            selectable=False,
        )
        for marker, fill in ((Marker.START, "#00795A"), (Marker.END, "#55626F"))
    )
    return start, end


def _activities(view: MapView, measure: Measure) -> list[Box]:
    shades, n_cases, boxes = _ORANGES if measure.is_time else _BLUES, view.graph.n_cases, []
    for row, size in _sized(view.activities.to_dicts(), measure):
        name, shade = row["activity"], shades[min(int(size * len(shades)), len(shades) - 1)]
        boxes.append(
            Box(
                key=name,
                name=name,
                figure=figure(row, measure, n_cases),
                tooltip=(heading(name), *details(row, n_cases)),
                fill=shade,
                ink="#FFFFFF" if shade in _DARK_SHADES else INK,
            )
        )
    return boxes


def _paths(view: MapView, measure: Measure) -> list[Arrow]:
    n_cases, arrows = view.graph.n_cases, []
    for row, size in _sized(view.edges.to_dicts(), measure):
        link = row["source"], row["target"]
        arrows.append(
            Arrow(
                *link,
                label=figure(row, measure, n_cases),
                tooltip=(heading(link), *details(row, n_cases)),
                colour=_SLOW if measure.is_time and size > 0.6 else None,
                width=0.8 + 3 * size**0.5,
                straight=link in view.main_links,
            )
        )
    return arrows


def _boundary(view: MapView, measure: Measure) -> list[Arrow]:
    return [
        Arrow(
            *link,
            label="" if measure.is_time else f"{cases:,}",
            tooltip=(heading(link), share_of_cases(cases, view.graph.n_cases)),
            colour=FAINT,
            line="dashed",
            straight=link in view.main_links,
        )
        for link, cases in view.boundary.items()
    ]


def _bridge(link: Link) -> Arrow:
    tooltip = (heading(link), "Through activities or paths that are not drawn")
    return Arrow(*link, tooltip=tooltip, colour=FAINT, width=1.5, line="dotted", selectable=False)


def _sized(rows: list[Row], measure: Measure) -> list[tuple[Row, float]]:
    """Each row with its figure as a share of the largest."""
    values = [measure.of(row) or 0 for row in rows]
    largest = max(values, default=0) or 1
    return [(row, value / largest) for row, value in zip(rows, values, strict=True)]
