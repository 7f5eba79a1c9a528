"""Charts of a whole log."""

import math

import plotly.graph_objects as go
import polars as pl

from ..formatting import duration
from .style import BLUE, styled


def events_over_time_chart(unit: str, periods: pl.DataFrame) -> go.Figure:
    bars = go.Bar(
        x=periods["period"].to_list(),
        y=periods["events"].to_list(),
        marker_color=BLUE,
        hovertemplate=f"%{{y:,}} events in the {unit} of %{{x}}<extra></extra>",
    )
    return styled(go.Figure(bars), y=f"Events per {unit}")


def duration_chart(bands: pl.DataFrame) -> go.Figure:
    bars = go.Bar(
        x=[_band(*ends) for ends in bands.select("shortest", "longest").iter_rows()],
        y=bands["cases"].to_list(),
        marker_color=BLUE,
        hovertemplate="%{y:,} cases last %{x}<extra></extra>",
    )
    return styled(go.Figure(bars), y="Cases")


def _band(shortest: float, longest: float) -> str:
    low, high = (duration(s, short=True) if math.isfinite(s) else "" for s in (shortest, longest))
    if not (shortest and high):
        return f"over {low}" if shortest else f"under {high}"
    return f"{low.removesuffix(' ' + high.split()[-1])}\N{EN DASH}{high}"
