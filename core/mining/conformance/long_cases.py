"""Shortening a long case for the inductive miner, whose time grows with the square of a length."""


def without_known_rounds(trace: list[int]) -> list[int]:
    """The trace without the stretches that would teach the miner's cuts nothing.

    Whatever activities a cut looks at, it sees which of them came last before each step. So it
    depends only on the order in which the activities were last done, here the state. A stretch
    that returns to its state by moves that were all seen before can go.

    >>> without_known_rounds([1, *[2, 3] * 1000, 4])
    [1, 2, 3, 2, 3, 4]
    """
    kept: list[int] = []
    seen: set[tuple[str, int]] = set()
    state = ""
    lengths = {state: 0}  # of `kept`, at each state since the last new move
    for step in trace:
        if (state, step) not in seen:
            seen.add((state, step))
            lengths.clear()
        kept.append(step)
        state = chr(step) + state.replace(chr(step), "")
        length = lengths.setdefault(state, len(kept))
        del kept[length:]
        while next(reversed(lengths)) != state:
            lengths.popitem()
    return kept
