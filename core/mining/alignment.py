"""Aligning sequences of steps. Each is a text with one character a step, for RapidFuzz."""

from array import array
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from rapidfuzz.distance import Indel, Levenshtein, MatchingBlock
from rapidfuzz.process import cdist

from ..arrays import Ints, Mask, marked, ranges
from ..progress import stop_if_cancelled
from .deviations import EXTRA, MISSING, SAME, Moves

_MOST_STEP_PAIRS = 400_000_000  # an exact alignment takes one bit for each
_STEPS_THAT_DECIDE_NEARNESS = 1000


def as_texts(activity: Ints, lengths: Ints) -> list[str]:
    """Sequences that lie end to end in `activity`."""
    text = activity.astype("<u4").tobytes().decode("utf-32-le", "surrogatepass")
    return [text[start:end] for start, end in pairwise([0, *np.cumsum(lengths).tolist()])]


def distances(texts: Sequence[str], others: Sequence[str]) -> Ints:
    """How many steps must be left out or put in to turn each text into each other one."""
    rows, columns = ([t[:_STEPS_THAT_DECIDE_NEARNESS] for t in side] for side in (texts, others))
    return np.asarray(cdist(columns, rows, scorer=Indel.distance, dtype=np.int32)).T


def align(references: Sequence[str], variants: Sequence[str]) -> Moves:
    """Each variant against its reference. Between two matches, missing steps come first."""
    blocks = array("q")  # a tuple for each block would keep the garbage collector busy
    for number, (reference, variant) in enumerate(zip(references, variants, strict=True)):
        stop_if_cancelled()
        for block in _matching(reference, variant):
            blocks.extend((number, block.a, block.b, block.size))
    owner, due_from, done_from, sizes = np.frombuffer(blocks, dtype=np.int64).reshape(-1, 4).T
    due, due_owner, kept = _steps(references, owner, due_from, sizes)
    done, done_owner, same = _steps(variants, owner, done_from, sizes)

    # The matches before a step, plus its alignment's number, say which gap it lies in.
    gaps = (np.cumsum(kept) + due_owner)[~kept]
    places = np.searchsorted(np.cumsum(same) - same + done_owner, gaps)
    return Moves(
        alignment=np.insert(done_owner, places, due_owner[~kept]),
        move=np.insert(np.where(same, SAME, EXTRA).astype(np.int8), places, MISSING),
        activity=np.insert(done, places, due[~kept]),
    )


def _steps(texts: Sequence[str], owner: Ints, starts: Ints, sizes: Ints) -> tuple[Ints, Ints, Mask]:
    """Each step's activity, its text's number, and whether a block covers it."""
    activity = np.frombuffer("".join(texts).encode("utf-32-le", "surrogatepass"), dtype="<i4")
    lengths = np.fromiter(map(len, texts), dtype=np.int64)
    matched = marked(ranges((np.cumsum(lengths) - lengths)[owner] + starts, sizes), len(activity))
    return activity, np.repeat(np.arange(len(texts), dtype=np.int32), lengths), matched


def _matching(reference: str, variant: str) -> list[MatchingBlock]:
    if len(reference) * len(variant) > _MOST_STEP_PAIRS:
        return list(_matching_in_little_memory(reference, variant))
    return Indel.editops(reference, variant).as_matching_blocks()


def _matching_in_little_memory(reference: str, variant: str) -> Iterator[MatchingBlock]:
    """Levenshtein's matches, which take linear memory, and exact ones between them."""
    due = done = 0
    for block in Levenshtein.editops(reference, variant).as_matching_blocks():
        if 0 < (block.a - due) * (block.b - done) <= _MOST_STEP_PAIRS:
            between = _matching(reference[due : block.a], variant[done : block.b])
            yield from (MatchingBlock(due + one.a, done + one.b, one.size) for one in between)
        yield block
        due, done = block.a + block.size, block.b + block.size
