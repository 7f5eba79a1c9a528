import gzip
import zipfile
from io import BytesIO

import polars as pl
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from core import InputError, import_log
from core.reading import limits
from tests.core.reading.test_awkward_files import INPUTS

TABLE = b"case,activity,timestamp\n" + b"1,Approve,2024-01-01\n" * 50


def packed(content, times):
    return packed(gzip.compress(content), times - 1) if times else content


def written(write):
    buffer = BytesIO()
    write(buffer)
    return buffer.getvalue()


def zip_of_table(buffer):
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("log.csv", TABLE)


def workbook_with_stray_cell(buffer):
    with xlsxwriter.Workbook(buffer) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "case")
        sheet.write("XFD1048576", "stray")


REFUSALS = {
    "empty": (b"", "is empty"),
    "blank": (b"\n \n", "is empty"),
    "header only": (b"case,activity\n", "no usable rows"),
    "no header": (TABLE.partition(b"\n")[2], "no row names its columns"),
    "prose": (b"Dear auditor\nThe log is attached\n", "not look like an event log"),
    "pdf": (b"%PDF-1.7\n", "a PDF document"),
    "html": (b"<!DOCTYPE html><html></html>", "not an event log"),
    "no case": (b"x,activity\n1,A\n", "--case"),
    "no times": (b"case,activity,timestamp\n1,A,soon\n", "cannot be read as times"),
    "cut csv": (TABLE[:-15], "truncated"),
    "cut quote": (TABLE + b'1,"Appr', "truncated"),
    "cut gzip": (gzip.compress(TABLE)[:-9], "truncated"),
    "cut zip": (written(zip_of_table)[:-30], "truncated"),
    "cut parquet": (written(pl.read_csv(TABLE).write_parquet)[:-30], "truncated"),
    "cut json": (b'{"case": 1, "activity": "A"}\n{"case": 1, "act', "truncated"),
    "entity": (b'<!DOCTYPE log [<!ENTITY a "aa">]><log a="&a;"/>', "entities"),
    "outer entity": (b'<!DOCTYPE log SYSTEM "other.dtd"><log/>', "entities"),
    "deep xml": (b"<log>" + b"<list key='a'>" * 101, "limit of 100"),
    "deep json": (b'{"a":' * 100_000, "limit of 100"),
    "deep archive": (packed(TABLE, 5), "limit of 3"),
    "columns": (b",".join(b"c%d" % n for n in range(2001)) + b"\n1,2\n", "limit of 2,000"),
    "stray cell": (written(workbook_with_stray_cell), "limit of 2,000"),
}


@pytest.mark.parametrize("kind", REFUSALS)
def test_refusal_names_the_cause(file, kind):
    content, cause = REFUSALS[kind]
    with pytest.raises(InputError, match=cause):
        import_log(file(content))


def test_a_missing_column_is_named_with_the_nearest(file):
    with pytest.raises(InputError, match=r"“activty”\. Did you mean “activity”"):
        import_log(file(TABLE), activity="activty")


def test_sizes_past_the_limits(file, monkeypatch):
    monkeypatch.setattr(limits, "PACKING_RATIO_FROM_BYTES", 1000)
    with pytest.raises(InputError, match="200 times"):
        import_log(file(gzip.compress(b"0" * 1_000_000)))
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 500)
    for content in (TABLE, gzip.compress(TABLE)):
        with pytest.raises(InputError, match="larger than the limit"):
            import_log(file(content))


@settings(max_examples=150)
@given(
    path=st.sampled_from(sorted(INPUTS.glob("*.*"))),
    edits=st.lists(
        st.tuples(st.floats(0, 1), st.integers(0, 9), st.binary(max_size=3)), max_size=4
    ),
)
def test_a_damaged_file_gives_a_balanced_log_or_a_message(file, path, edits):
    content = bytearray(path.read_bytes())
    for where, removed, added in edits:
        position = int(where * len(content))
        content[position : position + removed] = added
    try:
        log, report = import_log(file(bytes(content)))
    except InputError as error:
        assert str(error).endswith((".", "?"))
    else:
        assert report.rows_read == log.n_events + report.rows_folded + report.rows_set_aside
