"""Long jobs on all cores, with reports of progress, which is where a user can cancel."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from contextvars import copy_context
from typing import TypeVar

import polars as pl

Item = TypeVar("Item")
Result = TypeVar("Result")

WORTH_THREADS = 10_000  # rows
_REPORT_SECONDS = 0.5


def each(work: Callable[[Item], Result], items: Iterable[Item], *, rows: int) -> list[Result]:
    """The results in order, from all cores if there are enough `rows` to repay that."""
    if rows < WORTH_THREADS:
        return list(map(work, items))
    with ThreadPoolExecutor(pl.thread_pool_size()) as pool:
        started = [pool.submit(copy_context().run, work, item) for item in items]
        return [future.result() for future in started]


def side_by_side(
    jobs: Sequence[Callable[[], Result]], report: Callable[[float], None], *, most: int = 64
) -> list[Result]:
    """The results in order, with `most` jobs at a time.

    If `report` or a job raises, the jobs not yet begun are dropped.

    >>> side_by_side([int, str], lambda share_done: None)
    [0, '']
    """
    pool = ThreadPoolExecutor(min(pl.thread_pool_size(), most))
    try:
        futures = [pool.submit(job) for job in jobs]
        waiting = set(futures)
        while waiting:
            report(1 - len(waiting) / len(jobs))
            done, waiting = wait(waiting, _REPORT_SECONDS, FIRST_COMPLETED)
            for future in done:
                future.result()
        return [future.result() for future in futures]
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
