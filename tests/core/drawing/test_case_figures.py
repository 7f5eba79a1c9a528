import numpy as np

from core.drawing.case import histogram_figure, timeline_figure
from core.drawing.style import ORANGE
from core.features.feature import Feature
from core.features.histogram import histogram_of
from core.mining.timeline import case_timeline
from tests.builders import log_of


def test_the_case_and_the_average_are_marked_over_their_values():
    figure = histogram_figure(histogram_of(Feature("steps"), np.array([2.0, 2, 2, 6])), 6)
    place = dict(zip(figure.layout.xaxis.ticktext, figure.layout.xaxis.tickvals, strict=True))
    assert [colour == ORANGE for colour in figure.data[0].marker.color] == [0, 0, 0, 0, 1]
    assert figure.layout.annotations[0].x == place["6"]
    assert figure.layout.shapes[0].x0 == place["3"]


def test_names_stay_text_and_long_ones_keep_their_own_rows():
    log = log_of(["<b>Pay</b>", "x" * 90 + "1", "x" * 90 + "2"])
    figure = timeline_figure(case_timeline(log, 0))
    assert list(figure.data[1].y) == [0, 1, 2]
    assert figure.layout.yaxis.ticktext[0] == "&lt;b&gt;Pay&lt;/b&gt;"
    assert "<b>" not in figure.data[1].hovertext[0]
