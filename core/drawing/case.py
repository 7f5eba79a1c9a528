"""One case's timeline, and its place in the histogram of a feature."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from ..features.histogram import Histogram
from ..formatting import duration, number
from ..mining.timeline import Timeline
from .style import BLUE, GREY, INK, ORANGE, SKY, chart_text, styled
from .time_axes import with_dates_across

_TICKS = 6
_ROW_HEIGHT = 24


def timeline_figure(timeline: Timeline) -> go.Figure:
    """A row for each activity, in order of first appearance, and a dot for each step."""
    marks = timeline.marks.to_dicts()
    # Rows are numbered: two long names may be alike once shortened.
    rows = {name: row for row, name in enumerate(dict.fromkeys(m["activity"] for m in marks))}
    lasting = [mark for mark in marks if mark["since"] is not None]
    figure = go.Figure()
    figure.add_scatter(
        x=[end for mark in lasting for end in (mark["since"], mark["at"], None)],
        y=[row for mark in lasting for row in (*[rows[mark["activity"]]] * 2, None)],
        mode="lines",
        line={"color": SKY, "width": 9},
        hoverinfo="skip",
    )
    figure.add_scatter(
        x=[mark["at"] for mark in marks],
        y=[rows[mark["activity"]] for mark in marks],
        mode="markers" if timeline.covered else "lines+markers",
        line={"color": GREY, "width": 1, "shape": "hv"},
        marker={
            "color": BLUE,
            "size": 5 if timeline.covered else 10,
            "symbol": ["circle-open" if mark["unfinished"] else "circle" for mark in marks],
        },
        hovertext=[_step_in_words(mark) for mark in marks],
        hoverinfo="text",
    )
    if cited := [mark for mark in marks if mark["reasons"] is not None]:
        figure.add_scatter(
            x=[mark["at"] for mark in cited],
            y=[rows[mark["activity"]] for mark in cited],
            mode="markers+text",
            marker={
                "color": ORANGE,
                "opacity": 1,
                "size": [14 + 4 * len(mark["reasons"]) for mark in cited],
            },
            text=[f"<b>{mark['reasons'].replace(' ', '')}</b>" for mark in cited],
            textfont={"color": INK, "size": 11},
            hovertext=[_step_in_words(mark) for mark in cited],
            hoverinfo="text",
            cliponaxis=False,
        )
    styled(figure, height=80 + _ROW_HEIGHT * max(len(rows), 2), x=_axis_title(timeline))
    if timeline.by_time:
        with_dates_across(figure, timeline.marks["at"])
    elif len(marks) <= 20:
        figure.update_xaxes(dtick=1)
    return figure.update_layout(showlegend=False).update_yaxes(
        tickvals=list(rows.values()),
        ticktext=[chart_text(name) for name in rows],
        range=[len(rows) - 0.5, -0.5],
        zeroline=False,
        fixedrange=True,
    )


def histogram_figure(histogram: Histogram, value: float) -> go.Figure:
    """Bar `i` stands between `i` and `i + 1`, whatever range of values it spans."""
    bars, own = np.arange(len(histogram.counts)), histogram.bar_of(value)
    figure = go.Figure(
        go.Bar(
            x=(bars + 0.5).tolist(),
            y=histogram.counts.tolist(),
            marker_color=[ORANGE if bar == own else GREY for bar in bars],
            marker_line={"color": ORANGE, "width": [2 * (bar == own) for bar in bars.tolist()]},
            hovertext=[chart_text(histogram.label(bar), 80) for bar in bars.tolist()],
            hovertemplate="%{hovertext}<br>Cases: %{y:,}<extra></extra>",
        )
    )
    # A rare value's bar is too low to see, so an arrow points at it.
    side = (own + 0.5) / len(bars)
    figure.add_annotation(
        x=own + 0.5,
        y=int(histogram.counts[own]),
        text="<b>This case</b>",
        xanchor="left" if side < 0.15 else "right" if side > 0.85 else "center",
        yanchor="bottom",
        ax=0,
        ay=-16,
        arrowhead=2,
        arrowwidth=2,
        arrowcolor=ORANGE,
    )
    if histogram.feature.unit != "flag":
        middle = histogram.mean + histogram.whole / 2
        mean = float(np.interp(middle, histogram.edges, np.arange(len(bars) + 1)))
        line = {"color": BLUE, "dash": "dash", "width": 2}
        figure.add_shape(type="line", x0=mean, x1=mean, yref="paper", y0=0, y1=1, line=line)
    ticks = _ticks(histogram)
    return styled(figure, height=170, y="Cases").update_layout(
        hovermode="x",
        xaxis={
            "tickvals": list(ticks),
            "ticktext": list(ticks.values()),
            "tickangle": 0,
            "range": [0, len(bars)],
            "fixedrange": True,
        },
        yaxis={"fixedrange": True, "tickformat": ",~r"},
    )


def _ticks(histogram: Histogram) -> dict[float, str]:
    """A bar of one value is named in its middle, and any other at its left edge."""
    feature, ticks, last = histogram.feature, {}, len(histogram.counts) - 1
    for bar, edge in enumerate(histogram.edges[:-1].tolist()):
        by_unit = {"seconds": duration(edge, short=True), "flag": feature.show(edge)}
        text = by_unit.get(feature.unit, number(edge))
        if histogram.is_one_value(bar):
            ticks[bar + 0.5] = text
        elif bar == last:  # it takes in all that is higher
            ticks[bar + 0.5] = f"{text}+"
        elif bar:
            ticks[bar] = text
    room = _TICKS * 2 if max(map(len, ticks.values())) <= 2 else _TICKS
    return dict(list(ticks.items())[:: -(len(ticks) // (room + 1) + 1)])


def _step_in_words(mark: dict[str, Any]) -> str:
    lines = [f"Step {mark['step']:,}: {mark['activity']}", mark["time"]]
    if mark["performer"] is not None:
        lines.append(f"By {mark['performer']}")
    if mark["wait"] is not None:
        lines.append(f"After a wait of {duration(mark['wait'])}")
    if mark["work"] is not None:
        lines.append(f"Took {duration(mark['work'])}")
    if mark["unfinished"]:
        lines.append("Begun and never completed")
    if mark["reasons"] is not None:
        lines.append(f"See reason {mark['reasons']}")
    return "<br>".join(chart_text(line, 80) for line in lines if line)


def _axis_title(timeline: Timeline) -> str:
    if not timeline.by_time:
        return "Step"
    if timeline.offset is None:
        return "Time"
    hours, minutes = divmod(abs(timeline.offset), 60)
    return f"Time (UTC{'-' if timeline.offset < 0 else '+'}{hours:02}:{minutes:02})"
