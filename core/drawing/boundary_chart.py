"""The activities that cases start or end with, as bars."""

import plotly.graph_objects as go
import polars as pl

from ..formatting import counted, percent
from .style import BLUE, GREY, chart_text


def boundary_chart(table: pl.DataFrame, *, most: int = 6) -> go.Figure:
    """`table` has `activity`, `cases` and `share`, largest first. The tail shares one bar."""
    bars = table.rows()
    colours = [BLUE] * len(bars)
    if len(bars) > most:
        rest = table.slice(most - 1)
        others = counted(rest.height, "other activity", "other activities")
        bars[most - 1 :] = [(others, sum(rest["cases"]), sum(rest["share"]))]
        colours[most - 1 :] = [GREY]
    rows = {"y": list(range(len(bars))), "orientation": "h"}
    shares = [share for _, _, share in bars]
    seen = go.Bar(x=shares, width=0.26, marker_color=colours, hoverinfo="skip", **rows)
    # A rare activity's bar is too short to click, so an unseen one covers each whole row.
    unseen = go.Bar(
        x=[1] * len(bars),
        width=0.95,
        offset=-0.72,
        marker_color="rgba(0,0,0,0)",
        hovertext=[
            f"{chart_text(name, 80)}<br>Click for {'more' if colour == GREY else 'its cases'}"
            for (name, _, _), colour in zip(bars, colours, strict=True)
        ],
        hoverinfo="text",
        **rows,
    )
    # Names go above their bars: beside them they would leave no room in a narrow column.
    above = {"xref": "paper", "yanchor": "bottom", "yshift": 4, "showarrow": False}
    labels = [
        {"text": text, "x": x, "xanchor": side, "y": place, "font": {"size": 13}, **above}
        for place, (name, cases, share) in enumerate(bars)
        for text, x, side in (
            (chart_text(name, 36), 0, "left"),
            (f"{cases:,} · {percent(share)}", 1, "right"),
        )
    ]
    # Given whole: updating a figure costs several times as much, on every move of a slider.
    layout = {
        "height": 36 * len(bars) + 10,
        "annotations": labels,
        "barmode": "overlay",
        "showlegend": False,
        "margin": {"l": 0, "r": 0, "t": 0, "b": 0},
        "xaxis": {"visible": False, "range": [0, 1], "fixedrange": True},
        "yaxis": {"visible": False, "range": [len(bars) - 0.7, -0.8], "fixedrange": True},
    }
    return go.Figure([seen, unseen], layout)
