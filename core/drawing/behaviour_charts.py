"""An entity against its past and its peers, and a log against its own earlier periods."""

from collections.abc import Iterable
from datetime import date

import numpy as np
import plotly.graph_objects as go
import polars as pl

from ..scoring.behaviour.log_drift import PeriodMatrix
from .style import BLUE, GREY, ORANGE, VERMILION, chart_text, styled

MOST_POINTS = 3000
_BAND = "rgba(86, 180, 233, 0.2)"
_HOUR = 3600


def amount_history_chart(
    history: pl.DataFrame, currency: str, changes: Iterable[date]
) -> go.Figure:
    """`history` is rows of `entity_history` in one currency. Credits stand without a band."""
    figure = go.Figure()
    expected = _thinned(history.filter(pl.col("limit") > 0))
    own = expected.filter("is_own")
    # The peers' band can be far wider than the entity's own, which it would squash.
    band = own if own.height else expected
    name = "Expected band" if own.height else "Its peers' band"
    figure.add_trace(_line(band, "limit", name, _BAND, fill="tozeroy", fillcolor=_BAND))
    figure.add_trace(_line(band, "typical", "Long-term level", BLUE))
    figure.add_trace(_line(own, "recent", "Short-term level", ORANGE))
    title = f"Amount in {chart_text(currency)}" if currency else "Amount"
    figure = _with_points(figure, history, "amount", changes, title)
    # A band is at its widest while little is known, and must not set the scale.
    amounts = history["amount"].to_numpy()
    top = max(amounts.max(), *band["limit"].tail(1), 0)
    return figure.update_yaxes(range=[1.08 * min(amounts.min(), -0.03 * top), 1.08 * top])


def pace_history_chart(history: pl.DataFrame, changes: Iterable[date]) -> go.Figure:
    hours = history.with_columns(pl.col("gap", "typical_gap", "recent_gap") / _HOUR)
    lines = _thinned(hours)
    figure = go.Figure(
        [
            _line(lines, "typical_gap", "Long-term level", BLUE),
            _line(lines, "recent_gap", "Short-term level", ORANGE),
        ]
    )
    figure = _with_points(figure, hours, "gap", changes, "Hours since its previous case")
    return figure.update_yaxes(type="log", dtick=1)


def peer_chart(table: pl.DataFrame, title: str) -> go.Figure:
    """`table` is from `beside_peers`."""
    table = table.rename({"period": "time"})
    traces = [
        _line(table, "low", "Peers, lower quartile", _BAND, showlegend=False),
        _line(table, "high", "Middle half of its peers", _BAND, fill="tonexty", fillcolor=_BAND),
        _line(table, "median", "Peers' median", GREY),
        _line(table, "own", "Its own", VERMILION),
    ]
    return styled(go.Figure(traces), y=chart_text(title)).update_yaxes(rangemode="tozero")


def trend_chart(table: pl.DataFrame, measure: str) -> go.Figure:
    """Periods that the log covers only in part are grey."""
    bars = go.Bar(
        x=table["period"].to_list(),
        y=table[measure].to_list(),
        marker_color=[BLUE if is_whole else GREY for is_whole in table["is_whole"]],
        hovertemplate="%{y:,.4~r}, from %{x|%-d %b %Y}<extra></extra>",
    )
    return styled(go.Figure(bars), height=160)


def period_matrix_chart(matrix: PeriodMatrix) -> go.Figure:
    names = [name.removeprefix("Week of ") for name in matrix.names]
    rows = enumerate(matrix.auc.tolist())
    cells = go.Heatmap(
        z=[[auc if place < row else None for place, auc in enumerate(aucs)] for row, aucs in rows],
        x=names,
        y=names,
        zmin=0.5,
        zmax=1,
        colorscale=[[0, "#EEF5FB"], [1, VERMILION]],
        texttemplate="%{z:.2f}",
        hoverongaps=False,
        hovertemplate="%{x} against %{y}: %{z:.2f}<extra></extra>",
        showscale=False,
        xgap=1,
        ygap=1,
    )
    figure = styled(go.Figure(cells), height=140 + 22 * len(names))
    figure.update_xaxes(type="category", showgrid=False, range=[-0.5, len(names) - 1.5])
    return figure.update_yaxes(type="category", showgrid=False, range=[len(names) - 0.5, 0.5])


def _line(table: pl.DataFrame, column: str, name: str, colour: str, **look: object) -> go.Scatter:
    return go.Scatter(
        x=_moments(table["time"]),
        y=table[column].round(2).to_numpy(),
        name=name,
        mode="lines",
        line={"color": colour, "width": 2},
        **look,
    )


def _with_points(
    figure: go.Figure, history: pl.DataFrame, column: str, changes: Iterable[date], title: str
) -> go.Figure:
    flagged = history.filter("flagged").top_k(MOST_POINTS, by="score")
    for rows, name, marker in (
        (_thinned(history.filter(~pl.col("flagged"))), "Case", {"color": GREY, "size": 6}),
        (flagged, "Out of line", {"color": VERMILION, "size": 10, "symbol": "diamond"}),
    ):
        figure.add_scatter(
            x=_moments(rows["time"]),
            y=rows[column].to_numpy(),
            name=name,
            mode="markers",
            marker=marker,
            text=np.array(list(map(chart_text, rows["case_id"])), dtype=str),
            customdata=rows["case"].to_list(),
            hovertemplate="Case %{text}<br>%{y:,.2f} on %{x|%-d %b %Y %H:%M}<extra></extra>",
        )
    for change in changes:
        figure.add_vline(change.isoformat(), line={"color": GREY, "dash": "dash", "width": 1.5})
    return styled(figure, height=320, y=title)


def _moments(times: pl.Series) -> np.ndarray:
    """Plotly checks and copies a list item by item, but an array at once."""
    return np.datetime_as_string(times.to_numpy(), "s")


def _thinned(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.gather_every(max(-(-rows.height // MOST_POINTS), 1))
