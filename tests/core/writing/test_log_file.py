import csv
from datetime import datetime
from io import BytesIO, StringIO

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core import import_log, write_log
from core.writing.csv_file import write_csv
from core.writing.event_table import event_table

names = st.sampled_from(
    ["007", "NA", "=1+1", ' <a href="x">&amp; ', "two\nlines\t", "审批", "C:\\"]
)
rows = st.fixed_dictionaries(
    {
        "case": names,
        "activity": names,
        "timestamp": st.builds(
            lambda moment, offset: moment.isoformat() + offset,
            st.datetimes(datetime(1990, 1, 1), datetime(2040, 1, 1)),
            st.sampled_from(["+00:00", "-03:30", "+02:00"]),
        ),
        "resource": st.none() | names,
        "amount": st.none() | st.floats(-1e12, 1e12),
        "note": names,
        "weight": st.sampled_from([1.234, 2.5]),
        "lifecycle": st.sampled_from(["start", "complete", "complete"]),
    }
)


def assert_equal_logs(first, second):
    assert event_table(first).to_dicts() == event_table(second).to_dicts()


@settings(max_examples=25)
@pytest.mark.parametrize("suffix", [".xes.gz", ".parquet"])
@given(rows=st.lists(rows, min_size=1, max_size=6))
def test_a_written_log_reads_back_equal(tmp_path, suffix, rows):
    log, _ = import_log(pl.DataFrame(rows).rename({"lifecycle": "lifecycle:transition"}))
    write_log(log, tmp_path / f"log{suffix}")
    assert_equal_logs(import_log(tmp_path / f"log{suffix}")[0], log)


@pytest.mark.parametrize("suffix", [".xes", ".parquet", ".csv.gz"])
@pytest.mark.parametrize("name", ["sepsis.xes.gz", "formats/disco_demo_ExampleLog.csv"])
def test_a_real_log_reads_back_equal(public_log, tmp_path, name, suffix):
    write_log(public_log(name), tmp_path / f"log{suffix}")
    assert_equal_logs(import_log(tmp_path / f"log{suffix}")[0], public_log(name))


def test_pm4py_opens_the_xes(file, tmp_path):
    import pm4py

    source = file(
        'case,activity,timestamp,amount,region\n007,"<A&""B>",2024-01-01T09:00+01:00,5,EU\n'
    )
    write_log(import_log(source)[0], tmp_path / "log.xes")
    event = pm4py.read_xes(str(tmp_path / "log.xes"), variant="iterparse").iloc[0]
    assert (event["case:concept:name"], event["concept:name"]) == ("007", '<A&"B>')
    assert (event["amount"], event["time:timestamp"].isoformat()) == (
        5,
        "2024-01-01T08:00:00+00:00",
    )


def test_csv_keeps_formulas_from_running_and_leaves_numbers_alone():
    file = BytesIO()
    table = pl.DataFrame({"=head": ["=1+1", " @x", "-5", "-a", "a=b"], "n": [-1.5] * 5})
    notice = write_csv(table, file)
    written = list(csv.reader(StringIO(file.getvalue().decode())))
    assert [row[0] for row in written] == ["'=head", "'=1+1", "' @x", "-5", "'-a", "a=b"]
    assert written[1][1] == "-1.5"
    assert notice.startswith("4 cells")
