"""Parquet files, whose rows may be in any order, become tables that each hold whole cases."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import polars as pl

from ..errors import InputError
from ..reading.case_ids import case_ids
from ..reading.formats.typed import parquet_rows, parquet_shape
from ..reading.sources import Source, check_is_file
from ..reading.stack import naming, stacked
from ..reading.table import Table
from .cluster import Cluster, Held, rows_by_remainder

# Each is the most rows, and the most cells, that one task holds.
CHUNK_SIZE = (2_000_000, 16_000_000)
PARTITION_SIZE = (1_000_000, 10_000_000)


@dataclass(frozen=True)
class Chunk:
    """Consecutive rows of one file."""

    file: Source
    place: int  # of the file among all
    rows: range
    width: int

    def table(self) -> Table:
        if not self.file.path.is_file():
            raise InputError(
                f"A worker cannot read {self.file.path}. Every worker needs the files at the same "
                "path, such as on a shared drive."
            )
        with naming(self.file):
            table = parquet_rows(self.file, self.rows)
        origin = table.origin.with_columns(source_file=pl.lit(self.place, pl.UInt16))
        return replace(table, origin=origin, files=(self.file.name,))


def chunks_of(files: Sequence[Source]) -> list[Chunk]:
    chunks = []
    for place, file in enumerate(files):
        check_is_file(file)
        if file.head(4) != b"PAR1":
            raise InputError(
                f"A cluster reads Parquet files, and {file.name} is none. Write it as one with "
                "`casetrail convert`, or leave out --scheduler."
            )
        with naming(file):
            height, width = parquet_shape(file)
        size = _rows_in(CHUNK_SIZE, width)
        absolute = replace(file, path=file.path.absolute())
        for first in range(0, max(height, 1), size):
            chunks.append(Chunk(absolute, place, range(first, min(first + size, height)), width))
    return chunks


def batches_of(chunks: Sequence[Chunk]) -> list[list[Chunk]]:
    """Consecutive chunks that one task can hold, so that many small files make few tasks."""
    batches: list[list[Chunk]] = []
    room = 0
    for chunk in chunks:
        if not batches or len(chunk.rows) > room:
            batches.append([])
            room = _rows_in(CHUNK_SIZE, chunk.width)
        batches[-1].append(chunk)
        room -= len(chunk.rows)
    return batches


def read_batch(chunks: Sequence[Chunk]) -> Table:
    return joined_tables([chunk.table() for chunk in chunks])


def pieces_by_case(
    cluster: Cluster, batches: list[list[Chunk]], case: tuple[str, ...]
) -> list[list[Held[Table]]]:
    """For each partition, the tables to join. Tied times need the order of the files kept."""
    chunks = [chunk for batch in batches for chunk in batch]
    size = _rows_in(PARTITION_SIZE, max(chunk.width for chunk in chunks))
    count = max(-(-sum(len(chunk.rows) for chunk in chunks) // size), cluster.n_workers)
    return cluster.exchange(batches, partial(_cut_by_case, case), count)


def _rows_in(size: tuple[int, int], width: int) -> int:
    return max(min(size[0], size[1] // max(width, 1)), 1)


def joined_tables(tables: list[Table]) -> Table:
    if len(tables) == 1:
        return tables[0]
    table = stacked(tables, tuple(table.files[0] for table in tables))
    return replace(table, origin=pl.concat(part.origin for part in tables), files=tables[0].files)


def _cut_by_case(case: tuple[str, ...], batch: list[Chunk], count: int) -> list[Table]:
    table = read_batch(batch)
    with naming(batch[0].file):
        case = tuple(map(table.column, case))
    # A row with no id goes with its neighbour, so that no partition has only such rows.
    keys = case_ids(table.cells, case).forward_fill().backward_fill().hash()
    return [
        replace(table, cells=table.cells[rows], origin=table.origin[rows])
        for rows in rows_by_remainder(keys, count)
    ]
