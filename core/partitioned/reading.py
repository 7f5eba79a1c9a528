"""Reading a log on a cluster. What a file cannot settle is settled once, for all partitions."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from ..errors import InputError
from ..formatting import quoted
from ..log import EventLog
from ..reading.accounts import guess_system_accounts, named_as_systems
from ..reading.importer import import_table, without_ignored
from ..reading.interpret import interpret
from ..reading.settings import ReadSettings
from ..reading.sources import Source
from ..reading.spellings import lookalikes
from ..reading.stack import refuse_copies
from ..reading.table import Table, as_text
from ..roles import Roles
from .account import Account, Receipt, merged_account
from .cluster import Cluster, Held
from .log import PartitionedLog
from .shuffling import Chunk, batches_of, chunks_of, joined_tables, pieces_by_case, read_batch


def read_partitioned(
    cluster: Cluster, files: Sequence[Source], asked: ReadSettings
) -> tuple[PartitionedLog, Account]:
    batches = batches_of(chunks_of(files))
    names = tuple(file.name for file in files)
    settled, roles, first = cluster.value(
        cluster.run(_settle, batches[0], names, asked), "Finding the columns"
    )
    if not settled.case:
        raise InputError("A cluster splits a log by case, so it needs an id. Name it with --case.")
    cluster.value(cluster.run(refuse_copies, [c.file for c in _firsts(batches)]), "Comparing files")
    pieces = pieces_by_case(cluster, batches, settled.case)
    spellings = _usual_spellings(cluster, pieces, settled)

    def read(as_text: tuple[str, ...]) -> tuple[list[Held[EventLog]], dict[int, Receipt]]:
        told = names, asked, settled, spellings, as_text
        logs, held = zip(*(cluster.run_apart(2, _read, own, *told) for own in pieces), strict=True)
        found = cluster.fetch(held, "Sorting rows by case")
        return list(logs), {number: receipt for number, receipt in enumerate(found) if receipt}

    results, receipts = read(())
    types = _common_types(list(receipts.values()))
    # One cell of text makes the whole column text, in every partition.
    if mixed := [
        name
        for name, kind in types.items()
        if kind == pl.String and any(r.types.get(name, kind) != kind for r in receipts.values())
    ]:
        results, receipts = read(tuple(mixed))
    _refuse_disagreement(list(receipts.values()), roles)
    parts = {number: results[number] for number in receipts}
    extents = {number: receipt.extent for number, receipt in receipts.items()}
    log = PartitionedLog(cluster, parts, extents, roles, types)
    pieces.clear()  # the workers may now forget them
    if asked.system_accounts is None and len(batches) > 1:
        log = replace(log, roles=replace(roles, system_accounts=_system_accounts(log)))
    return log, merged_account(files, first, list(receipts.values()), log.roles)


def _firsts(batches: list[list[Chunk]]) -> list[Chunk]:
    return [chunk for batch in batches for chunk in batch if not chunk.rows.start]


def _settle(
    batch: list[Chunk], names: tuple[str, ...], asked: ReadSettings
) -> tuple[ReadSettings, Roles, str]:
    """From the first rows, which are all of a log that one task can hold."""
    log, report = import_table(replace(read_batch(batch), files=names), None, asked)
    return report.settled, log.roles, report.roles_in_words()


def _usual_spellings(
    cluster: Cluster, pieces: list[list[Held[Table]]], settled: ReadSettings
) -> dict[str, str]:
    if not (settled.merge_activities and settled.activity):
        return {}
    counts = [cluster.run(_spellings, own, settled.activity) for own in pieces]
    return lookalikes(sum(cluster.fetch(counts, "Counting the activities"), Counter()))


def _spellings(pieces: list[Table], column: str) -> Counter[str]:
    table = joined_tables(pieces)
    return Counter(
        dict(as_text(table.cells[column]).drop_nulls().alias("name").value_counts().rows())
    )


def _read(
    pieces: list[Table],
    names: tuple[str, ...],
    asked: ReadSettings,
    settled: ReadSettings,
    spellings: dict[str, str],
    text_columns: tuple[str, ...],
) -> tuple[EventLog, Receipt] | tuple[None, None]:
    table = joined_tables(pieces)
    if not table.cells.height:
        return None, None
    table, _ = without_ignored(replace(table, files=names), None, asked.ignore)
    if spellings and settled.activity:
        activity = as_text(table.cells[settled.activity]).replace(spellings)
        table = replace(table, cells=table.cells.with_columns(activity))
    # Outcomes are read as text. The partition's roles give way to the whole log's afterwards.
    settled = replace(settled, outcomes=(*(settled.outcomes or ()), *text_columns))
    log, report = interpret(table, asked, settled)
    return log, Receipt.of(log, report)


def _common_types(receipts: list[Receipt]) -> dict[str, pl.DataType]:
    found: dict[str, set[pl.DataType]] = {}
    for receipt in receipts:
        for name, kind in receipt.types.items():
            found.setdefault(name, set()).add(kind)
    widest_first = (pl.String(), pl.Float64(), pl.Int64())
    return {
        name: next(k for k in (*widest_first, *kinds) if k in kinds)
        for name, kinds in found.items()
    }


def _refuse_disagreement(receipts: list[Receipt], roles: Roles) -> None:
    """Where only all the rows together show how to read them, a partition must not guess."""
    for setting in ("decimal", "date_format"):
        if len(found := {getattr(r.settled, setting) for r in receipts} - {None}) > 1:
            raise InputError(
                f"Some rows look like {quoted(min(found))} and others like {quoted(max(found))}. "
                f"Say which is meant with --{setting.replace('_', '-')}."
            )
    if any(receipt.currency != roles.currency for receipt in receipts):
        raise InputError(
            "A few amounts carry another currency's sign. On a cluster the currency needs a "
            "column of its own: export one, and name it with --currency."
        )
    if (
        any(r.borrows_offsets for r in receipts)
        or len({r.has_offsets for r in receipts} - {None}) > 1
    ):
        raise InputError(
            "Some times name their offset from UTC and others do not. Export them alike, or give "
            "--timezone to take the others as UTC."
        )


def _system_accounts(log: PartitionedLog) -> tuple[str, ...]:
    by_habit = log.cluster.run(guess_system_accounts, log.sample())
    by_name = log.each(_named_as_systems).values()
    found = log.cluster.fetch([by_habit, *by_name], "Telling people from programs")
    return tuple(sorted({name for names in found for name in names}))


def _named_as_systems(log: EventLog) -> tuple[str, ...]:
    return named_as_systems(log.resources)
