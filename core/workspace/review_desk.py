"""Handing out cases, so that people who review at once get different ones."""

import time
from collections.abc import Callable, Collection
from functools import partial

from ..arrays import Mask
from ..errors import InputError
from .database import Database
from .history import person
from .review import Review
from .store import StoredLog, Workspace
from .verdicts import Verdicts

CLAIM_SECONDS = 15 * 60
_RENEW_AFTER_SECONDS = 60

SCHEMA = (
    """CREATE TABLE IF NOT EXISTS review_claims (
    case_column TEXT NOT NULL, case_id TEXT NOT NULL, holder TEXT NOT NULL, since REAL NOT NULL,
    PRIMARY KEY (case_column, case_id))""",
    """CREATE TABLE IF NOT EXISTS review_budgets (
    case_column TEXT PRIMARY KEY, cases INTEGER NOT NULL)""",
)
_LIVE = f"abs(:now - since) < {CLAIM_SECONDS}"


class Desk:
    """A reviewer holds one case at a time, until the next, or until the claim expires."""

    def __init__(
        self, workspace: Workspace, stored: StoredLog, *, clock: Callable[[], float] = time.time
    ) -> None:
        self._database = Database(workspace.database_path(stored), SCHEMA)
        self._case_column = stored.case_key
        self._verdicts = Verdicts(workspace, stored)
        self._clock = clock

    def budget(self) -> int | None:
        """How many cases all the reviewers together mean to review, if someone has said."""
        query = "SELECT cases FROM review_budgets WHERE case_column = ?"
        return next((cases for (cases,) in self._database.rows(query, [self._case_column])), None)

    def set_budget(self, cases: int) -> None:
        if cases < 1:
            raise InputError("A budget is at least one case.")
        with self._database.transaction() as database:
            query = "INSERT OR REPLACE INTO review_budgets VALUES (?, ?)"
            database.execute(query, [self._case_column, cases])

    def claims(self) -> dict[str, str]:
        """Case id -> who holds it, as `person` spells the name."""
        query = f"SELECT case_id, holder FROM review_claims WHERE case_column = :column AND {_LIVE}"
        return dict(self._database.rows(query, self._values()))

    def claim(self, case_id: str, reviewer: str) -> bool:
        """Takes the case in place of the last, or renews it. False if someone else holds it."""
        values = self._values(case_id=case_id, holder=person(reviewer))
        is_fresh = (
            "SELECT 1 FROM review_claims WHERE case_column = :column AND case_id = :case_id "
            f"AND holder = :holder AND abs(:now - since) < {_RENEW_AFTER_SECONDS}"
        )
        if self._database.rows(is_fresh, values):
            return True
        with self._database.transaction() as database:
            database.execute(
                "DELETE FROM review_claims WHERE case_column = :column "
                f"AND (holder = :holder OR NOT {_LIVE})",
                values,
            )
            take = "INSERT OR IGNORE INTO review_claims VALUES (:column, :case_id, :holder, :now)"
            return database.execute(take, values).rowcount == 1

    def take_case(
        self,
        review: Review,
        reviewer: str,
        *,
        among: Mask,
        new: bool,
        second_opinions: bool,
        passed: Collection[int],
    ) -> int | None:
        """`next_case`, claimed."""
        ids, closed = review.ranking.log.case_ids, set(passed)
        choose = partial(self.next_case, review, reviewer, among=among, new=new)
        while (case := choose(second_opinions=second_opinions, passed=closed)) is not None:
            # While we chose, a colleague may have taken this case, or even finished it.
            is_ours = self.claim(ids[case], reviewer)
            if is_ours and self._verdicts.standings().get(ids[case]) == review.cases.get(case):
                return case
            closed.add(case)
        return None

    def next_case(
        self,
        review: Review,
        reviewer: str,
        *,
        among: Mask,
        new: bool = True,
        second_opinions: bool = False,
        passed: Collection[int] = (),
    ) -> int | None:
        """The position of the case for this reviewer, not yet claimed; None if there is none.

        First comes the one that they hold; then those on which a second opinion was asked, or with
        `second_opinions` any that only others have judged; then, with `new`, the best new case.
        """
        ids, me = review.ranking.log.case_ids, person(reviewer)
        held = {ids.index_of(case_id): holder for case_id, holder in self.claims().items()}
        closed = {*passed, *(case for case in held if case is not None and held[case] != me)}
        others = [
            (not case.awaits_second_opinion, len(case.opinions), place)
            for place, case in review.cases.items()
            if (second_opinions or case.awaits_second_opinion) and not case.opinion_of(reviewer)
            if among[place] and place not in closed
        ]
        # Within a level they keep the order of review, which gives no verdict away.
        waiting = [place for *_, place in sorted(others, key=lambda other: other[:2])]
        for case in held:
            is_open = case is not None and among[case] and case not in closed
            if is_open and (case in waiting or (new and case not in review.cases)):
                return case
        if waiting or not new:
            return next(iter(waiting), None)
        return next(iter(review.learned.next_cases(exclude=closed, in_view=among).tolist()), None)

    def _values(self, **others: str) -> dict[str, object]:
        return {"column": self._case_column, "now": self._clock(), **others}
