"""How the scores of a ranking are spread."""

import numpy as np
import plotly.graph_objects as go

from ..arrays import Floats
from .style import BLUE, ORANGE, styled

_BARS = 60


def score_distribution(scores: Floats, shown: Floats) -> go.Figure:
    """All scores as a histogram, in orange where the list shows some of them.

    The count axis is logarithmic: the cases that matter are the few in the tail.
    """
    counts, edges = np.histogram(scores, bins=_BARS)
    bars = go.Bar(
        x=(edges[:-1] + edges[1:]) / 2,
        y=counts,
        marker_color=np.where(np.histogram(shown, bins=edges)[0] > 0, ORANGE, BLUE),
        customdata=np.column_stack([edges[:-1], edges[1:]]),
        hovertemplate="Score %{customdata[0]:.3f} to %{customdata[1]:.3f}<br>"
        "Cases: %{y:,}<extra></extra>",
    )
    figure = styled(go.Figure(bars), height=170, x="Score", y="Cases (log scale)")
    top = np.log10(counts.max()) + 0.2
    return figure.update_yaxes(type="log", range=[-0.4, top], dtick=1, tickformat=",d")
