"""Conditions that can say, for each case that meets them, what in the log shows it."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np
import polars as pl

from ..arrays import Ints, Mask, marked, run_starts
from ..errors import InputError
from ..formatting import listed, quoted
from ..log import EventLog
from ..memo import per_log
from .condition import Condition
from .values import Names

Facts = dict[str, Ints]  # arrays of one length; "case" is among them, and never falls


@dataclass(frozen=True)
class Proven(Condition):
    @abstractmethod
    def facts(self, log: EventLog) -> Facts:
        """A row for each time that a case meets the condition."""

    @abstractmethod
    def sentences(self, log: EventLog, facts: Facts) -> pl.Series:
        """One for each row."""

    def matches(self, log: EventLog) -> Mask:
        return marked(_first_facts(log, self)["case"], log.n_cases)

    def evidence(self, log: EventLog, cases: Ints) -> pl.Series:
        """The first instance in each of `cases`, which must all match."""
        facts = _first_facts(log, self)
        rows = np.searchsorted(facts["case"], cases)
        return self.sentences(log, {name: values[rows] for name, values in facts.items()})


@per_log
def _first_facts(log: EventLog, condition: Proven) -> Facts:
    facts = condition.facts(log)
    is_first = run_starts(facts["case"])
    return {name: values[is_first] for name, values in facts.items()}


def first_in_each_case(log: EventLog, events: Mask) -> Ints:
    """For each case its first marked event, or -1."""
    found = np.flatnonzero(events)
    found = found[run_starts(log.case[found])]
    firsts = np.full(log.n_cases, -1)
    firsts[log.case[found]] = found
    return firsts


def require(present: object, what: str) -> None:
    if not present:
        raise InputError(f"This log has no {what}. Choose their column first.")


def either(activities: Names) -> str:
    return listed(map(quoted, activities), "or", most=3)
