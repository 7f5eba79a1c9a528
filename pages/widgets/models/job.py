"""Long work that goes on through reruns, so that a stray click does not start it again."""

from collections.abc import Callable
from concurrent.futures import CancelledError, Future, wait
from threading import Thread
from typing import Generic, TypeVar

import streamlit as st

from core.progress import Progress
from pages.widgets.progress import progress_bar

T = TypeVar("T")


class _Job(Generic[T]):
    def __init__(self, inputs: object, work: Callable[[Progress], T]) -> None:
        self.inputs, self.state, self.is_wanted = inputs, (0.0, "Starting"), True
        self.result: Future[T] = Future()
        Thread(target=self._run, args=(work,), daemon=True).start()

    def _run(self, work: Callable[[Progress], T]) -> None:
        try:
            self.result.set_result(work(self._report))
        except BaseException as error:  # a panic in Polars is no Exception
            self.result.set_exception(error)

    def _report(self, done: float, doing: str) -> None:
        if not self.is_wanted:
            raise CancelledError
        self.state = done, doing


def on_request(
    label: str, work: Callable[[Progress], T], *, inputs: object, key: str, now: bool = False
) -> T | None:
    """The result for these inputs. Until it is asked for, a button and None."""
    job: _Job[T] | None = st.session_state.get(key)
    button = st.empty()
    if job is None or job.inputs != inputs:
        if not (now or button.button(label, type="primary", key=f"start {key}")):
            return None
        button.empty()
        if job:
            job.is_wanted = False
        job = st.session_state[key] = _Job(inputs, work)
    with progress_bar() as progress:
        while wait([job.result], timeout=0.2).not_done:
            progress(*job.state)
    if job.result.exception():
        del st.session_state[key]
    return job.result.result()
