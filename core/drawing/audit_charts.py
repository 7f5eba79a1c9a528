"""Charts of the audit tests and of a sample's result. A bar's position is its table row."""

import plotly.graph_objects as go
import polars as pl

from ..audit.analytics.benford import Benford
from ..audit.sampling.evaluation import Evaluation
from .style import BLUE, GREY, ORANGE, VERMILION, chart_text, styled

_HATCHED = {"fillmode": "overlay", "size": 6, "solidity": 0.2}  # so that no colour stands alone
_DIM_THE_OTHERS = {"unselected": {"marker": {"opacity": 0.45}}}


def benford_chart(result: Benford) -> go.Figure:
    table = result.table
    digits = table["digits"].to_list()
    figure = go.Figure(
        go.Bar(
            x=digits,
            y=table["share"].to_list(),
            name="These amounts",
            marker_color=BLUE,
            customdata=table.select("cases", "expected_cases").rows(),
            hovertemplate="%{x}: %{customdata[0]:,} cases, where the law expects "
            "%{customdata[1]:,.0f}<extra></extra>",
            **_DIM_THE_OTHERS,
        )
    )
    expected = table["expected_share"].to_list()
    figure.add_scatter(
        x=digits,
        y=expected,
        name="Benford's law",
        mode="lines",
        line_color=ORANGE,
        hoverinfo="skip",
    )
    styled(figure, height=300, x="First digit" if result.digits == 1 else "First two digits")
    figure.update_xaxes(dtick=1 if result.digits == 1 else 5)
    return figure.update_yaxes(title="Share of amounts", tickformat=".1~%")


def strata_chart(rows: pl.DataFrame) -> go.Figure:
    bands = rows.drop_nulls("share_of_cases")
    figure = go.Figure(
        [
            go.Bar(
                x=list(range(bands.height)),
                customdata=bands["band"].to_list(),
                y=bands[column].to_list(),
                name=name,
                marker={"color": colour, "pattern": {"shape": pattern, **_HATCHED}},
                hovertemplate="%{customdata}: %{y:.1%}<extra></extra>",
                **_DIM_THE_OTHERS,
            )
            for column, name, colour, pattern in (
                ("share_of_cases", "Share of cases", BLUE, ""),
                ("share_of_amount", "Share of the amount", ORANGE, "/"),
            )
        ]
    )
    starts = [
        "0" if band.startswith(("Under", "Above")) else band.split()[0] for band in bands["band"]
    ]
    styled(figure, height=280, x="Amounts from").update_layout(bargap=0.25)
    figure.update_xaxes(tickvals=list(range(bands.height)), ticktext=starts)
    return figure.update_yaxes(tickformat=".0%")


def bound_chart(evaluation: Evaluation) -> go.Figure:
    """What the upper bound is made of, against the tolerable error."""
    known, projected = evaluation.known_error, evaluation.projected_error
    parts = (
        ("Known, from cases examined in full", known, VERMILION, ""),
        ("Projected from the sample", projected - known, ORANGE, "/"),
        ("Allowance for sampling risk", evaluation.upper_bound - projected, GREY, "."),
    )
    figure = go.Figure(
        [
            go.Bar(
                x=[size],
                y=[""],
                orientation="h",
                name=name,
                marker={"color": colour, "pattern": {"shape": pattern, **_HATCHED}},
                hovertemplate=f"{name}: {chart_text(evaluation.figure(size))}<extra></extra>",
            )
            for name, size, colour, pattern in parts
        ]
    )
    figure.add_vline(
        evaluation.tolerable_error,
        line={"color": BLUE, "dash": "dash"},
        name="Tolerable",
        showlegend=True,
    )
    styled(figure, height=120).update_layout(barmode="stack", legend_traceorder="normal")
    widest = max(evaluation.upper_bound, evaluation.tolerable_error)
    return figure.update_xaxes(range=[0, widest * 1.12], tickformat=",.1~f")
