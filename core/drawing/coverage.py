"""How many variants it takes to cover the cases."""

import numpy as np
import plotly.graph_objects as go

from ..arrays import Floats
from .style import BLUE, ORANGE, styled

_POINTS = 300


def coverage_curve(coverage: Floats, n_common: int) -> go.Figure:
    """The variant axis is logarithmic, so that a few common ones show beside a long tail."""
    counts = np.unique(np.geomspace(1, len(coverage), _POINTS).round().astype(int))
    hover = "The top %{x:,} cover %{y:.1%} of cases<extra></extra>"
    mode = "lines+markers" if len(coverage) < 30 else "lines"
    figure = go.Figure(
        go.Scatter(
            x=counts, y=coverage[counts - 1], mode=mode, line_color=BLUE, hovertemplate=hover
        )
    )
    if n_common:
        figure.add_scatter(
            x=[n_common],
            y=[coverage[n_common - 1]],
            mode="markers+text",
            text=[f"{n_common} common"],
            textposition="bottom right",
            marker={"color": ORANGE, "size": 10},
            hovertemplate=hover,
        )
    styled(figure, height=140, x="Variants, the most common first (log scale)", y="Cases covered")
    ticks = "D2" if len(coverage) < 100 else 1  # 1, 2, 5, 10, or only the powers of ten
    figure.update_layout(showlegend=False).update_xaxes(type="log", dtick=ticks, tickformat=",d")
    return figure.update_yaxes(range=[0, 1.08], dtick=0.5, tickformat=".0%")
