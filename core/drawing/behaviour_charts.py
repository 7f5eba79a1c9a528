"""An entity against its past and its peers, and a log against its own earlier periods."""

from collections.abc import Callable, Iterable, Iterator
from datetime import date
from typing import Any

import numpy as np
import plotly.graph_objects as go
import polars as pl

from ..formatting import duration, money, number
from ..scoring.behaviour.log_drift import PeriodMatrix
from ..scoring.behaviour.trends import DURATION
from .style import BLUE, BLUES, GREY, ORANGE, SKY, VERMILION, chart_text, styled, translucent
from .time_axes import duration_ticks, on_duration_scale, with_dates_across

# A browser takes a second over a few thousand points, which would only cover each other.
MOST_POINTS = 500
_MOST_FLAGGED = 3000
_MOST_ON_A_LINE = 250
_BAND = translucent(SKY, 0.2)
_TIME_UNITS = ((" d", 1), (" h", 24), (" min", 1440), (" s", 86_400))
_MARGIN = 1.7  # on the scale of durations, enough to take in a tick


def amount_history_chart(
    history: pl.DataFrame, currency: str, changes: Iterable[date]
) -> go.Figure:
    """`history` is rows of `entity_history` in one currency. Credits stand without a band."""
    expected = _thinned(history.filter(pl.col("limit") > 0), _MOST_ON_A_LINE)
    own = expected.filter("is_own")
    # The peers' band can be far wider than the entity's own, which it would squash.
    band = own if own.height else expected
    name = "Expected band" if own.height else "Its peers' band"
    traces = [
        _line(band, "limit", name, _BAND, fill="tozeroy", fillcolor=_BAND),
        *_points(history, "amount", lambda row: chart_text(money(row["amount"], currency))),
        _line(band, "typical", "Long-term level", BLUE),
        _line(own, "recent", "Short-term level", ORANGE, line_dash="dot"),
    ]
    title = f"Amount in {chart_text(currency)}" if currency else "Amount"
    # A band is at its widest while little is known, and must not set the scale.
    amounts = history["amount"].to_numpy()
    top = max(amounts.max(), *band["limit"].tail(1).clip(None, 3 * amounts.max()), 0)
    span = [1.08 * min(amounts.min(), -0.03 * top), 1.08 * top]
    return _history(traces, history, changes, title).update_yaxes(range=span, exponentformat="none")


def pace_history_chart(history: pl.DataFrame, changes: Iterable[date]) -> go.Figure:
    gaps = {"height": "gap", "typical": "typical_gap", "recent": "recent_gap"}
    scaled = history.with_columns(
        pl.Series(name, on_duration_scale(history[gap].to_numpy())) for name, gap in gaps.items()
    )
    lines = _thinned(scaled, _MOST_ON_A_LINE)
    traces = [
        *_points(scaled, "height", lambda row: f"{duration(row['gap'])} after the previous one"),
        _line(lines, "typical", "Long-term level", BLUE),
        _line(lines, "recent", "Short-term level", ORANGE, line_dash="dot"),
    ]
    figure = _history(traces, history, changes, "Time since its previous case")
    heights = scaled.select(*gaps).to_numpy()
    span = [np.nanmin(heights) - _MARGIN, np.nanmax(heights) + _MARGIN]
    return figure.update_yaxes(duration_ticks(), range=span, zeroline=False)


def peer_chart(table: pl.DataFrame, title: str) -> go.Figure:
    """`table` is from `beside_peers`."""
    table = table.rename({"period": "time"})
    traces = [
        _line(table, "low", "Peers, lower quartile", _BAND, showlegend=False),
        _line(table, "high", "Middle half of its peers", _BAND, fill="tonexty", fillcolor=_BAND),
        _line(table, "median", "Peers' median", GREY, line_dash="dash"),
        _line(table, "own", "Its own", VERMILION),
    ]
    figure = with_dates_across(styled(go.Figure(traces), y=chart_text(title)), table["time"])
    return figure.update_yaxes(rangemode="tozero", exponentformat="none")


def trend_chart(table: pl.DataFrame, measure: str) -> go.Figure:
    """Periods that the log covers only in part are grey and hatched."""
    whole = table["is_whole"].to_list()
    sign, a_day = _time_unit(table[measure]) if measure == DURATION else ("", 1)
    heights = (table[measure] * a_day).to_list()
    bars = go.Bar(
        x=table["period"].to_list(),
        y=heights,
        marker_color=[BLUE if is_whole else GREY for is_whole in whole],
        marker_pattern={"shape": ["" if is_whole else "/" for is_whole in whole], "size": 5},
        hovertext=["" if height is None else number(height) + sign for height in heights],
        hovertemplate="%{hovertext}, from %{x|%-d %b %Y}<extra></extra>",
    )
    figure = styled(go.Figure(bars), height=160).update_yaxes(ticksuffix=sign)
    figure.update_xaxes(nticks=4, tickangle=0)
    return with_dates_across(figure, table["period"])


def period_matrix_chart(matrix: PeriodMatrix) -> go.Figure:
    names = [name.removeprefix("Week of ") for name in matrix.names]
    rows = enumerate(matrix.auc.tolist())
    cells = go.Heatmap(
        z=[[auc if place < row else None for place, auc in enumerate(aucs)] for row, aucs in rows],
        x=names,
        y=names,
        zmin=0.5,
        zmax=1,
        colorscale=[[0, BLUES[0]], [1, VERMILION]],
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


def _time_unit(days: pl.Series) -> tuple[str, int]:
    """The longest unit of which the highest value has two, and how many make a day."""
    highest = days.fill_null(0).to_numpy().max(initial=0)
    return next((unit for unit in _TIME_UNITS if highest * unit[1] >= 2), _TIME_UNITS[-1])


def _line(table: pl.DataFrame, column: str, name: str, colour: str, **look: object) -> go.Scatter:
    return go.Scatter(
        x=_moments(table["time"]),
        y=table[column].round(2).to_numpy(),
        name=name,
        mode="lines",
        line={"color": colour, "width": 2},
        **look,
    )


def _points(
    history: pl.DataFrame, column: str, say: Callable[[dict[str, Any]], str]
) -> Iterator[go.Scatter]:
    ordinary = _thinned(history.filter(~pl.col("flagged")), MOST_POINTS)
    flagged = history.filter("flagged").top_k(_MOST_FLAGGED, by="score")
    for rows, name, marker in (
        (ordinary, "Case", {"color": GREY, "size": 6}),
        (flagged, "Out of line", {"color": VERMILION, "size": 10, "symbol": "diamond"}),
    ):
        notes = [f"Case {chart_text(row['case_id'])}<br>{say(row)}" for row in rows.to_dicts()]
        yield go.Scatter(
            x=_moments(rows["time"]),
            y=rows[column].to_numpy(),
            name=name,
            mode="markers",
            marker=marker,
            text=np.array(notes, dtype=str),
            customdata=rows["case"].to_list(),
            hovertemplate="%{text}<br>%{x|%-d %b %Y, %H:%M}<extra></extra>",
        )


def _history(
    traces: list[go.Scatter], history: pl.DataFrame, changes: Iterable[date], title: str
) -> go.Figure:
    figure = go.Figure(traces)
    figure.update_traces(hoverinfo="skip", selector={"mode": "lines"})  # they would take the clicks
    for change in changes:
        figure.add_vline(change.isoformat(), line={"color": GREY, "dash": "dash", "width": 1.5})
    return with_dates_across(styled(figure, height=320, y=title), history["time"])


def _moments(times: pl.Series) -> np.ndarray:
    """Plotly checks and copies a list item by item, but an array at once."""
    return np.datetime_as_string(times.to_numpy(), "s")


def _thinned(rows: pl.DataFrame, most: int) -> pl.DataFrame:
    return rows.gather_every(max(-(-rows.height // most), 1))
