"""A review's history, and where each case stands after it."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from ..errors import InputError
from .marks import LONGEST_NOTE

Verdict = Literal["key item", "not a key item", "unsure"]
Outcome = Literal["open", "cleared", "confirmed"]
Status = Verdict | Literal["disputed"]
VERDICTS: tuple[Verdict, ...] = ("key item", "not a key item", "unsure")
OUTCOMES: tuple[Outcome, ...] = ("open", "cleared", "confirmed")
LONGEST_NAME = 200


@dataclass(frozen=True, kw_only=True)
class Entry:
    """One thing that a reviewer did. It has exactly one of `verdict`, `outcome` and `undoes`."""

    id: str  # stays the same wherever the entry is carried
    case_id: str
    reviewer: str
    at: str  # ISO 8601, with its offset
    verdict: Verdict | None = None
    outcome: Outcome | None = None
    undoes: str | None = None  # the id of the entry that no longer counts
    note: str = ""
    asks_second_opinion: bool = False  # with a verdict
    error_amount: float | None = None  # with an outcome, in the case's currency
    evidence: str = ""  # with an outcome: where the evidence is filed
    origin: str = ""  # where it was first recorded; empty if here

    def __post_init__(self) -> None:
        if [self.verdict, self.outcome, self.undoes].count(None) != 2:
            raise InputError("An entry of a review holds one verdict, one outcome or one undo.")
        if self.verdict not in (None, *VERDICTS):
            raise InputError('A verdict is "key item", "not a key item" or "unsure".')
        if self.outcome not in (None, *OUTCOMES):
            raise InputError('An outcome is "open", "cleared" or "confirmed".')
        if not 0 < len(self.reviewer.strip()) <= LONGEST_NAME:
            raise InputError(f"Give the reviewer's name, in at most {LONGEST_NAME} characters.")
        if max(len(self.note), len(self.evidence)) > LONGEST_NOTE:
            raise InputError(f"A note holds at most {LONGEST_NOTE:,} characters. Shorten it.")
        if self.error_amount is not None and not math.isfinite(self.error_amount):
            raise InputError("An error amount is a number. Leave it empty if there is none.")
        try:
            has_offset = self.time.tzinfo is not None
        except ValueError:
            has_offset = False
        if not has_offset:
            raise InputError("An entry's time is written like 2025-03-04T09:30:00+00:00.")

    @property
    def time(self) -> datetime:
        return datetime.fromisoformat(self.at)


@dataclass(frozen=True)
class Standing:
    """Where a reviewed case stands."""

    case_id: str
    opinions: tuple[Entry, ...]  # each reviewer's latest verdict, oldest first
    follow_up: Entry | None  # the latest outcome

    @property
    def status(self) -> Status:
        """The majority of those who were sure; `disputed` if they are evenly split."""
        votes = Counter(entry.verdict for entry in self.opinions)
        lead = votes["key item"] - votes["not a key item"]
        if lead:
            return "key item" if lead > 0 else "not a key item"
        return "disputed" if votes["key item"] else "unsure"

    @property
    def confidence(self) -> float:
        """The share of the case's reviewers who are behind its status; NaN if none was sure."""
        votes = Counter(entry.verdict for entry in self.opinions)
        return (max(votes["key item"], votes["not a key item"]) or math.nan) / len(self.opinions)

    @property
    def is_key_item(self) -> bool:
        """A tie, or a confirmed outcome, keeps a case on the list: no finding is voted away."""
        if self.follow_up and self.follow_up.outcome == "confirmed":
            return any(entry.verdict == "key item" for entry in self.opinions)
        return self.status in ("key item", "disputed")

    @property
    def outcome(self) -> Outcome | None:
        if not self.is_key_item:
            return None
        return (self.follow_up and self.follow_up.outcome) or "open"

    @property
    def label(self) -> bool | None:
        """What a model may learn: an outcome outranks the verdicts, and doubt teaches nothing."""
        if self.outcome in ("cleared", "confirmed"):
            return self.outcome == "confirmed"
        return {"key item": True, "not a key item": False}.get(self.status)

    @property
    def awaits_second_opinion(self) -> bool:
        """Whether one was asked for, and nobody else has given a verdict since."""
        return self.opinions[-1].asks_second_opinion

    def opinion_of(self, reviewer: str) -> Entry | None:
        wanted = person(reviewer)
        return next((entry for entry in self.opinions if person(entry.reviewer) == wanted), None)


Standings = Mapping[str, Standing]


def person(name: str) -> str:
    """What makes two spellings of a name one reviewer. A signed-in one is their address.

    >>> person("Auditor  1"), person("Auditor 1 <a1@example.org>")
    ('auditor 1', 'a1@example.org')
    """
    if signed := re.search(r"(?:^| )<([^<>\s]+@[^<>\s]+)>$", name):
        return signed[1]
    return " ".join(name.split()).casefold()


def in_force(history: Iterable[Entry]) -> list[Entry]:
    """The verdicts and outcomes that have not been undone."""
    entries = list(history)
    undone = {entry.undoes for entry in entries}
    return [entry for entry in entries if entry.undoes is None and entry.id not in undone]


def standings(history: Iterable[Entry]) -> dict[str, Standing]:
    """Each case with a verdict in force, by id, in the order of their first verdicts."""
    opinions: dict[str, dict[str, Entry]] = {}
    outcomes: dict[str, Entry] = {}
    for entry in in_force(history):
        if entry.outcome:
            outcomes[entry.case_id] = entry
        else:
            by_reviewer = opinions.setdefault(entry.case_id, {})
            by_reviewer.pop(person(entry.reviewer), None)
            by_reviewer[person(entry.reviewer)] = entry
    return {
        case_id: Standing(case_id, tuple(by_reviewer.values()), outcomes.get(case_id))
        for case_id, by_reviewer in opinions.items()
    }
