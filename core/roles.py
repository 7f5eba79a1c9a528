"""What each column of a log means."""

from dataclasses import dataclass
from typing import Literal

Lifecycle = Literal["fold", "all", "complete", "named"]
CaseAmount = Literal["first", "last", "max", "sum"]


@dataclass(frozen=True, kw_only=True)
class Roles:
    """Source column names by role. `None` says that the log has no such column.

    The first six became the log's own event columns. The others name columns of
    `EventLog.attributes`.
    """

    case: tuple[str, ...] = ()
    activity: str | None = None
    timestamp: str | None = None
    start: str | None = None
    resource: str | None = None
    amount: str | None = None

    transition: str | None = None
    currency: str | None = None
    label: str | None = None
    outcomes: tuple[str, ...] = ()  # known only afterwards, such as a status or a decision
    entities: tuple[str, ...] = ()  # who or what a case is about: customer, vendor, device
    dates: tuple[str, ...] = ()
    ignored: tuple[str, ...] = ()

    system_accounts: tuple[str, ...] = ()  # performers that are no person
    case_amount: CaseAmount | None = None  # None: not chosen, so the last value counts

    @property
    def never_evidence(self) -> frozenset[str]:
        """The attribute columns that no scorer may read."""
        single = (self.label, self.transition)
        return frozenset((*filter(None, single), *self.outcomes, *self.dates, *self.ignored))
