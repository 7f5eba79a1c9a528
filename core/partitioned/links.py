"""The default scorer's links between cases, over all partitions."""

from dataclasses import replace

import polars as pl

from ..scoring.detectors.default.amounts import AmountOfParty, party_totals
from ..scoring.detectors.default.identifiers import (
    IdentifierNorm,
    Owners,
    identifier_uses,
    values_a_case,
)
from ..scoring.detectors.default.links import LinkedColumns, Links
from .cluster import Held
from .joining import case_order
from .log import PartitionedLog


def merged_links(log: PartitionedLog, columns: LinkedColumns) -> Held[Links]:
    identifiers = [_identifier(log, column) for column in columns.identifiers]
    parties = [
        log.cluster.run(AmountOfParty.of, column, list(log.each(party_totals, column).values()))
        for column in columns.parties
    ]
    return log.cluster.run(_links, identifiers, parties)


def _links(identifiers: list[IdentifierNorm], parties: list[AmountOfParty]) -> Links:
    return Links(tuple(identifiers), tuple(parties))


def _identifier(log: PartitionedLog, column: str) -> Held[IdentifierNorm]:
    cluster, uses = log.cluster, list(log.each(identifier_uses, column).values())
    counts = [cluster.run(values_a_case, part) for part in uses]
    by_value = cluster.regroup(uses, pl.col("value").hash(), len(uses))
    owners = [cluster.run(_shared, part, log.n_cases) for part in by_value]
    return cluster.run(IdentifierNorm.of, column, counts, owners)


def _shared(uses: pl.DataFrame, n_cases: int) -> Owners:
    """A value that one case has to itself says nothing about this log, and there are millions."""
    owners = Owners.of(uses[case_order(uses["case_id"])], n_cases)
    return replace(owners, table=owners.table.filter(pl.col("cases") > 1))
