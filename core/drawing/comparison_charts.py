"""Two groups side by side: bars of shares, and box plots of times."""

import numpy as np
import plotly.graph_objects as go
import polars as pl

from ..comparison.groups import Groups
from ..comparison.times import QUANTILES
from ..formatting import counted, duration, percent
from .difference_map import GROUP_COLOURS
from .style import WHITE, chart_text, styled

_HATCHES, _SYMBOLS = ("", "/"), ("square", "circle")  # so that colour is not the only sign
_TICKS = (0, 1, 10, 60, 600, 3600, 6 * 3600, *(days * 86_400 for days in (1, 7, 30, 365, 3650)))


def paired_bars(table: pl.DataFrame, groups: Groups, *, most: int = 8) -> go.Figure:
    """`starts` or `ends` of `Routes`. The activities past `most` share a pair of bars."""
    table = table.sort(pl.max_horizontal("^.*_share$"), descending=True, maintain_order=True)
    table = table.select("activity", "first_cases", "second_cases")
    if table.height > most:
        rest = table.slice(most - 1)
        others = pl.lit(counted(rest.height, "other activity", "other activities"))
        rest = rest.select(others.alias("activity"), pl.exclude("activity").sum())
        table = pl.concat([table.head(most - 1), rest])
    figure = go.Figure()
    for side, (group, column) in enumerate(zip(groups, table.columns[1:], strict=True)):
        figure.add_bar(
            x=(table[column] / group.size).to_list(),
            y=list(range(table.height)),
            text=[f"{percent(cases / group.size)} · {cases:,}" for cases in table[column]],
            hovertext=[chart_text(name, 100) for name in table["activity"]],
            name=chart_text(group.name),
            marker_color=GROUP_COLOURS[side],
            marker_pattern={"shape": _HATCHES[side], "fillmode": "overlay", "fgcolor": WHITE},
            orientation="h",
            textposition="outside",
            cliponaxis=False,
            hoverinfo="text",
        )
    _in_rows(figure, table["activity"].to_list(), row_height=48, letters=32)
    return figure.update_layout(xaxis={"visible": False, "range": [0, 1.35]}, bargap=0.25)


def box_plots(boxes: pl.DataFrame, groups: Groups) -> go.Figure:
    """`case_times` or `step_waits`, on a logarithmic axis that starts at zero."""
    names = boxes["name"].unique(maintain_order=True).to_list()
    figure = go.Figure()
    for side, (group, colour) in enumerate(zip(groups, GROUP_COLOURS, strict=True)):
        own = boxes.filter(group=side)
        at = {name: np.log1p(own[name].to_numpy()).tolist() for name in QUANTILES}
        rows = [names.index(name) + 0.4 * side - 0.2 for name in own["name"]]
        figure.add_box(
            y=rows,
            lowerfence=at["p5"],
            q1=at["q1"],
            median=at["median"],
            q3=at["q3"],
            upperfence=at["p95"],
            orientation="h",
            width=0.32,
            name=chart_text(group.name),
            marker_color=colour,
            hoverinfo="skip",  # it would give the logarithms
        )
        figure.add_scatter(
            x=at["median"],
            y=rows,
            mode="markers",
            marker={"color": colour, "symbol": _SYMBOLS[side], "size": 8},
            hovertext=[
                f"Median {duration(box['median'])}, of {box['count']:,} measured<br>"
                f"Middle half: {duration(box['q1'])} to {duration(box['q3'])}<br>"
                f"All: {duration(box['min'])} to {duration(box['max'])}"
                for box in own.to_dicts()
            ],
            hoverinfo="text",
            showlegend=False,
        )
        for row, median in zip(rows, own["median"], strict=True):
            words = f"median {duration(median, short=True)}"
            beside = {"xref": "paper", "x": 1, "xanchor": "left", "showarrow": False}
            figure.add_annotation(text=words, y=row, **beside)
    _in_rows(figure, names, row_height=56, letters=44)
    labels = [duration(tick, short=True) for tick in _TICKS]
    axis = {"tickvals": np.log1p(_TICKS).tolist(), "ticktext": labels, "showgrid": True}
    return figure.update_layout(xaxis=axis, margin={"r": 110}, hovermode="y")


def _in_rows(figure: go.Figure, names: list[str], *, row_height: int, letters: int) -> None:
    styled(figure, height=row_height * len(names) + 80).update_layout(
        xaxis={"fixedrange": True},
        yaxis={
            "tickvals": list(range(len(names))),
            "ticktext": [chart_text(name, letters) for name in names],
            "range": [len(names) - 0.5, -0.5],
            "fixedrange": True,
            "showgrid": False,
            "zeroline": False,
        },
        legend={"y": 1},
    )
