"""Streaming XML, for XES and MXML. Entities are never expanded or fetched."""

from collections.abc import Callable
from dataclasses import dataclass, field
from xml.parsers import expat

import numpy as np
import polars as pl

from ...errors import InputError
from ...naming import unused_name
from ..limits import check_shape
from ..sources import Source
from ..table import SparseColumns, Table, numbered

CASE, ACTIVITY = "case:concept:name", "concept:name"
_ENDS_EARLY = {
    expat.errors.codes[message]
    for message in (
        expat.errors.XML_ERROR_NO_ELEMENTS,
        expat.errors.XML_ERROR_UNCLOSED_TOKEN,
        expat.errors.XML_ERROR_PARTIAL_CHAR,
        expat.errors.XML_ERROR_UNCLOSED_CDATA_SECTION,
    )
}


def parse_xml(
    source: Source,
    start: Callable[[str, dict[str, str]], None],
    end: Callable[[str], None] | None = None,
    text: Callable[[str], None] | None = None,
) -> None:
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = text
    parser.StartDoctypeDeclHandler = _refuse_definitions
    try:
        with source.path.open("rb") as file:
            parser.Parse(file.read(1 << 16).lstrip(b" \t\r\n"), False)
            while chunk := file.read(1 << 22):
                parser.Parse(chunk, False)
        parser.Parse(b"", True)
    except InputError:
        raise
    except expat.ExpatError as error:
        if error.code in _ENDS_EARLY:
            problem = f"is truncated: it stops in line {error.lineno:,}, before its closing tags"
        else:
            problem = f"is damaged in line {error.lineno:,}: {expat.ErrorString(error.code)}"
        raise InputError(f"The file {problem}. Copy or export it again.") from error
    except (LookupError, ValueError) as error:
        raise InputError(
            "The file declares an encoding that cannot be read. Export it again as UTF-8."
        ) from error


def _refuse_definitions(
    name: str, system_id: str | None, public_id: str | None, has_definitions: bool
) -> None:
    if has_definitions or system_id:
        raise InputError(
            "The file has a DOCTYPE that can define XML entities, which are never expanded or "
            "fetched. Remove the DOCTYPE, or export the file again."
        )


@dataclass
class Traces:
    """Cases and their events as an XML reader finds them, under the keys of the XES standard."""

    cases: SparseColumns = field(default_factory=SparseColumns)
    events: SparseColumns = field(default_factory=SparseColumns)
    case_of_event: list[int] = field(default_factory=list)  # -1 outside any case
    n_cases: int = 0
    number_keys: set[str] = field(default_factory=set)

    def to_table(self) -> Table:
        if not self.case_of_event:
            raise InputError("The file holds no events. Export the log again with its events.")
        check_shape(len(self.case_of_event), len(self.cases) + len(self.events))
        events = self.events.to_frame(len(self.case_of_event))
        cases = self.cases.to_frame(self.n_cases + 1)  # the last, empty row is for "no case"
        ids, notices = self._ids(cases)
        owner = np.array(self.case_of_event) % (self.n_cases + 1)
        # pm4py can leave the case's own attributes on its events as well.
        columns = {CASE: ids.gather(owner)} | events.drop(CASE, strict=False).to_dict()
        if CASE in events.columns:
            columns[CASE] = columns[CASE].fill_null(events[CASE])
        points = set(self.number_keys)
        for values in cases.drop(ACTIVITY, strict=False):
            name = f"case:{values.name}" if values.name in columns else values.name
            columns[unused_name(name, columns)] = values.gather(owner)
            points |= {name} if values.name in points else set()
        is_empty = np.bincount(owner, minlength=self.n_cases + 1) == 0
        return Table(
            pl.DataFrame(columns),
            numbered(len(owner)),
            notices=notices,
            point_columns=frozenset(points),
            known_roles={"case": CASE, "activity": ACTIVITY},
            cases_without_events=tuple(ids.filter(is_empty).drop_nulls()),
        )

    def _ids(self, cases: pl.DataFrame) -> tuple[pl.Series, tuple[str, ...]]:
        numbers = pl.Series(
            [*(f"trace {n + 1}" for n in range(self.n_cases)), None], dtype=pl.String
        )
        ids = cases.get_column(ACTIVITY, default=numbers.clear(len(numbers)))
        notices = []
        if unnamed := ids.null_count() - 1:
            notices.append(f"Traces without a name ({unnamed:,}) are named by their position.")
        if repeated := len(ids.drop_nulls()) - ids.drop_nulls().n_unique():
            notices.append(f"Traces that repeat another's name ({repeated:,}) joined its case.")
        return ids.fill_null(numbers), tuple(notices)
