"""A figure for each pair of methods."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from ..arrays import Floats, Ints
from .style import BLUES, INK, SKY, styled


def pair_grid(
    values: Floats | Ints, titles: Sequence[str], *, full: float, digits: int = 0
) -> go.Figure:
    """Each pair once. `full` is the value that means complete agreement."""
    pairs = np.where(np.tri(len(titles), k=-1), values, np.nan)[1:, :-1]
    cells = go.Heatmap(
        z=pairs,
        x=[title.replace(" ", "<br>", 1) for title in titles[:-1]],
        y=titles[1:],
        zmin=0,
        zmax=full,
        colorscale=[BLUES[0], SKY],
        showscale=False,
        text=[
            ["" if np.isnan(value) else f"{value:,.{digits}f}" for value in row] for row in pairs
        ],
        texttemplate="%{text}",
        textfont={"size": 14, "color": INK},
        xgap=2,
        ygap=2,
        hoverinfo="skip",
    )
    figure = styled(go.Figure(cells), height=36 * len(pairs) + 56)
    figure.update_xaxes(showgrid=False, fixedrange=True, tickangle=0)
    return figure.update_yaxes(showgrid=False, fixedrange=True, autorange="reversed")
