"""Learning from a verdict before it is given, while the reviewer reads the case."""

from concurrent.futures import Future, ThreadPoolExecutor

from ..scoring.review.learning import learn
from .review import Review

_WORKER = ThreadPoolExecutor(1, thread_name_prefix="learning-ahead")
_pending: list[Future[None]] = []


def learn_ahead(review: Review, case: int) -> None:
    """Works out the ranking after either verdict on this new case, for `learn` to remember."""

    def prepare(is_key: bool) -> None:
        learn(review.ranking, (*review.labels, (case, is_key)))

    for overtaken in _pending:
        overtaken.cancel()
    _pending[:] = [_WORKER.submit(prepare, is_key) for is_key in (False, True)]
