import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.features.feature import Feature
from core.features.histogram import histogram_of

FEATURES = [Feature("number", column="x"), Feature("duration"), Feature("amount")]
numbers = st.one_of(st.integers(-5, 60), st.floats(-1e18, 1e18), st.floats(0, 1e5))


def bars(feature, values):
    histogram = histogram_of(feature, np.array(values, dtype=float))
    return {histogram.label(bar): count for bar, count in enumerate(histogram.counts)}


@settings(max_examples=200)
@given(st.sampled_from(FEATURES), st.lists(numbers, min_size=1, max_size=30))
def test_every_case_is_counted_in_the_bar_that_is_highlighted_for_it(feature, values):
    histogram = histogram_of(feature, np.array([*values, np.nan]))
    own = [histogram.bar_of(value) for value in values]
    assert np.bincount(own, minlength=len(histogram.counts)).tolist() == histogram.counts.tolist()
    assert len(histogram.counts) <= 30
    for bar, value in zip(own, values, strict=True):
        assert histogram.edges[bar] <= value <= histogram.edges[bar + 1]
    assert histogram.mean == pytest.approx(np.mean(sorted(map(float, values))))


def test_small_counts_and_flags_get_a_bar_each():
    assert bars(Feature("steps"), [2, 2, 4]) == {"2": 2, "3": 0, "4": 1}
    assert bars(Feature("no_amount"), [0, 0, 1]) == {"no": 2, "yes": 1}


def test_one_outlier_does_not_squeeze_the_other_cases_together():
    found = bars(Feature("amount"), [*range(1000), 1e9])
    assert found["50 to under 100"] == 50
    assert found["1,000 to 1,000,000,000"] == 1


def test_skewed_durations_get_widening_bars_with_round_edges():
    found = bars(Feature("duration"), [90] * 50 + [400] * 45 + [4 * 86400] * 5)
    assert found["5 minutes to under 10 minutes"] == 45
    assert found["2 days to 4 days"] == 5
