"""The options that name a database's table or query in place of a log's file."""

import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from typer import Option

from ..errors import InputError
from ..progress import Progress
from ..reading.database.extracting import from_database
from ..reading.sources import Source
from ..settings_files import read_settings_file
from . import output

DatabaseOption = Annotated[
    str | None,
    Option("--database", metavar="NAME", help="Read from this named connection, in place of LOG."),
]
TableOption = Annotated[
    str | None, Option("--table", metavar="NAME", help="The database's table or view.")
]
QueryOption = Annotated[str | None, Option("--query", metavar="SQL", help="One SELECT statement.")]
QueryFileOption = Annotated[
    Path | None, Option("--query-file", metavar="FILE", help="A file that holds the query.")
]
SaveExtractOption = Annotated[
    Path | None,
    Option(
        "--save-extract", metavar="FILE", help="Keep the database's rows, to read as LOG later."
    ),
]


@dataclass(frozen=True)
class DatabaseOptions:
    database: DatabaseOption = None
    table: TableOption = None
    query: QueryOption = None
    query_file: QueryFileOption = None
    save_extract: SaveExtractOption = None

    def check(self, paths: list[Path], *, log_is_needed: bool) -> None:
        given = sum(value is not None for value in (self.table, self.query, self.query_file))
        if self.database is None:
            if given or self.save_extract:
                raise InputError("Name the connection to read from with --database.")
            if log_is_needed and not paths:
                raise InputError("Missing argument LOG. Name the log's file, or a --database.")
        elif paths:
            raise InputError("Give either the log's file or --database, not both.")
        elif given != 1:
            raise InputError("With --database, give one of --table, --query and --query-file.")

    def extract(self, progress: Progress) -> Source:
        source = from_database(
            self.database or "", table=self.table, query=self._sql(), progress=progress
        )
        if self.save_extract:
            with output.output_file(self.save_extract) as file, source.path.open("rb") as rows:
                shutil.copyfileobj(rows, file)
            output.inputs.add(self.save_extract.resolve())
        return source

    def _sql(self) -> str | None:
        if self.query_file is None:
            return self.query
        output.inputs.add(self.query_file.resolve())
        return read_settings_file(self.query_file).decode("utf-8-sig", "surrogateescape")
