"""What ties particular cases to each other: a shared identifier, or the same customer or vendor.

Unlike what is usual, a sample cannot show it, so it always comes from every case.
"""

from dataclasses import dataclass

from ....log import EventLog
from .amounts import AmountOfParty, party_totals
from .identifiers import IdentifierNorm, Owners, identifier_columns, identifier_uses, values_a_case


@dataclass(frozen=True)
class LinkedColumns:
    identifiers: tuple[str, ...]
    parties: tuple[str, ...]

    @classmethod
    def of(cls, log: EventLog) -> "LinkedColumns":
        return cls(tuple(identifier_columns(log)), log.roles.entities if log.has_amounts else ())


@dataclass(frozen=True, eq=False)
class Links:
    identifiers: tuple[IdentifierNorm, ...]
    parties: tuple[AmountOfParty, ...]


def links_in(log: EventLog, columns: LinkedColumns) -> Links:
    def identifier(column: str) -> IdentifierNorm:
        uses = identifier_uses(log, column)
        return IdentifierNorm.of(column, [values_a_case(uses)], [Owners.of(uses, log.n_cases)])

    return Links(
        tuple(map(identifier, columns.identifiers)),
        tuple(AmountOfParty.of(column, [party_totals(log, column)]) for column in columns.parties),
    )
