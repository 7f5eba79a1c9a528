"""Reading a BPMN or PNML file. Its content tells which, not its name."""

from os import PathLike
from xml.etree.ElementTree import Element, TreeBuilder

from ...errors import InputError
from ...reading.formats.xml_stream import parse_xml
from ...reading.sources import Source, check_file
from .bpmn import from_bpmn
from .model import ProcessModel
from .pnml import from_pnml

MOST_MEGABYTES = 5
_WANTED = "Export the model from your modelling tool as BPMN 2.0 XML or as PNML."


def read_model(path: str | PathLike[str]) -> ProcessModel:
    """The process model in a BPMN 2.0 or PNML file of up to 5 MB."""
    root = _root(Source.of(path))
    if root.tag not in ("definitions", "pnml"):
        raise InputError(f"This file is not a process model. {_WANTED}")
    model = from_bpmn(root) if root.tag == "definitions" else from_pnml(root)
    if not model.tasks:
        raise InputError("The model has no named task. Name its tasks as the log's activities.")
    return model


def _root(source: Source) -> Element:
    if source.path.is_file() and source.path.stat().st_size > MOST_MEGABYTES << 20:
        raise InputError(
            f"The model is larger than the limit of {MOST_MEGABYTES} MB. "
            "Export only the process that the log records."
        )
    check_file(source)
    builder = TreeBuilder()

    def start(tag: str, attributes: dict[str, str]) -> None:
        builder.start(tag.rpartition(":")[2], attributes)  # each tool has its own prefix

    def end(tag: str) -> None:
        builder.end(tag.rpartition(":")[2])

    try:
        if b"<" not in source.head(1024):
            raise InputError(f"This file is not XML. {_WANTED}")
        parse_xml(source, start, end, builder.data)
    except OSError as error:
        raise InputError(f"{source.path} cannot be read: {error.strerror}.") from error
    return builder.close()
