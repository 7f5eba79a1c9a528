"""The differences in an alignment, named as a stakeholder would: "skips Approve; repeats Pay"."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal, get_args

import numpy as np
import polars as pl

from ..arrays import Floats, Ints, Mask
from ..formatting import listed, shortened

SAME, MISSING, EXTRA = range(3)
Move = tuple[str | None, str | None]  # the step expected and the step done; None where absent

Kind = Literal["skips", "stops", "adds", "repeats", "fewer", "swaps", "early", "late", "ties"]
KINDS: tuple[Kind, ...] = get_args(Kind)
_PHRASES: dict[Kind, str] = {
    "skips": "skips {}",
    "stops": "stops before {}",
    "adds": "adds {}",
    "repeats": "repeats {}",
    "fewer": "does {} fewer times",
    "swaps": "swaps {}",
    "early": "does {} early",
    "late": "does {} late",
    "ties": "has {} (order unknown)",
}
_BETWEEN_TWO_STEPS = {"swaps": "with", "ties": "at the same time as"}


@dataclass(frozen=True)
class Deviation:
    """One difference. Two are equal if they say the same, however often each occurs."""

    kind: Kind
    activity: str
    other: str = ""  # for swaps and ties: the step expected after `activity`
    times: int = field(default=1, compare=False)

    def __str__(self) -> str:
        return in_words([self])


@dataclass(frozen=True, eq=False)
class Moves:
    """Alignments end to end, with one value a move."""

    alignment: Ints  # rising
    move: Ints  # SAME, MISSING or EXTRA
    activity: Ints


class Clock:
    """Tells whether times prove that a step moved. Both arrays have a value for each step done."""

    def __init__(self, time: Floats, owed: Mask) -> None:
        same_as_next = time[:-1] == time[1:]
        self._time = np.append(time, np.nan)
        self._ties = np.append(0, np.cumsum(same_as_next))
        self._proofs = np.append(0, np.cumsum(owed[:-1] & ~same_as_next))

    def leaves_open(self, found: pl.DataFrame, *, starts: Ints, ends: Ints) -> pl.Series:
        """The rows of `classify` that another order of tied steps would undo.

        `starts` and `ends` are the places of the first and last step of each row's case.
        """
        first, last = (starts + found[end].to_numpy().clip(min=0) for end in ("first", "last"))
        # In a loop, an alignment can read several tied pairs as one step that moved far.
        only_ties = (self._ties[ends] > self._ties[starts]) & (
            self._proofs[last] == self._proofs[first]
        )
        return pl.Series(only_ties | (self._time[first] == self._time[last])) & (
            found["first"] >= 0
        )


def in_words(deviations: Iterable[Deviation], *, most: int = 5) -> str:
    """One sentence, which names at most about `most` steps for each kind of deviation.

    >>> in_words([Deviation("repeats", "Pay", times=2), Deviation("skips", "Approve")])
    'skips Approve; repeats Pay (2 times)'
    """
    subjects: dict[Kind, list[str]] = {}
    for each in deviations:
        subject = shortened(each.activity)
        if each.kind in _BETWEEN_TWO_STEPS:
            subject += f" {_BETWEEN_TWO_STEPS[each.kind]} {shortened(each.other)}"
        if each.times > 1 and each.kind in ("adds", "repeats"):
            subject += f" ({each.times:,} times)"
        subjects.setdefault(each.kind, []).append(subject)
    return "; ".join(_phrase(kind, subjects[kind], most) for kind in KINDS if kind in subjects)


def as_moves(alignments: Sequence[Sequence[Move] | None]) -> tuple[list[str], Moves]:
    """The names of the steps, and the alignments with positions among those names."""
    pairs = [move for alignment in alignments for move in alignment or ()]
    steps = [due or done or "" for due, done in pairs]
    code = {name: n for n, name in enumerate(sorted(set(steps)))}
    kinds = [MISSING if done is None else EXTRA if due is None else SAME for due, done in pairs]
    lengths = [len(alignment or ()) for alignment in alignments]
    return list(code), Moves(
        alignment=np.repeat(np.arange(len(alignments)), lengths),
        move=np.array(kinds, dtype=int),
        activity=np.array([code[step] for step in steps], dtype=int),
    )


def named(names: Sequence[str], kind: int, activity: int, other: int, times: int = 1) -> Deviation:
    """The deviation that `classify` gives as codes."""
    return Deviation(KINDS[kind], names[activity], names[other] if other >= 0 else "", times)


def classify(moves: Moves) -> pl.DataFrame:
    """A row for each difference: `alignment`, `kind` (in KINDS), `activity`, `other` or -1.

    `at` is its place among the moves. A step that is missing in one place and extra in another
    has moved. Only its row has `due_at`, the place where it is missing; `first` and `last`, the
    two steps whose order is at issue, counted among those done in the alignment; and their
    activities in the expected order, `due_first` and `due_last`. Other rows have -1 there.
    """
    alignment, move, activity = moves.alignment, moves.move, moves.activity
    subject = alignment.astype(np.int64) * (activity.max(initial=0) + 1) + activity
    missing, extra = np.flatnonzero(move == MISSING), np.flatnonzero(move == EXTRA)
    same, done = np.flatnonzero(move == SAME), np.flatnonzero(move != MISSING)
    due_at, done_at = _paired(missing, extra, subject)
    in_place = np.ones(len(move), dtype=bool)
    in_place[due_at] = in_place[done_at] = False
    missing, extra = missing[in_place[missing]], extra[in_place[extra]]

    kept = pl.Series(subject[np.concatenate([same, done_at])]).implode()
    again = pl.Series(subject[extra]).is_in(kept).to_numpy()
    added = _rows(moves, extra, np.where(again, KINDS.index("repeats"), KINDS.index("adds")))

    done_once = pl.Series(subject[missing]).is_in(kept).to_numpy()
    at_end = np.append(alignment[done], -1)[np.searchsorted(done, missing)] != alignment[missing]
    never_reached = missing[at_end & ~done_once]
    stopped, firsts = np.unique(alignment[never_reached], return_index=True)
    stops = _rows(moves, never_reached[firsts], np.full(len(firsts), KINDS.index("stops")))
    before_stop = ~(at_end & np.isin(alignment[missing], stopped))
    kinds = np.where(done_once, KINDS.index("fewer"), KINDS.index("skips"))
    left_out = _rows(moves, missing[before_stop], kinds[before_stop])

    moved = _moved(moves, due_at, done_at, same=same, done=done)
    return pl.concat([left_out, stops, added, moved]).sort("at")


def owed_after(moves: Moves, found: pl.DataFrame) -> Mask:
    """For each step done: do the steps so far differ, as a set, from those expected so far?

    Only steps that both sides have count, so this is true only where the order differs.
    """
    moved = found.filter(pl.col("due_at") >= 0)
    is_done, is_due = moves.move == SAME, moves.move == SAME
    is_done[moved["at"].to_numpy()] = is_due[moved["due_at"].to_numpy()] = True
    # Sums of random 64-bit weights are equal only if the same activities went into them.
    size = moves.activity.max(initial=0) + 1
    weights = np.random.default_rng(0).integers(2**64, size=size, dtype=np.uint64)
    owed = np.cumsum(weights[moves.activity[is_done]] - weights[moves.activity[is_due]]) != 0
    return np.asarray(np.append(False, owed)[np.cumsum(is_done[moves.move != MISSING])])


def with_ties(found: pl.DataFrame, tied: pl.Series) -> pl.DataFrame:
    """Rows of `classify`, where the marked ones no longer claim a wrong order."""
    return found.with_columns(
        kind=pl.when(tied).then(KINDS.index("ties")).otherwise("kind"),
        activity=pl.when(tied).then("due_first").otherwise("activity"),
        other=pl.when(tied).then("due_last").otherwise("other"),
    )


def _phrase(kind: Kind, subjects: list[str], most: int) -> str:
    if kind == "ties" and len(subjects) > 1:  # they prove nothing, so they must not crowd the rest
        return "has several steps at the same time (order unknown)"
    return _PHRASES[kind].format(listed(subjects, most=most))


def _paired(missing: Ints, extra: Ints, subject: Ints) -> tuple[Ints, Ints]:
    """The nth missing occurrence of an activity in an alignment, and its nth extra one."""
    due, done = (
        pl.DataFrame({"at": at, "subject": subject[at]})
        .sort("subject", "at")
        .with_row_index()
        .with_columns(
            nth=pl.col("index") - pl.col("subject").search_sorted(pl.col("subject"), "left")
        )
        for at in (missing, extra)
    )
    pairs = due.join(done, on=["subject", "nth"])
    return pairs["at"].to_numpy(), pairs["at_right"].to_numpy()


def _moved(moves: Moves, due_at: Ints, done_at: Ints, *, same: Ints, done: Ints) -> pl.DataFrame:
    early = done_at < due_at
    due_after, done_after = np.searchsorted(same, due_at), np.searchsorted(same, done_at)
    n_passed = np.abs(due_after - done_after)
    # Of the steps that it passed, the farthest from it is the last to tie with it.
    farthest = np.where(n_passed > 0, np.append(same, 0)[due_after - early], done_at)
    first, last = np.minimum(done_at, farthest), np.maximum(done_at, farthest)
    swap = n_passed == 1
    kind = np.select(
        [swap, early], [KINDS.index("swaps"), KINDS.index("early")], KINDS.index("late")
    )
    before = np.searchsorted(moves.alignment[done], moves.alignment[done_at])
    return _rows(
        moves,
        done_at,
        kind,
        activity=moves.activity[np.where(swap, last, done_at)],
        other=np.where(swap, moves.activity[first], -1),
        due_at=due_at,
        first=np.searchsorted(done, first) - before,
        last=np.searchsorted(done, last) - before,
        due_first=moves.activity[last],
        due_last=moves.activity[first],
    )


def _rows(moves: Moves, at: Ints, kind: Ints, **details: Ints) -> pl.DataFrame:
    absent = dict.fromkeys(
        ("other", "due_at", "first", "last", "due_first", "due_last"), np.full(len(at), -1)
    )
    columns = {"at": at, "alignment": moves.alignment[at], "kind": kind}
    return pl.DataFrame(columns | {"activity": moves.activity[at]} | absent | details).cast(
        pl.Int32
    )
