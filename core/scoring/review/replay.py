"""The review loop, with a function in the reviewer's place."""

from collections.abc import Callable, Iterator

from ..ranking import DEFAULT_SEED, Ranking
from .learning import Verdict, learn


def replay(
    ranking: Ranking, expert: Callable[[int], bool | None], *, budget: int, seed: int = DEFAULT_SEED
) -> Iterator[Verdict]:
    """Each case shown, with its verdict. `expert` is asked only once the case has been chosen."""
    verdicts: tuple[Verdict, ...] = ()
    for _ in range(min(budget, ranking.log.n_cases)):
        case = int(learn(ranking, verdicts, seed=seed).next_cases()[0])
        verdicts += ((case, expert(case)),)
        yield verdicts[-1]
