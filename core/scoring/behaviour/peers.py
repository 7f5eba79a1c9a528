"""Peer groups: entities that were alike in the first half of a log, compared in the second."""

from dataclasses import dataclass
from datetime import date

import numpy as np
import polars as pl

from ...arrays import Ints
from ...errors import InputError
from ...log import EventLog
from ...memo import per_log
from .activity import entity_cases, named
from .calendar import EVERY, Unit, periods_of

MOST_PEERS, FEWEST_PEERS = 20, 5
FEWEST_CASES = 3  # in the first half
_LEAST_SPREAD = 0.15  # of logarithms


@dataclass(frozen=True, eq=False)
class PeerGroups:
    """`table` has `entity`, `currency`, `before`, `after`, `expected` and `distance`.

    The figures are totals, or numbers of cases where the log has no amounts. `expected` is
    `after` at the peers' median growth, and `distance` counts their robust standard deviations.
    """

    table: pl.DataFrame
    peers: Ints  # rows of `table` by `MOST_PEERS` rows of it, nearest first; -1 for none
    second_half: date  # its first day

    def peers_of(self, entity: str, currency: str) -> list[str]:
        is_it = (self.table["entity"] == entity) & (self.table["currency"] == currency)
        rows = self.peers[is_it.to_numpy()].ravel()
        return self.table["entity"].gather(rows[rows >= 0]).to_list()

    def furthest_first(self) -> pl.DataFrame:
        table = self.table.drop_nulls("distance")
        return table.sort(pl.col("distance").abs(), descending=True, maintain_order=True)


@per_log
def find_peer_groups(log: EventLog, column: str) -> PeerGroups:
    """Peers share a currency, and are nearest in their number of cases and typical amount."""
    from scipy.spatial import KDTree

    cases = _measured(log, column)
    days = periods_of(cases["day"], "day")
    if len(days) < 2:
        raise InputError("Peer groups need cases on more than one day. Widen the filters.")
    is_early, value = pl.col("day") < days[len(days) // 2], pl.col("value")
    table = cases.group_by("entity", "currency").agg(
        cases=is_early.sum(),
        typical=value.filter(is_early).median(),
        before=value.filter(is_early).sum(),
        after=value.filter(~is_early).sum(),
    )
    table = named(table.filter(pl.col("cases") >= FEWEST_CASES)).sort("currency", "entity")
    profile = np.arcsinh(table.select("cases", "typical").to_numpy().astype(float))
    # Growth, not size, is compared: the largest entity has only smaller peers.
    before = np.arcsinh(table["before"].to_numpy())
    growth = np.arcsinh(table["after"].to_numpy()) - before
    peers = np.full((table.height, MOST_PEERS), -1)
    usual, distance = np.full((2, table.height), np.nan)
    for _, group in table.with_row_index().group_by("currency"):
        rows = group["index"].to_numpy()
        count = min(MOST_PEERS, len(rows) - 1, max(len(rows) // 4, FEWEST_PEERS))
        if count < FEWEST_PEERS:
            continue
        nearest = rows[KDTree(profile[rows]).query(profile[rows], count + 1)[1]]
        itself_last = np.argsort(nearest == rows[:, None], axis=1, kind="stable")
        peers[rows, :count] = nearest = np.take_along_axis(nearest, itself_last, 1)[:, :count]
        usual[rows] = np.median(growth[nearest], axis=1)
        spread = 1.4826 * np.median(np.abs(growth[nearest] - usual[rows, None]), axis=1)
        least = np.maximum(_LEAST_SPREAD, group["cases"].to_numpy() ** -0.5)
        distance[rows] = (growth[rows] - usual[rows]) / np.maximum(spread, least)
    table = table.select("entity", "currency", "before", "after")
    table = table.with_columns(expected=np.sinh(before + usual), distance=distance).fill_nan(None)
    return PeerGroups(table, peers, days[len(days) // 2])


def beside_peers(
    log: EventLog, column: str, entity: str, currency: str, unit: Unit
) -> pl.DataFrame:
    """For each `period`: `own`, and the peers' quartiles `low`, `median` and `high`."""
    cases, names = _measured(log, column), find_peer_groups(log, column).peers_of(entity, currency)
    periods = periods_of(cases["day"], unit).to_frame()
    grid = periods.join(pl.DataFrame({"entity": [entity, *names]}), how="cross")
    chosen = cases.filter(pl.col("entity").is_in([entity, *names]), currency=currency)
    sums = named(chosen).group_by("entity", period=pl.col("day").dt.truncate(EVERY[unit]))
    table = grid.join(sums.agg(pl.col("value").sum()), ["entity", "period"], "left").fill_null(0)
    is_own = pl.col("entity") == entity
    others, shares = pl.col("value").filter(~is_own), {"low": 0.25, "median": 0.5, "high": 0.75}
    quartiles = {name: others.quantile(share, "linear") for name, share in shares.items()}
    own = pl.col("value").filter(is_own).sum()
    return table.group_by("period").agg(own=own, **quartiles).sort("period")


def _measured(log: EventLog, column: str) -> pl.DataFrame:
    cases = entity_cases(log, column)
    if log.has_amounts:
        return cases.with_columns(value="amount").drop_nulls("value")
    return cases.with_columns(value=1.0, currency=pl.lit(""))
