"""The activities that cases start or end with, as bars."""

import plotly.graph_objects as go
import polars as pl

from ..formatting import counted, percent
from .style import BLUE, GREY, chart_text, styled


def boundary_chart(table: pl.DataFrame, *, most: int = 6) -> go.Figure:
    """`table` has `activity`, `cases` and `share`, largest first. The tail shares one bar."""
    bars = table.rows()
    colours = [BLUE] * len(bars)
    if len(bars) > most:
        rest = table.slice(most - 1)
        others = counted(rest.height, "other activity", "other activities")
        bars[most - 1 :] = [(others, sum(rest["cases"]), sum(rest["share"]))]
        colours[most - 1 :] = [GREY]
    figure = go.Figure(
        go.Bar(
            x=[share for _, _, share in bars],
            y=list(range(len(bars))),
            orientation="h",
            width=0.26,
            marker_color=colours,
            hovertext=[chart_text(name, 80) for name, _, _ in bars],
            hoverinfo="text",
        )
    )
    # Names go above their bars: beside them they would leave no room in a narrow column.
    above = {"xref": "paper", "yanchor": "bottom", "yshift": 4, "showarrow": False}
    labels = [
        {"text": text, "x": x, "xanchor": side, "y": place, "font": {"size": 13}, **above}
        for place, (name, cases, share) in enumerate(bars)
        for text, x, side in (
            (chart_text(name, 24), 0, "left"),
            (f"{cases:,} · {percent(share)}", 1, "right"),
        )
    ]
    return styled(figure, height=36 * len(bars) + 10).update_layout(
        annotations=labels,
        margin={"l": 0, "r": 0, "t": 0, "b": 0},
        xaxis={"visible": False, "range": [0, 1], "fixedrange": True},
        yaxis={"visible": False, "range": [len(bars) - 0.7, -0.8], "fixedrange": True},
    )
