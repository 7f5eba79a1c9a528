"""A ranking with the verdicts on it: what has been found, and what it has taught."""

import warnings
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property
from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ..amounts import case_currencies
from ..formatting import counted
from ..scoring.ranking import Ranking
from ..scoring.review.learning import LearnedRanking, learn
from .history import Standing, standings
from .review_files import Content, write_results
from .review_tables import case_list, history_table
from .reviewer_agreement import ReviewerAgreement, reviewer_agreement
from .verdicts import Verdicts

if TYPE_CHECKING:
    import pandas as pd

RECENT_CASES = 20


@dataclass(frozen=True, kw_only=True)
class Tally:
    reviewed: int
    key_items: int
    outcomes: Counter[str]  # of the key items
    recent: int  # how many of the latest cases `recent_key_items` is out of
    recent_key_items: int
    errors: dict[str, float]  # of the confirmed items, by currency


class Review:
    """The review of the ranked cases as it stands now. Later verdicts need a new one."""

    def __init__(self, ranking: Ranking, verdicts: Verdicts) -> None:
        self.ranking = ranking
        self.history = verdicts.history()
        self._standings = standings(self.history)

    def __repr__(self) -> str:
        found = counted(self.tally.key_items, "key item")
        return f"<Review: {found} in {counted(self.tally.reviewed, 'case')}>"

    @cached_property
    def cases(self) -> dict[int, Standing]:
        """The reviewed cases by their position in the log, in the order of their first verdicts."""
        ids = self.ranking.log.case_ids
        found = np.flatnonzero(ids.is_in(list(self._standings)).to_numpy())
        places = dict(zip(ids.gather(found), found.tolist(), strict=True))
        return {places[name]: case for name, case in self._standings.items() if name in places}

    @property
    def learned(self) -> LearnedRanking:
        return learn(self.ranking, self.labels)

    @cached_property
    def labels(self) -> tuple[tuple[int, bool | None], ...]:
        """What the ranking learns from: each reviewed case's position and label."""
        return tuple((place, case.label) for place, case in self.cases.items())

    @cached_property
    def tally(self) -> Tally:
        cases, currencies = list(self.cases.values()), case_currencies(self.ranking.log)
        errors: dict[str, float] = defaultdict(float)
        for place, case in self.cases.items():
            if case.outcome == "confirmed" and case.follow_up and case.follow_up.error_amount:
                errors[currencies[place]] += case.follow_up.error_amount
        return Tally(
            reviewed=len(cases),
            key_items=sum(case.is_key_item for case in cases),
            outcomes=Counter(case.outcome for case in cases if case.outcome),
            recent=len(cases[-RECENT_CASES:]),
            recent_key_items=sum(case.is_key_item for case in cases[-RECENT_CASES:]),
            errors={currency: round(total, 4) for currency, total in sorted(errors.items())},
        )

    @property
    def notice(self) -> str | None:
        """Says so if verdicts on cases that were not ranked are left out."""
        ranked = {case.case_id for case in self.cases.values()}
        outside = [case for name, case in self._standings.items() if name not in ranked]
        if not outside:
            return None
        found = counted(sum(case.is_key_item for case in outside), "key item")
        return (
            f"Outside the scope, and left out here: {counted(len(outside), 'reviewed case')}, "
            f"with {found}. Their verdicts are kept."
        )

    def key_items(self) -> "pd.DataFrame":
        """One row a key item, with its reasons, verdict and outcome."""
        found = {place: case for place, case in self.cases.items() if case.is_key_item}
        return case_list(self.ranking, found).to_pandas()

    def reviewed_cases(self) -> "pd.DataFrame":
        return case_list(self.ranking, self.cases).to_pandas()

    def entries(self) -> "pd.DataFrame":
        """The whole history, one row an entry."""
        return history_table(self.history).to_pandas()

    def agreement(self) -> ReviewerAgreement:
        return reviewer_agreement(self.cases.values())

    def write(self, path: str | PathLike[str], content: Content = "key-items") -> None:
        """In the format that the file's name ends in, as `casetrail verdicts` does."""
        file = BytesIO()
        if notice := write_results(self, content, file, Path(path).name):
            warnings.warn(notice, stacklevel=2)
        Path(path).write_bytes(file.getbuffer())
