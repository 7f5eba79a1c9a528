"""Counts of steps as shaded grids: people by activity, and weekday by hour."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go
import polars as pl

from ..arrays import Ints
from ..formatting import counted, percent
from ..mining.week import NO_HOUR, WEEKDAYS
from .style import BLUES, INK, SKY, WHITE, chart_text, styled

_SHADES = (BLUES[0], BLUES[2], SKY, BLUES[4])


def performer_grid(
    table: pl.DataFrame, people: Sequence[str], activities: Sequence[str]
) -> go.Figure:
    """A part of `performer_table`. Activities have the longer names, so they are the rows."""
    counts = np.zeros((len(activities), len(people)), dtype=np.int64)
    notes = {}
    shown = table.filter(pl.col("performer").is_in(people), pl.col("activity").is_in(activities))
    for row in shown.to_dicts():
        cell = activities.index(row["activity"]), people.index(row["performer"])
        counts[cell] = row["steps"]
        notes[cell] = (
            f"{chart_text(row['performer'])}: {chart_text(row['activity'], 80)}<br>"
            f"{counted(row['steps'], 'step')} in {counted(row['cases'], 'case')}<br>"
            f"{percent(row['share_of_performer'])} of this person's steps, "
            f"{percent(row['share_of_activity'])} of this activity's"
        )
    return _grid(counts, notes, activities, people, row_height=26, head=80)


def week_grid(counts: Ints) -> go.Figure:
    """`week_counts`. The column of steps without a time of day is drawn only if there are any."""
    hours = [f"{hour:02}" for hour in range(NO_HOUR)] + ["Date only"]
    spans = [f"{hour:02}:00 to {hour:02}:59" for hour in range(NO_HOUR)] + ["no time of day"]
    notes = {
        (day, hour): f"{WEEKDAYS[day]}, {spans[hour]}<br>{counted(counts[day, hour], 'step')} "
        f"({percent(counts[day, hour] / counts.sum())})"
        for day, hour in np.argwhere(counts).tolist()
    }
    width = NO_HOUR + bool(counts[:, NO_HOUR].any())
    figure = _grid(counts[:, :width], notes, WEEKDAYS, hours[:width], row_height=40, head=40)
    return figure.update_xaxes(tickangle=0)


def _grid(
    counts: Ints,
    notes: dict[tuple[int, int], str],
    rows: Sequence[str],
    columns: Sequence[str],
    *,
    row_height: int,
    head: int,
) -> go.Figure:
    # Square roots keep a few steps visible beside thousands. Empty cells stay blank.
    shades = np.sqrt(counts / max(counts.max(), 1))
    cells = go.Heatmap(
        z=np.where(counts, shades, np.nan),
        zmin=0,
        zmax=1,
        colorscale=_SHADES,
        showscale=False,
        xgap=2,
        ygap=2,
        hoverinfo="skip",
    )
    # A heat map reports no clicks, so a point lies on each cell.
    points = go.Scatter(
        x=[column for _, column in notes],
        y=[row for row, _ in notes],
        mode="markers+text",
        marker={"symbol": "square", "size": row_height - 2, "color": "rgba(0,0,0,0)"},
        text=[f"{counts[cell]:,}" for cell in notes],
        textfont={"size": 11, "color": [WHITE if shades[c] > 0.83 else INK for c in notes]},
        unselected={"textfont": {"color": INK}},
        hovertext=list(notes.values()),
        hoverinfo="text",
    )
    figure = styled(go.Figure([cells, points]), height=row_height * len(rows) + head)
    for update, names, most in (
        (figure.update_xaxes, columns, 20),
        (figure.update_yaxes, rows, 44),
    ):
        labels = [chart_text(name, most) for name in names]
        update(tickvals=list(range(len(names))), ticktext=labels)
        update(showgrid=False, zeroline=False, fixedrange=True)
    return figure.update_layout(
        xaxis={"side": "top", "range": [-0.5, max(len(columns), 6) - 0.5]},
        yaxis={"range": [len(rows) - 0.5, -0.5]},
    )
