from datetime import UTC, date, datetime
from io import BytesIO
from zipfile import ZipFile

import polars as pl
import pytest

from core import InputError
from core.writing.excel_file import MOST_COLUMNS, write_excel


def written(sheets, **options):
    file = BytesIO()
    notice = write_excel(sheets, file, **options)
    return file.getvalue(), notice


def test_text_stays_text_and_the_same_table_gives_the_same_bytes():
    texts = ["=1+1", "{=A1}", "007", "1e5", "https://example.com", "<r><t>&</t></r>", " Zoë\n"]
    table = pl.DataFrame({"=name": texts})
    content, notice = written({"Texts": table})
    assert (pl.read_excel(content).equals(table), notice) == (True, None)
    sheet = ZipFile(BytesIO(content)).read("xl/worksheets/sheet1.xml")
    assert b"</f>" not in sheet
    assert b"hyperlink" not in sheet
    assert written({"Texts": table})[0] == content


def test_what_a_cell_cannot_hold_exactly_becomes_text():
    moment = datetime(2024, 3, 4, 9, tzinfo=UTC)
    row = {"a": 1.5, "b": True, "c": date(2024, 3, 4), "d": 10**17 + 1, "e": moment, "f": date.min}
    found = pl.read_excel(written({"Row": pl.DataFrame([row])})[0]).row(0)
    assert found[:4] == (1.5, True, date(2024, 3, 4), "100000000000000001")
    assert (datetime.fromisoformat(found[4]), found[5]) == (moment, "0001-01-01")


def test_long_tables_run_over_sheets_and_long_texts_are_cut_with_a_notice():
    table, long = pl.DataFrame({"n": range(5)}), pl.DataFrame({"text": ["x" * 40_000]})
    content, notice = written({"a/b": table, "A:B": long}, rows_a_sheet=2)
    sheets = pl.read_excel(content, sheet_id=0)
    assert list(sheets) == ["a b", "a b (2)", "a b (3)", "A B (4)"]
    assert pl.concat(list(sheets.values())[:3]).equals(table)
    assert "over 3 sheets" in notice
    assert "1 text was cut" in notice
    with pytest.raises(InputError, match="as CSV"):
        written({"Wide": pl.DataFrame({str(n): [] for n in range(MOST_COLUMNS + 1)})})
