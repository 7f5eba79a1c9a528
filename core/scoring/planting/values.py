"""Schemes that change a case's amount or one of its identifiers."""

from functools import cache

import numpy as np
import polars as pl
from numpy.random import Generator

from ...amounts import case_amounts, case_currencies
from ...arrays import Floats, Ints
from ...formatting import money, quoted
from ...log import EventLog
from ..detectors.default.identifiers import identifier_columns
from .habits import ENOUGH, RARE, Habits
from .plant import CannotPlantError, Plant, Planter

_FACTORS = (3, 5, 10)
# Shared values are often what a log's own findings look like, so more of them are tolerated.
MOST_SHARING = 0.05


def inflated_amount(habits: Habits) -> Planter:
    log = habits.log
    if not log.has_amounts:
        raise CannotPlantError("The log has no amounts.")
    amounts, currencies = case_amounts(log), case_currencies(log)
    of_steps = log.events["amount"].to_numpy()

    @cache
    def peers(currency: str) -> Floats:
        return np.sort(amounts[(currencies == currency).to_numpy() & ~np.isnan(amounts)])

    def plant(case: int, random: Generator) -> Plant | None:
        factor, currency = int(random.choice(_FACTORS)), currencies[case]
        old, others = amounts[case], peers(currency)
        if not old > 0 or len(others) < ENOUGH:
            return None
        if len(others) - np.searchsorted(others, old * factor) > RARE * len(others):
            return None
        events, new = habits.events(case), money(old * factor, currency)
        return Plant(
            case=case,
            story=f"Raised the amount from {money(old)} to {new}.",
            rows=events,
            changes={"amount": dict(enumerate(of_steps[events] * factor))},
            amount=old * factor,
            mention=new,
        )

    return plant


def shared_identifier(habits: Habits) -> Planter:
    log = habits.log
    if not (columns := identifier_columns(log)):
        raise CannotPlantError("The log has no identifier, such as an invoice number or a device.")
    private = {name: found for name in columns if len(found := _own_values(log, name))}

    def plant(case: int, random: Generator) -> Plant | None:
        if not private:
            return None
        name = list(private)[random.integers(len(private))]
        source = int(random.choice(private[name]))
        events, partner = habits.events(case), int(log.case[source])
        if partner == case or not np.isin(events, private[name]).any():
            return None
        column = log.attributes[name]
        value = quoted(column.gather([source]).cast(pl.String).item())
        return Plant(
            case=case,
            story=f"Gave it {quoted(name)} {value} of case {quoted(log.case_ids[partner])}.",
            rows=events,
            borrowed={name: dict.fromkeys(column.gather(events).is_not_null().arg_true(), source)},
            partner=partner,
            mention=value,
        )

    return plant


def _own_values(log: EventLog, column: str) -> Ints:
    """An event of each case with one value that is its own. None unless nearly all are such."""
    uses = pl.DataFrame({"case": log.case, "value": log.attributes[column]}).with_row_index("event")
    uses = uses.drop_nulls().unique(["case", "value"], keep="first", maintain_order=True)
    having = uses["case"].n_unique()
    sharing = uses.filter(pl.col("value").is_duplicated())["case"].n_unique()
    own = uses.filter(pl.col("value").is_unique() & pl.col("case").is_unique())
    is_private = sharing <= MOST_SHARING * having and own.height >= max(having / 2, ENOUGH)
    return own["event"].to_numpy().astype(np.int64)[: own.height * is_private]
