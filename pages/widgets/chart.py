"""Plotly figures, shown the same way everywhere."""

import plotly.graph_objects as go
import streamlit as st


def chart(figure: go.Figure, key: str) -> None:
    st.plotly_chart(figure, key=key, config={"displayModeBar": False})
