"""The dotted chart."""

from typing import Literal

import plotly.graph_objects as go
import polars as pl

from ..mining.dots import Dots
from .style import GREY, SERIES, chart_text, styled
from .time_axes import with_dates_across

Axis = Literal["date", "elapsed", "hour"]
_SYMBOLS = ("square", "diamond", "triangle-up", "cross", "x", "triangle-down")
_CLOCK = "%a %-d %b %Y, %H:%M"
_MOST_WITHOUT_WEBGL = 1000

_UNITS = (("Days", 86_400), ("Hours", 3600), ("Minutes", 60), ("Seconds", 1))


def dotted_chart(dots: Dots, coloured: list[str], *, axis: Axis = "date") -> go.Figure:
    """A point's `y` is its row in `dots.cases`. Activities that are not `coloured` are grey."""
    x, title = _position(dots, axis)
    case, activity = (
        pl.col(name).replace({text: chart_text(text, 80) for text in dots.table[name].unique()})
        for name in ("case_id", "activity")
    )
    # A time that the axis gives is not sent again for each dot.
    notes = [case, activity] + [pl.col("time").dt.strftime(_CLOCK)] * (axis != "date")
    clock = f"<br>%{{x|{_CLOCK}}}" * (axis == "date")
    table = dots.table.with_columns(x=x, note=pl.concat_str(notes, separator="<br>"))
    layers = [("Other steps", GREY, "circle", table.filter(~pl.col("activity").is_in(coloured)))]
    layers += [
        (chart_text(name, 36), colour, symbol, table.filter(activity=name))
        for name, colour, symbol in zip(coloured, SERIES, _SYMBOLS, strict=False)
    ]
    is_dense = table.height > _MOST_WITHOUT_WEBGL
    traces = [
        (go.Scattergl if is_dense else go.Scatter)(
            x=layer["x"].to_numpy(),
            y=layer["row"].to_numpy(),
            mode="markers",
            marker={"color": colour, "opacity": 0.8}
            | ({"size": 4} if is_dense else {"size": 8, "symbol": symbol}),
            name=name,
            hovertext=layer["note"].to_numpy(),
            hovertemplate=f"Case %{{hovertext}}{clock}<extra></extra>",
        )
        for name, colour, symbol, layer in layers
        if layer.height
    ]
    figure = styled(go.Figure(traces), height=540, x=title, y="One case a row").update_layout(
        yaxis={"autorange": "reversed", "showticklabels": False, "showgrid": False},
        yaxis_zeroline=False,
        legend={"itemsizing": "constant"},
        showlegend=True,
        dragmode="zoom",
    )
    return with_dates_across(figure, table["time"]) if axis == "date" else figure


def _position(dots: Dots, axis: Axis) -> tuple[pl.Expr, str]:
    time = pl.col("time")
    if axis == "date":
        return time.dt.cast_time_unit("ms"), ""
    if axis == "hour":
        return time.dt.time().to_physical() / 3.6e12, "Hour of the day, local time"
    longest = dots.table["elapsed"].to_numpy().max(initial=0)
    unit, size = next((unit for unit in _UNITS if longest >= 3 * unit[1]), _UNITS[-1])
    return pl.col("elapsed") / size, f"{unit} since the case's first step"
