from functools import partial
from threading import Event, Semaphore

import pytest

from core import read_log
from core.drawing.layout import render
from core.jobs import Claim
from core.memo import per_log
from core.progress import Interrupted

PATIENCE = 20


class Slow:
    """Work that reports until it is let go."""

    def __init__(self):
        self.starts, self.started, self.go = 0, Semaphore(0), Event()

    def __call__(self, answer, *, progress):
        self.starts += 1
        progress(0.5, "Halfway")
        self.started.release()
        while not self.go.wait(0.005):
            progress(0.5, "Halfway")
        return answer


def outcome(claim):
    assert claim.ends_within(PATIENCE)
    return claim.result()


def test_equal_work_is_shared_and_outlasts_one_cancel():
    slow = Slow()
    mine, yours, other = (Claim(partial(slow, answer)) for answer in (1, 1, 2))
    assert slow.started.acquire(timeout=PATIENCE) and slow.started.acquire(timeout=PATIENCE)
    assert yours.state == (0.5, "Halfway")
    mine.cancel()
    slow.go.set()
    assert (outcome(yours), outcome(other), slow.starts) == (1, 2, 2)
    assert (mine.is_lost, yours.is_lost) == (True, False)


def test_the_last_one_present_stops_it_and_it_can_start_afresh():
    slow = Slow()
    gone, mine = Claim(partial(slow, 1), is_present=lambda: False), Claim(partial(slow, 1))
    mine.cancel()
    with pytest.raises(Interrupted):
        outcome(mine)
    assert gone.is_lost and not gone.is_cancelled
    slow.go.set()
    assert (outcome(Claim(partial(slow, 1))), slow.starts) == (1, 2)


def test_an_error_reaches_whoever_asked():
    with pytest.raises(ValueError, match="seven"):
        outcome(Claim(partial(float, "seven")))


def test_work_that_waits_for_a_remembered_step_can_stop_or_take_it_over(file):
    log, slow = read_log(file("case,activity\n1,Pay\n")), Slow()

    @per_log
    def step(log, *, progress):
        return slow(log.n_cases, progress=progress)

    def job(name, *, progress):
        return step(log, progress=progress)

    first = Claim(partial(job, "first"))
    assert slow.started.acquire(timeout=PATIENCE)
    second, third = Claim(partial(job, "second")), Claim(partial(job, "third"))
    second.cancel()
    with pytest.raises(Interrupted):
        outcome(second)
    first.cancel()
    assert slow.started.acquire(timeout=PATIENCE)
    slow.go.set()
    assert (outcome(third), slow.starts) == (1, 2)


def test_cancelling_ends_a_layout():
    arrows = (f"{a} -> {b} [label=x];" for a in range(60) for b in range(60))
    claim = Claim(partial(render, f"digraph {{ {' '.join(arrows)} }}", time_limit=600))
    claim.cancel()
    with pytest.raises(Interrupted):
        outcome(claim)
