"""Segments as figures: the sunburst, the maps, the elbow, and precision against recall."""

from collections.abc import Callable, Mapping
from textwrap import wrap

import numpy as np
import plotly.graph_objects as go
import polars as pl

from ..arrays import Floats
from ..features.feature import Feature
from ..formatting import counted, duration, number, percent
from ..scoring.classifiers.evaluation import Evaluation
from ..scoring.segments.segmentation import Segmentation
from .style import BLUE, BLUES, GREY, ORANGE, VERMILION, chart_text, styled

PARTS = {
    "training": ("Training cases", GREY, "dot"),
    "test": ("Test cases", BLUE, "dash"),
    "later_period": ("Latest period", ORANGE, "solid"),
}
_PALE = BLUES[1]
_SHOWN_AS: dict[str, Callable[[float], str]] = {"flag": percent, "seconds": duration}


def precision_against_recall(tests: Mapping[str, Evaluation]) -> go.Figure:
    figure = go.Figure()
    for part, test in tests.items():
        curve, (name, colour, dash) = test.curve(), PARTS[part]
        figure.add_scatter(
            x=np.append(0, curve["recall"]),
            y=np.append(curve["precision"][0], curve["precision"]),
            customdata=np.append(0, curve["flagged"]),
            name=name,
            mode="lines",
            line={"color": colour, "dash": dash, "shape": "vh"},
            hovertemplate="The first segments hold %{customdata:,} cases and %{x:.0%} of the "
            "findings;<br>%{y:.0%} of those cases are findings<extra></extra>",
        )
    styled(
        figure, height=380, x="Findings caught (recall)", y="Cases that are findings (precision)"
    )
    shares = {"range": [0, 1.02], "tickformat": ".0%"}
    return figure.update_layout(showlegend=True).update_xaxes(shares).update_yaxes(shares)


def by_count(fits: pl.DataFrame, column: str, title: str) -> go.Figure:
    figure = go.Figure().add_scatter(
        x=fits["segments"].to_numpy(),
        y=fits[column].to_numpy(),
        mode="lines+markers",
        hovertemplate="%{x} segments: %{y:.3f}<extra></extra>",
    )
    return styled(figure, height=320, x="Segments", y=title).update_xaxes(dtick=1)


def sunburst(found: Segmentation) -> go.Figure:
    """Sized by cases, and with labels coloured by the training cases' rate of findings."""
    tree = found.tree
    hints = [
        f"{counted(n, 'case')}<br>{_lines(text)}" for n, text in tree["cases", "description"].rows()
    ]
    marker, shares = {}, None
    if found.model.rates:
        counts = tree["training_findings", "training_cases"].rows()
        hints = [f"{_findings(*n)}<br>{hint}" for n, hint in zip(counts, hints, strict=True)]
        rates = [findings / max(cases, 1) for findings, cases in counts]
        shares = list(map(percent, rates))
        marker = {
            "colors": rates,
            "colorscale": [_PALE, VERMILION],
            "cmin": 0,
            "colorbar": {"title": "Findings", "tickformat": ".0%", "thickness": 12},
        }
    rings = go.Sunburst(
        ids=tree["segment"].to_list(),
        labels=tree["segment"].to_list(),
        parents=tree["parent"].to_list(),
        values=tree["cases"].to_list(),
        text=shares,
        branchvalues="total",
        insidetextorientation="horizontal",
        hovertext=hints,
        hovertemplate="<b>Segment %{label}</b><br>%{hovertext}<extra></extra>",
        marker=marker,
    )
    return styled(go.Figure(rings), height=460)


def findings_map(found: Segmentation) -> go.Figure:
    """A self-organising map's nodes by their rate of findings; without labels, by their cases."""
    if not (rates := found.model.rates):
        return _node_map(found, found.sizes + 0.0, lambda size: counted(size, "case"), BLUE)
    figure = _node_map(found, rates.estimate, lambda rate: f"Estimate: {percent(rate)}", VERMILION)
    return figure.update_traces(marker={"cmin": 0, "colorbar": {"tickformat": ".0%"}})


def feature_map(found: Segmentation, feature: Feature) -> go.Figure:
    means = found.means(feature)
    show = _SHOWN_AS.get(feature.unit, number)
    figure = _node_map(found, means, lambda mean: f"Mean: {show(mean)}", BLUE)
    if np.isnan(means).all():
        return figure
    low, high = np.nanquantile(means, [0, 0.98])  # one extreme node would bleach the rest
    ticks = np.linspace(low, high if high > low else np.nanmax(means), 3).tolist()
    bar = {"tickvals": ticks, "ticktext": list(map(show, ticks))}
    return figure.update_traces(marker={"cmin": low, "cmax": ticks[-1], "colorbar": bar})


def _node_map(
    found: Segmentation, values: Floats, show: Callable[[float], str], colour: str
) -> go.Figure:
    """Squares rather than a heat map, whose cells cannot be selected. Empty nodes stay blank."""
    names, side = found.model.names, round(len(values) ** 0.5)
    nodes = np.flatnonzero((found.sizes > 0) & ~np.isnan(values))
    figure = go.Figure().add_scatter(
        x=(nodes % side + 1).tolist(),
        y=(nodes // side + 1).tolist(),
        customdata=[names[node] for node in nodes],
        hovertext=[
            f"{names[node]}, {counted(found.sizes[node], 'case')}<br>{show(values[node])}"
            for node in nodes
        ],
        hoverinfo="text",
        mode="markers",
        unselected={"marker": {"opacity": 1}},
        marker={
            "symbol": "square",
            "size": 340 / side,
            "color": values[nodes],
            "colorscale": [_PALE, colour],
            "colorbar": {"thickness": 12},
        },
    )
    axis = {"showgrid": False, "zeroline": False, "fixedrange": True, "constrain": "domain"}
    styled(figure, height=430, x="Column", y="Row").update_xaxes(axis, range=[0.4, side + 0.6])
    return figure.update_yaxes(axis, range=[side + 0.6, 0.4], scaleanchor="x")


def _findings(findings: int, cases: int) -> str:
    return f"{counted(findings, 'finding')} in {counted(cases, 'training case')}"


def _lines(text: str) -> str:
    return "<br>".join(chart_text(line, 80) for line in wrap(text, 70))
