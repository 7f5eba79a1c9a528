"""A simplified graph as boxes and arrows."""

from ..formatting import counted
from ..mining.graph import Link, Marker
from ..mining.simplify import MapView
from .diagram import Arrow, Box, Diagram
from .map_labels import Measure, Row, details, figure, heading, legend, share_of_cases
from .style import BLUES, FAINT, ORANGES, SLATE, VERMILION, WHITE, ink_on


def draw_map(view: MapView, *, measure: Measure = Measure.COUNT, across: bool = False) -> Diagram:
    """Boxes are keyed by activity or `Marker`, and so arrows by `Link`."""
    arrows = {arrow.key: arrow for arrow in (*_paths(view, measure), *_boundary(view, measure))}
    main = [arrows.pop(link) for link in view.main_links]
    reading = legend(measure, has_work=view.graph.has_work, has_bridges=bool(view.bridges))
    return Diagram(
        boxes=(*start_and_end(view.graph.n_cases), *_activities(view, measure)),
        arrows=(*map(_bridge, view.bridges), *main, *arrows.values()),
        caption=f"{view.coverage} {reading}",
        across=across,
    )


def start_and_end(n_cases: int) -> tuple[Box, Box]:
    start, end = (
        Box(
            key=marker,
            name=marker.value,
            tooltip=(marker.value, counted(n_cases, "case")),
            fill=SLATE,
            ink=WHITE,
            pinned="first" if marker is Marker.START else "last",
            selectable=False,
        )
        for marker in (Marker.START, Marker.END)
    )
    return start, end


def _activities(view: MapView, measure: Measure) -> list[Box]:
    shades, n_cases, boxes = ORANGES if measure.is_time else BLUES, view.graph.n_cases, []
    for row, size in _sized(view.activities.to_dicts(), measure):
        name, shade = row["activity"], shades[min(int(size * len(shades)), len(shades) - 1)]
        boxes.append(
            Box(
                key=name,
                name=name,
                figure=figure(row, measure, n_cases),
                tooltip=(heading(name), *details(row, n_cases)),
                fill=shade,
                ink=ink_on(shade),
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
                colour=VERMILION if measure.is_time and size > 0.6 else None,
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
