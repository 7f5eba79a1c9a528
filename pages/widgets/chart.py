"""Plotly figures, shown the same way everywhere."""

from typing import Any

import plotly.graph_objects as go
import streamlit as st


def chart(figure: go.Figure, key: str) -> None:
    st.plotly_chart(figure, key=key, config={"displayModeBar": False})


def selected_points(figure: go.Figure, key: str) -> list[dict[str, Any]]:
    """Shows a figure that can be clicked, and returns the points that are selected."""
    event = st.plotly_chart(
        figure,
        key=key,
        on_select="rerun",
        selection_mode="points",
        config={"displayModeBar": False},
    )
    return event.selection.points
