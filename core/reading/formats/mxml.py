"""MXML, the format before XES."""

from ..limits import check_nesting
from ..settings import ReadSettings
from ..sources import Source
from ..table import Table
from .xml_stream import ACTIVITY, Traces, parse_xml

_XES_KEYS = {
    "WorkflowModelElement": ACTIVITY,
    "EventType": "lifecycle:transition",
    "Timestamp": "time:timestamp",
    "Originator": "org:resource",
}


def read_mxml(source: Source, settings: ReadSettings) -> Table:
    reader = _Reader()
    parse_xml(source, reader.start, reader.end, reader.text.append)
    return reader.traces.to_table()


class _Reader:
    def __init__(self) -> None:
        self.traces = Traces()
        self.open: list[tuple[str, dict[str, str]]] = []
        self.text: list[str] = []
        self.case = self.event = -1

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self.open.append((tag, attributes))
        check_nesting(len(self.open))
        self.text.clear()
        if tag == "ProcessInstance":
            self.case = self.traces.n_cases
            self.traces.n_cases += 1
            self.traces.cases.add(ACTIVITY, self.case, attributes.get("id", ""))
        elif tag == "AuditTrailEntry":
            self.event = len(self.traces.case_of_event)
            self.traces.case_of_event.append(self.case)

    def end(self, tag: str) -> None:
        attributes = self.open.pop()[1]
        key = attributes.get("name") if tag == "Attribute" else _XES_KEYS.get(tag)
        value = attributes.get("unknowntype") or "".join(self.text).strip()
        if tag == "ProcessInstance":
            self.case = -1
        elif tag == "AuditTrailEntry":
            self.event = -1
        elif key and self.event >= 0:
            self.traces.events.add(key, self.event, value)
        elif key and self.case >= 0:
            self.traces.cases.add(key, self.case, value)
