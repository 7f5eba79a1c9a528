import subprocess
import sys
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from core.features.derived import Derived
from core.features.embedding import Embedding
from core.features.reuse import FirstUses
from core.features.timing import CaseMeasures
from core.features.wait_statistics import case_statistics
from tests.builders import log_from, log_of


@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.lists(st.lists(st.integers(0, 997), min_size=2, max_size=9), min_size=1, max_size=3))
def test_statistics_match_scipy(series):
    case = np.repeat(np.arange(len(series)), [len(each) for each in series])
    found = case_statistics(case, np.concatenate(series).astype(float), len(series) + 1)
    assert all(np.isnan(values[-1]) for values in found.values())
    for index, values in enumerate(map(np.array, series)):
        expected = {
            "median": np.median(values),
            "mode": stats.mode(values).mode,
            "variance": values.var(),
            "interquartile_range": stats.iqr(values),
            "geometric_mean": stats.gmean(values + 1) - 1,
            "harmonic_mean": stats.hmean(values + 1) - 1,
        }
        if np.ptp(values):
            expected |= {
                "skewness": stats.skew(values),
                "kurtosis": stats.kurtosis(values),
                "entropy": stats.entropy(values),
                "histogram_skewness": stats.skew(np.histogram(values)[0]),
            }
        own = {name: found[name][index] for name in expected}
        assert own == pytest.approx(expected, rel=1e-4, abs=1e-4)


def test_timing_and_order_stay_within_the_case():
    measures = CaseMeasures(log_of("ABAB", "BA", "B"))

    def of(measure, subject, then=""):
        return np.nan_to_num(
            measures.of(Derived(measure=measure, subject=subject, then=then)), nan=-1
        )

    assert of("follows", "A", "B").tolist() == [2, 0, 0]
    assert of("reached", "A").tolist() == [0, 3600, -1]
    assert of("wait_before", "B").tolist() == [3600, -1, -1]
    assert of("wait_after", "A").tolist() == [3600, -1, -1]


def test_only_a_later_case_reuses_a_device():
    start = datetime(2024, 1, 1)
    log = log_from(
        [
            {"case": str(n), "activity": "A", "time": start + timedelta(days=n), "device": device}
            for n, device in enumerate(["x", "y", "x", None])
        ]
    )
    assert FirstUses.learn(log, "device").reused(log).tolist() == [0, 0, 1, 0]


def test_the_embedding_is_the_mean_of_known_steps_and_the_same_in_another_process():
    embedding = Embedding.learn(log_of(*["ABCAB"] * 50), seed=0)
    a, b, _ = embedding.vectors
    np.testing.assert_allclose(embedding.of(log_of("AABZ"))[:, 0], (2 * a + b) / 3, atol=1e-7)
    script = (
        "from core.features.embedding import Embedding; from tests.builders import log_of;"
        "print(Embedding.learn(log_of(*['ABCAB'] * 50), seed=0).vectors.tolist())"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=Path(__file__).parents[3])
    assert printed.decode().strip() == str(embedding.vectors.tolist())
