import numpy as np
import pytest

from core.mining.deviations import (
    Clock,
    Deviation,
    as_moves,
    classify,
    in_words,
    named,
    owed_after,
    with_ties,
)


def deviations_of(alignment, times=None):
    names, aligned = as_moves([alignment])
    found = classify(aligned)
    if times is not None:
        clock = Clock(np.asarray(times, dtype=float), owed_after(aligned, found))
        starts, ends = np.zeros(found.height, dtype=int), np.full(found.height, len(times) - 1)
        found = with_ties(found, clock.leaves_open(found, starts=starts, ends=ends))
    counts = found.group_by("kind", "activity", "other", maintain_order=True).len()
    return [named(names, *row) for row in counts.iter_rows()]


def moves(text):
    """`-A` is missing, `+A` is extra."""
    return [(None if m[0] == "+" else m[-1], None if m[0] == "-" else m[-1]) for m in text.split()]


@pytest.mark.parametrize(
    ("alignment", "words"),
    [
        ("", ""),
        ("A B", ""),
        ("A -B C +C", "skips B; repeats C"),
        ("A -B -C", "stops before B"),
        ("A -B +X", "skips B; adds X"),
        ("A B -B", "does B fewer times"),
        ("A B -A -C", "stops before C"),
        ("A +X +X +Y B", "adds X (2 times) and Y"),
        ("A -B C +B", "swaps B with C"),
        ("A +C B -C", "swaps B with C"),
        ("+C A B -C", "does C early"),
        ("-A B C +A +A", "repeats A; does A late"),
    ],
)
def test_hand_worked_alignments(alignment, words):
    assert in_words(deviations_of(moves(alignment))) == words


@pytest.mark.parametrize(
    ("times", "kind"),
    [([1, 1, 1], "ties"), ([1, 1, 2], "early"), ([1, 2, 2], "early"), ([None] * 3, "early")],
)
def test_a_move_needs_one_step_passed_at_another_time(times, kind):
    assert [each.kind for each in deviations_of(moves("+C A B -C"), times=times)] == [kind]


def test_a_long_list_is_cut():
    assert in_words([Deviation("adds", name) for name in "ABCDE"], most=2) == "adds A, B and 3 more"
