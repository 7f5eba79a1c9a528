"""How the scores of a ranking are spread, and where the list is cut off."""

import numpy as np
import plotly.graph_objects as go

from ..scoring.shortlist import Shortlist
from .style import BLUE, GREY, ORANGE, styled

_BARS = 60


def score_distribution(chosen: Shortlist) -> go.Figure:
    """All scores as a histogram, with those on the list hatched in orange.

    The count axis is logarithmic: the cases that matter are the few in the tail.
    """
    scores = chosen.ranking.scores
    listed = scores[chosen.cases]
    counts, edges = np.histogram(scores, bins=_BARS)
    on_list = np.histogram(listed, bins=edges)[0]
    figure = go.Figure()
    layers = ("All cases", counts, BLUE, ""), ("On your list", on_list, ORANGE, "/")
    for name, heights, colour, hatching in layers:
        figure.add_bar(
            name=name,
            x=(edges[:-1] + edges[1:]) / 2,
            y=heights,
            marker_color=colour,
            marker_pattern={"shape": hatching, "size": 4, "fillmode": "overlay"},
            customdata=np.column_stack([edges[:-1], edges[1:], counts, on_list]),
            hovertemplate="Score %{customdata[0]:.3f} to %{customdata[1]:.3f}<br>"
            "Cases: %{customdata[2]:,}<br>On your list: %{customdata[3]:,}<extra></extra>",
        )
    # Weighted by amount, no one score divides the list from the rest.
    if 0 < chosen.size < len(chosen.order) and not chosen.by_amount:
        figure.add_vline(
            float(listed.min()),
            line={"color": GREY, "dash": "dash", "width": 2},
            annotation_text=f"Cut-off: {listed.min():.3f}",
        )
    styled(figure, height=170, x="Score", y="Cases (log scale)").update_layout(barmode="overlay")
    top = np.log10(counts.max()) + 0.2
    return figure.update_yaxes(type="log", range=[-0.4, top], dtick=1, tickformat=",d")
