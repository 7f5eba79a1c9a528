from dataclasses import replace
from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from core.map_parts import map_part
from core.maps import discover_map
from core.mining.graph import Marker
from tests.builders import log_of

TRACES = st.lists(
    st.lists(st.sampled_from(["A", "B", "Start", "End"]), min_size=1, max_size=6),
    min_size=1,
    max_size=8,
)


@settings(max_examples=15, derandomize=True, deadline=None)
@given(TRACES)
def test_the_figure_on_the_map_the_list_and_the_filter_agree(traces):
    log = log_of(*traces)
    has = [{*trace, *pairwise([Marker.START, *trace, Marker.END])} for trace in traces]
    for drawn in discover_map(log, measure="cases").diagram.parts.values():
        if drawn.selectable:
            part = map_part(log, drawn.key)
            expected = [case for case in range(len(traces)) if drawn.key in has[case]]
            assert part.cases.tolist() == expected
            assert int(getattr(drawn, "label", "") or drawn.figure) == len(expected)
            assert log.where(part.condition).case_ids.equals(log.case_ids.gather(expected))
            left = replace(part.condition, exclude=True).cases(log).sum()
            assert left == len(traces) - len(expected)


def test_a_path_has_its_repeats_its_wait_and_its_cases_beside_the_others():
    assert map_part(log_of("ABAB", "AC"), ("A", "B")).facts == (
        "Occurs 2 times, as some cases repeat it",
        "Wait: median 1 hour, mean 1 hour, longest 1 hour",
        "Median case: 3 hours; other cases 1 hour",
    )


def test_a_shortcut_tells_skipping_a_step_from_doing_it_later():
    facts = map_part(log_of(*["ABC"] * 20, "AC", "ACB"), ("A", "C")).facts
    assert "Goes past “B”. Cases that lack that step: 1" in facts


def test_what_a_filter_has_removed_is_no_part():
    log = log_of("AB")
    assert [map_part(log, gone) for gone in ("C", ("B", "A"), (Marker.START, "B"))] == [None] * 3
