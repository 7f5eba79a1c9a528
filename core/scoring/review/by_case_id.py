"""Learning for the Python API, where cases go by their ids."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

import polars as pl

from ...errors import InputError
from ...formatting import quoted
from ..ranking import DEFAULT_SEED, Ranking
from .learning import LearnedRanking, learn
from .replay import replay

if TYPE_CHECKING:
    import pandas as pd


def learn_from_verdicts(
    ranking: Ranking, verdicts: Mapping[str, bool | None], *, seed: int = DEFAULT_SEED
) -> LearnedRanking:
    """`verdicts` maps case ids to True for a key item, False for none and None for unsure."""
    given = [
        (ranking.log.case_index(str(case_id)), _checked(str(case_id), verdict))
        for case_id, verdict in verdicts.items()
    ]
    return learn(ranking, given, seed=seed)


def review_cases(
    ranking: Ranking, expert: Callable[[str], bool | None], *, budget: int, seed: int = DEFAULT_SEED
) -> "pd.DataFrame":
    """Ask `expert` about one case id after another: `case_id` and `key_item`, in that order."""
    ids = ranking.log.case_ids
    shown = replay(
        ranking, lambda case: _checked(ids[case], expert(ids[case])), budget=budget, seed=seed
    )
    rows = [(ids[case], verdict) for case, verdict in shown]
    schema = {"case_id": pl.String(), "key_item": pl.Boolean()}
    return pl.DataFrame(rows, schema, orient="row").to_pandas()


def _checked(case_id: str, verdict: object) -> bool | None:
    """Text such as "no" would otherwise count as true."""
    if verdict is not None and verdict not in (True, False):
        raise InputError(
            f"The verdict on {quoted(case_id)} is {verdict!r}. Give True for a key item, False "
            "for a case that is none, or None if unsure."
        )
    return None if verdict is None else bool(verdict)
