"""The dotted chart."""

from typing import Literal

import plotly.graph_objects as go
import polars as pl

from ..mining.dots import Dots
from .style import BLUE, GREEN, GREY, ORANGE, PURPLE, SKY, VERMILION, chart_text, styled

Axis = Literal["date", "elapsed", "hour"]
COLOURS = (BLUE, ORANGE, GREEN, VERMILION, SKY, PURPLE)

_UNITS = (("Days", 86_400), ("Hours", 3600), ("Minutes", 60), ("Seconds", 1))


def dotted_chart(dots: Dots, coloured: list[str], *, axis: Axis = "date") -> go.Figure:
    """A point's `y` is its row in `dots.cases`. Activities that are not `coloured` are grey."""
    x, title = _position(dots, axis)
    texts = {
        name: pl.col(name).replace(
            {text: chart_text(text, 80) for text in dots.table[name].unique()}
        )
        for name in ("case_id", "activity")
    }
    clock = pl.col("time").dt.strftime("%a %-d %b %Y, %H:%M")
    table = dots.table.with_columns(
        x=x, note=pl.format("Case {}<br>{}<br>{}", *texts.values(), clock)
    )
    layers = [("Other steps", GREY, table.filter(~pl.col("activity").is_in(coloured)))]
    layers += [
        (chart_text(name, 36), colour, table.filter(activity=name))
        for name, colour in zip(coloured, COLOURS, strict=False)
    ]
    traces = [
        go.Scattergl(
            x=layer["x"].to_numpy(),
            y=layer["row"].to_numpy(),
            mode="markers",
            marker={"color": colour, "size": 4 if len(dots.cases) > 100 else 8, "opacity": 0.8},
            name=name,
            hovertext=layer["note"].to_numpy(),
            hoverinfo="text",
        )
        for name, colour, layer in layers
        if layer.height
    ]
    return styled(go.Figure(traces), height=540, x=title, y="One case a row").update_layout(
        yaxis={"autorange": "reversed", "showticklabels": False, "showgrid": False},
        yaxis_zeroline=False,
        legend={"itemsizing": "constant"},
        showlegend=True,
        dragmode="zoom",
    )


def _position(dots: Dots, axis: Axis) -> tuple[pl.Expr, str]:
    time = pl.col("time")
    if axis == "date":
        return time.dt.cast_time_unit("ms"), ""
    if axis == "hour":
        return time.dt.time().to_physical() / 3.6e12, "Hour of the day, local time"
    longest = dots.table["elapsed"].to_numpy().max(initial=0)
    unit, size = next((unit for unit in _UNITS if longest >= 3 * unit[1]), _UNITS[-1])
    return pl.col("elapsed") / size, f"{unit} since the case's first step"
