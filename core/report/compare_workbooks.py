"""Where a recorded workbook differs from the one that the recomputed figures give."""

import re
import zipfile
from collections.abc import Iterator
from io import BytesIO
from xml.etree import ElementTree

from ..formatting import listed, quoted, shortened
from .compare_values import is_same, mismatch
from .pack import MOST_MEMBERS, read_member

_SPARE_BYTES = 5_000_000  # by which it may be larger than twice ours, unpacked
_NO_CELLS = re.compile(r"docProps/(app|core)\.xml|\[Content_Types]\.xml|.*\.rels|xl/theme/.*\.xml")
# All that a workbook of plain cells has, in any format so far: each element, or its attribute.
_PLAIN = re.compile(
    r"""workbook|bookViews|sheets|definedNames|(fileVersion|workbookView|definedName|calcPr)\b.*
    |workbookPr(\ defaultThemeVersion=.*)?|sheet(\ (name|sheetId|id)=.*)?
    |worksheet|sheetViews|cols|sheetData|is|v|r|rPr|(dimension|pane|selection|pageMargins)\b.*
    |sheetView(\ (tabSelected|workbookViewId)=.*)?|sheetFormatPr(\ defaultRowHeight=15)?
    |col(\ (min|max|width|customWidth)=[1-9][\d.]*)?|row(\ (r|spans)=.*)?|c(\ [rst]=.*)?
    |t(\ space=preserve)?|autoFilter(\ ref=.*)?
    |styleSheet|(fonts|fills|borders|cellStyleXfs|cellXfs|cellStyles)(\ count=.*)?
    |font|b|sz(\ val=11)?|color(\ theme=1)?|(name|rFont)(\ val=Calibri)?|(family|scheme)\b.*
    |fill|patternFill(\ patternType=(none|gray125))?|border|left|right|top|bottom|diagonal
    |xf(\ (numFmtId=0|(fontId|fillId|borderId|xfId|applyFont)=.*))?
    |(cellStyle|dxfs|tableStyles)\b.*""",
    re.VERBOSE | re.DOTALL,
)
_RELATION = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"

_Parts = dict[str, bytes]


def workbook_differences(recorded: bytes, recomputed: bytes) -> Iterator[str]:
    """Cells first. If they agree, they must also be plain: a number format can show any figure."""
    if recorded == recomputed:
        return
    ours = _parts(recomputed)
    try:
        theirs = _parts(recorded, most_bytes=2 * sum(map(len, ours.values())) + _SPARE_BYTES)
        in_cells = list(_cell_differences(theirs, ours))
        changed = [
            n for n, part in theirs.items() if part != ours.get(n) and not _is_plain(n, part)
        ]
    except Exception:  # zipfile, zlib and the XML parser each have several errors of their own
        yield "It cannot be read as a workbook, or is far larger than it should be."
        return
    yield from in_cells
    if changed and not in_cells:
        yield (
            "Its cells agree, but it was saved again or its formats were changed: "
            f"{listed(map(quoted, changed), most=3)}."
        )


def _parts(workbook: bytes, *, most_bytes: float = float("inf")) -> _Parts:
    with zipfile.ZipFile(BytesIO(workbook)) as archive:
        members = archive.infolist()
        if len(members) > MOST_MEMBERS or sum(m.file_size for m in members) > most_bytes:
            raise ValueError("too large")
        parts = {member.filename: read_member(archive, member) for member in members}
    if len(parts) < len(members) or any(b"<!DOCTYPE" in part for part in parts.values()):
        raise ValueError("a part stands twice, or defines entities")
    return parts


def _is_plain(name: str, part: bytes) -> bool:
    if _NO_CELLS.fullmatch(name):
        return True
    used = set()
    for element in ElementTree.fromstring(part).iter():
        used.add(tag := element.tag.rpartition("}")[2])
        used.update(f"{tag} {key.rpartition('}')[2]}={value}" for key, value in element.items())
    return all(map(_PLAIN.fullmatch, used))


def _cell_differences(theirs: _Parts, ours: _Parts) -> Iterator[str]:
    their_sheets, our_sheets, shared = _sheets(theirs), _sheets(ours), _shared_texts(theirs)
    for name in our_sheets | their_sheets:
        if name not in their_sheets or name not in our_sheets:
            yield f"The sheet {quoted(name)} {'is missing' if name in our_sheets else 'was added'}."
        elif their_sheets[name] != our_sheets[name]:
            found, wanted = _cells(their_sheets[name], shared), _cells(our_sheets[name], [])
            for cell in wanted | found:
                if not is_same(found.get(cell), wanted.get(cell)):
                    column = cell.rstrip("0123456789")
                    headings = wanted.get(f"A{cell[len(column) :]}"), wanted.get(f"{column}1")
                    about = ", ".join(shortened(h) for h in headings if isinstance(h, str))
                    place = f"{name} › {shortened(cell)}" + (f" ({about})" if about else "")
                    yield mismatch(place, found.get(cell), wanted.get(cell))


def _sheets(parts: _Parts) -> _Parts:
    relations = ElementTree.fromstring(parts["xl/_rels/workbook.xml.rels"])
    targets = {one.get("Id"): one.attrib["Target"].removeprefix("/xl/") for one in relations}
    sheets = ElementTree.fromstring(parts["xl/workbook.xml"]).iterfind(".//{*}sheet")
    return {one.attrib["name"]: parts[f"xl/{targets[one.get(_RELATION)]}"] for one in sheets}


def _shared_texts(parts: _Parts) -> list[str]:
    texts = ElementTree.fromstring(parts.get("xl/sharedStrings.xml", b"<none/>"))
    return ["".join(text.itertext()) for text in texts]


def _cells(sheet: bytes, shared: list[str]) -> dict[str, object]:
    """By address. A reader of tables would fill in every gap, and give a column one type."""
    cells: dict[str, object] = {}
    for cell in ElementTree.fromstring(sheet).iterfind(".//{*}c"):
        text, kind, address = "".join(cell.itertext()), cell.get("t", "n"), cell.attrib["r"]
        if address in cells:
            raise ValueError("a cell stands twice")
        if (formula := cell.findtext("{*}f")) is not None:
            cells[address] = f"the formula ={formula}"
        elif text and kind == "n":
            cells[address] = float(text)
        elif text:
            cells[address] = shared[int(text)] if kind == "s" else text
    return cells
