"""word2vec over traces: an activity is a word, and a case is the mean of its words."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Floats
from ..errors import InputError
from ..log import EventLog
from .derived import Derived

DIMENSIONS = 16
WINDOW = 5
EMBEDDING_FEATURES = tuple(
    Derived(measure="embedding", subject=str(place + 1)) for place in range(DIMENSIONS)
)


@dataclass(frozen=True, eq=False)
class Embedding:
    activities: tuple[str, ...]
    vectors: Floats  # activities by dimensions

    @classmethod
    def learn(cls, log: EventLog, *, seed: int) -> "Embedding":
        try:
            from gensim.models import Word2Vec
        except ModuleNotFoundError as error:
            raise InputError(
                "The word2vec recipe needs gensim, which is not installed with Python 3.14 or "
                "later. Use the default recipe, or install Casetrail with Python 3.13."
            ) from error

        words = np.array(log.activities, dtype=object)[log.activity]
        traces = [trace.tolist() for trace in np.split(words, log.bounds[1:-1])]
        # More than one worker would make the vectors depend on the order of threads.
        model = Word2Vec(
            traces, vector_size=DIMENSIONS, window=WINDOW, min_count=1, workers=1, seed=seed % 2**32
        )
        return cls(log.activities, np.array(model.wv[list(log.activities)]))

    def of(self, log: EventLog) -> Floats:
        """Dimensions by cases. Unseen activities are passed over; NaN if a case has no other."""
        row_of = {name: row for row, name in enumerate(self.activities)}
        rows = np.array([row_of.get(name, -1) for name in log.activities])[log.activity]
        known = rows >= 0
        cells = np.ones(int(known.sum())), (log.case[known], rows[known])
        counts = csr_array(cells, shape=(log.n_cases, len(self.activities)))
        with np.errstate(invalid="ignore"):
            return np.asarray((counts @ self.vectors).T / counts.sum(axis=1), dtype=np.float32)
