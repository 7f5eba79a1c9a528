"""Axes of dates and of durations, with ticks as people write them."""

from datetime import timedelta

import numpy as np
import plotly.graph_objects as go
import polars as pl

from ..arrays import Floats
from ..formatting import duration

_MINUTE, _HOUR, _DAY = 60, 3600, 86_400
_DURATIONS = np.array([0, 1, 10, _MINUTE, 10 * _MINUTE, _HOUR, _DAY, 10 * _DAY, 100 * _DAY])
# By the milliseconds between ticks. Plotly writes a second line only where it changes.
_DATE_FORMATS = (
    (None, 1000 * _MINUTE - 1, "%H:%M:%S\n%-d %b %Y"),
    (1000 * _MINUTE, 1000 * _DAY - 1, "%H:%M\n%-d %b %Y"),
    (1000 * _DAY, 1000 * 27 * _DAY, "%-d %b\n%Y"),
    ("M1", None, "%b %Y"),
)


def with_dates_across(figure: go.Figure, times: pl.Series | None = None) -> go.Figure:
    """If all `times` are one moment, the axis spans days, where Plotly's spans a millisecond."""
    stops = [{"dtickrange": [low, high], "value": text} for low, high, text in _DATE_FORMATS]
    figure.update_xaxes(type="date", tickformatstops=stops)
    if times is not None and times.n_unique() == 1:
        figure.update_xaxes(range=[times[0] + timedelta(days=days) for days in (-3, 3)])
    return figure


def on_duration_scale(seconds: Floats) -> Floats:
    """Waits run from nothing to months, so their scale is logarithmic and has a place for 0."""
    return np.asarray(np.log1p(seconds.clip(0)))


def duration_ticks() -> dict[str, object]:
    names = [duration(tick, short=True) for tick in _DURATIONS.tolist()]
    return {"tickvals": on_duration_scale(_DURATIONS + 0.0), "ticktext": names}
