"""Drawing a sample: a pure function of the log and the plan."""

from dataclasses import replace

import numpy as np
import polars as pl

from ...amounts import (
    case_amounts,
    case_currencies,
    in_currency,
    require_amounts,
    require_settled_amounts,
    single_currency,
)
from ...arrays import Floats, Ints
from ...errors import InputError
from ...log import EventLog
from . import sample as parts
from .plan import SamplePlan
from .sample import PARTS, Sample

_CODE = {part: code for code, part in enumerate(PARTS.categories)}


def draw_sample(log: EventLog, plan: SamplePlan) -> Sample:
    """Key items are examined in full, and the rest is sampled.

    The sample's own plan names its currency, and only the key items that are in its population.
    """
    require_settled_amounts(log)
    if plan.method == "monetary":
        require_amounts(log, "A monetary-unit sample")
        plan = replace(plan, currency=single_currency(log, plan.currency))
    # By id, so that the order of the file's rows does not change the sample.
    by_id = log.case_ids.arg_sort().to_numpy()
    part, amounts = _parts_before_drawing(log, plan)[by_id], case_amounts(log)[by_id]
    rest = np.flatnonzero(part == _CODE[parts.NOT_SELECTED])
    if not len(rest) and _CODE[parts.KEY_ITEM] not in part:
        raise InputError(
            "No case has a positive amount, so there are no monetary units to draw. Take an "
            "attribute sample, or check the amount column."
        )
    interval = None
    # NumPy keeps a bit generator's raw output the same in every release, unlike its shuffles.
    draws = np.random.PCG64(plan.seed).random_raw(len(rest) + 1)
    rest = rest[np.argsort(draws[1:], kind="stable")]
    if len(rest) <= plan.size:
        part[rest] = _CODE[parts.WHOLE]
    elif plan.method == "attribute":
        part[rest[: plan.size]] = _CODE[parts.SAMPLED]
    else:
        interval = float(amounts[rest].sum()) / plan.size
        hit = _holders_of_units(amounts[rest], interval, plan.size, start=int(draws[0]) / 2**64)
        part[rest[hit]] = _CODE[parts.SAMPLED]
        part[rest[amounts[rest] >= interval]] = _CODE[parts.LARGE]
    cases = pl.DataFrame(
        {
            "case_id": log.case_ids.gather(by_id),
            "part": PARTS.categories.cast(PARTS).gather(part),
            "amount": pl.Series(amounts, nan_to_null=True),
            "currency": case_currencies(log).gather(by_id),
        }
    )
    key_items = tuple(cases.filter(part=parts.KEY_ITEM)["case_id"])
    return Sample(plan=replace(plan, key_items=key_items), cases=cases, interval=interval)


def _parts_before_drawing(log: EventLog, plan: SamplePlan) -> Ints:
    part = np.full(log.n_cases, _CODE[parts.NOT_SELECTED])
    amounts, foreign = case_amounts(log), ~in_currency(log, plan.currency)
    if plan.method == "monetary":
        part[amounts == 0] = _CODE[parts.ZERO]
        part[amounts < 0] = _CODE[parts.NEGATIVE]
        part[np.isnan(amounts)] = _CODE[parts.NO_AMOUNT]
        foreign &= ~np.isnan(amounts) | (case_currencies(log) != "").to_numpy()
    part[log.case_ids.is_in(plan.key_items).to_numpy()] = _CODE[parts.KEY_ITEM]
    part[foreign] = _CODE[parts.OTHER_CURRENCY]
    return part


def _holders_of_units(amounts: Floats, interval: float, size: int, *, start: float) -> Ints:
    """Lays the amounts end to end, and takes one unit in each interval."""
    units = (start + np.arange(size)) * interval
    return np.asarray(np.searchsorted(np.cumsum(amounts)[:-1], units, side="right"))
