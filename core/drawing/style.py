"""One look for every figure. `.streamlit/config.toml` gives the dashboard the same hues."""

from html import escape
from typing import TYPE_CHECKING

from ..formatting import shortened

if TYPE_CHECKING:
    import plotly.graph_objects as go

# Okabe and Ito's hues, which colour-blind readers can tell apart.
BLUE = "#0072B2"
ORANGE = "#E69F00"
GREEN = "#009E73"
VERMILION = "#D55E00"
SKY = "#56B4E9"
PURPLE = "#CC79A7"
GREY = "#9AA5B1"
SERIES = (BLUE, ORANGE, GREEN, VERMILION, SKY, PURPLE)

# Fills, from light to dark. The first three take INK, and the last two WHITE.
BLUES = ("#EEF5FB", "#D3E6F5", "#A9CFEB", "#2473A8", "#0B5583")
ORANGES = ("#FDF4E7", "#FBE2BF", "#F6C583", "#B85207", "#8F3C00")

# Neutrals, from dark to light.
INK, SLATE, LINE, FAINT = "#1B2733", "#55626F", "#66788A", "#93A1AF"
PALE, WHITE = "#F1F3F5", "#FFFFFF"


def ink_on(fill: str) -> str:
    """The colour of text that can be read on one of the fills."""
    return WHITE if fill in (*BLUES[3:], *ORANGES[3:], SLATE) else INK


def translucent(colour: str, opacity: float) -> str:
    """A tint that suits a light and a dark page.

    >>> translucent(SKY, 0.2)
    'rgba(86, 180, 233, 0.2)'
    """
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red}, {green}, {blue}, {opacity})"


def chart_text(text: str, most: int = 48) -> str:
    """A name from the log for a Plotly label, which would otherwise read it as HTML."""
    return escape(shortened(text, most), quote=False).replace("%{", "%&#123;")


def styled(figure: "go.Figure", *, height: int = 260, x: str = "", y: str = "") -> "go.Figure":
    """The figure with the shared margins and colours, and these axis titles."""
    return figure.update_layout(
        height=height,
        margin={"l": 8, "r": 8, "t": 12, "b": 8},
        colorway=SERIES,
        xaxis={"title": x or None, "automargin": True, "separatethousands": True},
        yaxis={"title": y or None, "automargin": True, "separatethousands": True},
        legend={"orientation": "h", "y": 1.02, "yanchor": "bottom", "x": 0},
        bargap=0.08,
    )
