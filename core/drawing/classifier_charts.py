"""How good a classifier is, what it leans on, and what its mistakes cost."""

from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go
import polars as pl

from ..arrays import Ints
from ..features.feature import Feature
from ..formatting import duration, number
from ..scoring.classifiers.evaluation import Evaluation
from ..scoring.cost import CostCurve, LeastCost
from .style import BLUE, GREY, ORANGE, VERMILION, chart_text, styled
from .time_axes import duration_ticks, on_duration_scale

LATER, SHUFFLED = "Latest period", "Shuffled folds"

_LINES = {LATER: {"color": BLUE}, SHUFFLED: {"color": GREY, "dash": "dash"}}
_POINTS = 600
_BOX = ("low", "lower_quartile", "median", "upper_quartile", "high")


def precision_recall(tests: Mapping[str, Evaluation]) -> go.Figure:
    """Each test with a dotted line at what a random pick would hit."""
    figure = go.Figure()
    for name, test in tests.items():
        curve = test.curve()
        curve = curve[_thinned(curve.height)]
        figure.add_scatter(
            x=curve["recall"].to_numpy(),
            y=curve["precision"].to_numpy(),
            customdata=curve["flagged"].to_numpy(),
            name=name,
            mode="lines",
            line=_LINES[name] | {"shape": "vh"},
            hovertemplate="The top %{customdata:,} hold %{x:.0%} of the findings,<br>and "
            "%{y:.0%} of them are findings<extra></extra>",
        )
        figure.add_hline(test.labels.mean(), line=_LINES[name] | {"dash": "dot"})
    styled(figure, height=320, x="Findings caught (recall)", y="Flags that are right (precision)")
    shares = {"range": [0, 1.02], "tickformat": ".0%"}
    return figure.update_layout(showlegend=True).update_xaxes(shares).update_yaxes(shares)


def importance_bars(names: Sequence[str], shares: Sequence[float]) -> go.Figure:
    bars = go.Bar(
        x=list(shares),
        y=list(range(len(names))),  # by place, since shortened names may be alike
        orientation="h",
        marker_color=BLUE,
        texttemplate="%{x:.1%}",
        textposition="outside",
        cliponaxis=False,
        hovertext=[chart_text(name, 200) for name in names],
        hoverinfo="text",
    )
    figure = styled(go.Figure(bars), height=30 + 26 * len(names)).update_layout(bargap=0.25)
    figure.update_xaxes(visible=False, range=[0, 1.25 * max(shares, default=1)])
    labels = [chart_text(name, 64) for name in names]
    return figure.update_yaxes(tickvals=bars.y, ticktext=labels, autorange="reversed")


def boxes_by_class(boxes: pl.DataFrame, feature: Feature) -> go.Figure:
    """Waits run from seconds to months, so they get a logarithmic axis."""
    is_time = feature.unit == "seconds"
    figure = go.Figure()
    for row in boxes.iter_rows(named=True):
        values = np.array([row[name] for name in _BOX])
        low, lower, median, upper, high = on_duration_scale(values) if is_time else values
        name = "Findings" if row["is_finding"] else "Other cases"
        shown = duration(row["median"]) if is_time else number(row["median"])
        figure.add_box(
            y=[f"<b>{name}</b> ({row['cases']:,})<br>median {shown}"],
            lowerfence=[low],
            q1=[lower],
            median=[median],
            q3=[upper],
            upperfence=[high],
            orientation="h",
            marker_color=VERMILION if row["is_finding"] else BLUE,
            hoverinfo="skip",
        )
    styled(figure, height=190).update_layout(showlegend=False).update_yaxes(autorange="reversed")
    if is_time:
        figure.update_xaxes(duration_ticks(), tickangle=-60)
    return figure.update_xaxes(showgrid=True)


def cost_by_threshold(found: LeastCost) -> go.Figure:
    """For each case, so that two sets of cases share an axis."""
    figure = go.Figure()

    def add(name: str, curve: CostCurve, n_cases: int, like: str) -> None:
        shown = np.union1d(_thinned(len(curve.costs)), [curve.costs.argmin()])
        figure.add_scatter(
            x=np.minimum(curve.thresholds[shown], 1),
            y=curve.costs[shown] / n_cases,
            name=name,
            mode="lines",
            line=_LINES[like] | {"shape": "hv"},
            hovertemplate="From %{x:.3f} up: %{y:,.2f} a case<extra></extra>",
        )

    add("Cases that it was chosen on", found.chosen_on[found.model], found.n_chosen_on, SHUFFLED)
    if found.tested_on:
        add(LATER, found.tested_on, found.n_cases, LATER)
    figure.add_vline(min(found.threshold, 1), line={"color": ORANGE}, annotation_text="Chosen")
    styled(
        figure, height=320, x="Threshold: the lowest score that is flagged", y="Cost for each case"
    )
    return figure.update_layout(showlegend=True).update_yaxes(rangemode="tozero")


def quality_by_steps(tests: Mapping[str, Mapping[int, Evaluation]]) -> go.Figure:
    """`tests` has, for each kind of test, its result after so many steps."""
    figure = go.Figure()
    for name, by_steps in tests.items():
        auc = np.array([test.metrics["roc_auc"] for test in by_steps.values()])
        low, high = np.array([test.intervals["roc_auc"] for test in by_steps.values()]).T
        figure.add_scatter(
            x=list(by_steps),
            y=auc,
            error_y={"array": high - auc, "arrayminus": auc - low, "thickness": 1},
            customdata=[(len(test.cases), test.n_findings) for test in by_steps.values()],
            name=name,
            mode="lines+markers",
            line=_LINES[name],
            hovertemplate="%{y:.2f} after step %{x}, on %{customdata[0]:,} cases with "
            "%{customdata[1]:,} findings<extra></extra>",
        )
    figure.add_hline(0.5, line={"color": GREY, "dash": "dot"}, annotation_text="Chance")
    steps = sorted({count for by_steps in tests.values() for count in by_steps})
    styled(figure, height=320, x="Steps seen", y="ROC AUC").update_layout(showlegend=True)
    return figure.update_xaxes(tickvals=steps)


def _thinned(count: int) -> Ints:
    """Most closely at the top of the list, where the curves move most."""
    return np.unique(np.geomspace(1, count, _POINTS).round().astype(int) - 1)
