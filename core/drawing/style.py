"""One look for every figure, in Okabe and Ito's colours for colour-blind readers."""

from html import escape

import plotly.graph_objects as go

from ..formatting import shortened

BLUE = "#0072B2"
ORANGE = "#E69F00"
GREEN = "#009E73"
VERMILION = "#D55E00"
SKY = "#56B4E9"
PURPLE = "#CC79A7"
GREY = "#9AA5B1"


def chart_text(text: str, most: int = 48) -> str:
    """A name from the log for a Plotly label, which would otherwise read it as HTML."""
    return escape(shortened(text, most), quote=False).replace("%{", "%&#123;")


def styled(figure: go.Figure, *, height: int = 260, x: str = "", y: str = "") -> go.Figure:
    """The figure with the shared margins and colours, and these axis titles."""
    return figure.update_layout(
        height=height,
        margin={"l": 8, "r": 8, "t": 12, "b": 8},
        colorway=[BLUE, ORANGE, GREEN, VERMILION, SKY, PURPLE],
        xaxis={"title": x or None, "automargin": True},
        yaxis={"title": y or None, "automargin": True},
        legend={"orientation": "h", "y": 1.02, "yanchor": "bottom", "x": 0},
        bargap=0.08,
    )
