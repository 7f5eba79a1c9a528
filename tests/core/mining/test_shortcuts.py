from core.mining.dfg import directly_follows
from core.mining.graph import Marker, Shortcut
from tests.builders import log_of


def shortcuts_beside(*traces):
    return directly_follows(log_of(*["ABCDE"] * 20, *traces)).shortcuts


def test_skips_are_found_at_the_start_in_the_middle_and_at_the_end():
    assert shortcuts_beside(*["ADE"] * 3, *["BCDE"] * 2, "ABCD") == (
        Shortcut(("A", "D"), ("B", "C"), 3),
        Shortcut((Marker.START, "B"), ("A",), 2),
        Shortcut(("D", Marker.END), ("E",), 1),
    )


def test_a_step_done_at_another_point_is_not_skipped():
    assert shortcuts_beside("ACBDE") == ()


def test_a_step_that_many_cases_pass_by_is_optional():
    assert shortcuts_beside(*["ACDE"] * 10) == ()


def test_the_skipped_step_need_not_be_the_most_common_next_one():
    assert shortcuts_beside(*["AX"] * 50, "ACDE") == (Shortcut(("A", "C"), ("B",), 1),)
