"""One person's turn at the review: what the page's tabs share."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import streamlit as st

from core.arrays import Mask
from core.scoring.shortlist import Shortlist
from core.workspace.history import Standing
from core.workspace.review import Review
from core.workspace.review_desk import Desk
from core.workspace.store import Workspace
from core.workspace.verdicts import Verdicts
from pages.widgets.capacity import current_shortlist
from pages.widgets.filters.state import Opened

SECOND_OPINIONS = "review second opinions"


@dataclass(frozen=True, eq=False)
class Sitting:
    opened: Opened
    review: Review
    reviewer: str

    @cached_property
    def verdicts(self) -> Verdicts:
        return Verdicts(Workspace.default(), self.opened.stored)

    @cached_property
    def desk(self) -> Desk:
        return Desk(Workspace.default(), self.opened.stored)

    @cached_property
    def shortlist(self) -> Shortlist:
        return current_shortlist(self.opened, self.review.ranking)

    @cached_property
    def among(self) -> Mask:
        """The cases that the queue draws from."""
        marks = np.zeros(self.review.ranking.log.n_cases, dtype=bool)
        marks[self.shortlist.order] = True
        return marks

    @cached_property
    def budget(self) -> int:
        return self.desk.budget() or max(self.shortlist.size, 1)

    @property
    def gives_second_opinions(self) -> bool:
        return bool(st.session_state.get(SECOND_OPINIONS))

    @property
    def shown(self) -> str | None:
        """The id of the case in front of the reviewer. It stays until they move on."""
        case_id: str | None = st.session_state.get(self._key("case"))
        return case_id

    def show(self, case_id: str | None) -> None:
        st.session_state[self._key("case")] = case_id

    @property
    def passed(self) -> set[str]:
        """The ids of the cases that were skipped."""
        skipped: set[str] = st.session_state.setdefault(self._key("skipped"), set())
        return skipped

    def is_withheld(self, case: Standing) -> bool:
        """Whether others' verdicts must wait until this reviewer has given their own."""
        is_due = case.awaits_second_opinion or case.case_id == self.shown
        return (
            bool(self.reviewer)
            and (is_due or self.gives_second_opinions)
            and not case.opinion_of(self.reviewer)
        )

    @property
    def withholds(self) -> bool:
        """Totals and lessons can give away a verdict that is about to be checked."""
        return any(map(self.is_withheld, self.review.cases.values()))

    def open_cases(self) -> dict[int, Standing]:
        """The reviewed cases in view whose verdicts may be shown. Says what that leaves out."""
        in_view, cases = self.opened.selection.in_view, self.review.cases
        viewed = {place: case for place, case in cases.items() if in_view[place]}
        shown = {place: case for place, case in viewed.items() if not self.is_withheld(case)}
        notes = [self.review.notice or ""]
        if hidden := len(cases) - len(viewed):
            notes.append(f"Filters hide {hidden:,} of the reviewed cases.")
        if withheld := len(viewed) - len(shown):
            notes.append(f"Not shown until you have given your own opinion: {withheld:,}.")
        if any(notes):
            st.caption(" ".join(notes))
        return shown

    def _key(self, name: str) -> str:
        return f"review {name} {self.opened.stored.id} {self.reviewer.casefold()}"
