"""XES. Values stay text, so that nothing is rounded or defaulted on the way in."""

from ..limits import MAX_NESTING, too_deep
from ..settings import ReadSettings
from ..sources import Source
from ..table import SparseColumns, Table
from .xml_stream import Traces, parse_xml

_VALUE_TAGS = frozenset(("string", "date", "int", "boolean", "id"))


def read_xes(source: Source, settings: ReadSettings) -> Table:
    traces = Traces()
    case_of_event, number_keys = traces.case_of_event, traces.number_keys
    # Closures over local names: these run for every tag, and attribute lookups would double that.
    keys = [""] * (MAX_NESTING + 1)  # the key of the open attribute at each depth
    depth = row = owner_depth = 0
    case = -1
    owner: SparseColumns | None = None  # None in <global> and the log's own attributes

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth, row, owner, owner_depth, case
        depth += 1
        if depth > MAX_NESTING:
            raise too_deep()
        key = attributes.get("key")
        if key is None:
            tag = tag.rpartition(":")[2]
            keys[depth] = keys[depth - 1]  # <values> wraps a list's items and adds no name
            if tag == "event" and depth == (2 if case < 0 else 3):
                owner, owner_depth, row = traces.events, depth, len(case_of_event)
                case_of_event.append(case)
            elif tag == "trace" and depth == 2:
                case = traces.n_cases
                owner, owner_depth, row = traces.cases, depth, case
                traces.n_cases += 1
        elif owner is not None:
            if depth > owner_depth + 1:
                key = f"{keys[depth - 1]}/{key}"
            keys[depth] = key
            value = attributes.get("value")
            if value is not None:
                rows, values = owner[key]
                rows.append(row)
                values.append(value)
                if tag not in _VALUE_TAGS:
                    number_keys.add(key)

    def end(tag: str) -> None:
        nonlocal depth, row, owner, owner_depth, case
        if depth == owner_depth:
            if depth == 3:  # back in the trace, whose attributes may follow its events
                owner, owner_depth, row = traces.cases, 2, case
            else:
                owner, owner_depth, case = None, 0, -1
        depth -= 1

    parse_xml(source, start, end)
    return traces.to_table()
