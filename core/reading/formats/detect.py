"""Choosing a reader by what a file holds. Its name may say anything."""

import re
from itertools import chain, islice

from ...errors import InputError
from ..settings import ReadSettings
from ..sources import Source
from ..table import Table
from .decoding import decoded, encoding_of
from .delimited import read_delimited
from .extract import MAGIC, read_extract
from .json_records import json_values, table_of_records
from .mxml import read_mxml
from .ocel import is_ocel, read_ocel_json, read_ocel_sqlite
from .typed import read_parquet
from .xes import read_xes

_READ_FORMATS = "Load a CSV, Excel, Parquet, JSON Lines, XES, MXML or OCEL 2.0 file."
_OTHER_FILES = {
    b"%PDF": "a PDF document",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"GIF8": "a picture",
    b"7z\xbc\xaf": "a 7-Zip archive",
    b"Rar!": "a RAR archive",
    b"\xfd7zXZ": "an XZ archive",
}


def read_table(source: Source, settings: ReadSettings) -> Table:
    head = source.head(1 << 16)
    if not head:
        raise InputError("The file is empty. Export the log again.")
    if head.startswith(MAGIC):
        return read_extract(source, settings)
    if head.startswith(b"PAR1"):
        return read_parquet(source, settings)
    if head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        from .excel import read_excel

        return read_excel(source, settings)
    if head.startswith(b"SQLite format 3"):
        return read_ocel_sqlite(source, settings)
    # Markup is ASCII in every encoding, apart from UTF-16's zeros and a byte-order mark.
    opening = head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    if re.match(rb"<[?!]|<[\w:]+(\s+[\w:.]+\s*=|\s*/?>\s*(<|$))", opening):
        return _read_xml(source, settings, opening)
    if re.match(rb'\{\s*["}]|\[\s*[{\]\[]', opening):
        return _read_json(source, settings)
    what = next((what for magic, what in _OTHER_FILES.items() if head.startswith(magic)), None)
    if what is None and len(re.findall(rb"[\x01-\x08]", head)) * 100 > len(head) > 0:
        what = None if head.startswith((b"\xff\xfe", b"\xfe\xff")) else "binary data"
    if what:
        raise InputError(f"The file is {what}, not an event log. {_READ_FORMATS}")
    return read_delimited(source, settings)


def _read_xml(source: Source, settings: ReadSettings, opening: bytes) -> Table:
    root = re.search(rb"<(?:\w+:)?(\w+)", re.sub(rb"(?s)<!--.*?(-->|$)", b"", opening))
    if root is None or root[1] == b"log":
        return read_xes(source, settings)
    if root[1] == b"WorkflowLog":
        return read_mxml(source, settings)
    raise InputError(f"The file is XML or HTML, but not an event log. {_READ_FORMATS}")


def _read_json(source: Source, settings: ReadSettings) -> Table:
    values = json_values(decoded(source, settings.encoding or encoding_of(source)))
    first_two = list(islice(values, 2))
    document = first_two[0][1] if len(first_two) == 1 else None
    if isinstance(document, dict) and is_ocel(document):
        return read_ocel_json(document, settings)
    if isinstance(document, list):
        return table_of_records(enumerate(document, start=1))
    return table_of_records(chain(first_two, values))
