import gzip
import json
import zipfile
from datetime import datetime, time

import pandas as pd
import polars as pl
import pytest
import xlsxwriter

from core import ChoiceNeededError, ImportNotice, InputError, ReadSettings, import_log, read_log
from core.amounts import amount_totals
from core.reading.settings import revised
from core.writing.event_table import event_table
from tests.builders import traces_of

CLEAN = "case,activity,timestamp,amount\n1,A,2024-02-01 09:00,1.5\n1,B,2024-02-13 10:00,1.5\n"
CLEAN_ROWS = [
    ("1", "A", "2024-02-01T09:00:00", None, 1.5),
    ("1", "B", "2024-02-13T10:00:00", None, 1.5),
]


def rows_of(source, **settings):
    return event_table(import_log(source, **settings)[0]).rows()


def workbook(path, **sheets):
    with xlsxwriter.Workbook(path, {"default_date_format": "dd/mm/yyyy hh:mm"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return path


def test_formats_are_told_by_content_and_agree(file, tmp_path):
    frame = pl.read_csv(CLEAN.encode(), try_parse_dates=True)
    frame.write_parquet(tmp_path / "parquet")
    frame.write_ndjson(tmp_path / "lines")
    frame.write_json(tmp_path / "list")
    workbook(tmp_path / "excel", Log=[["Export"], [], frame.columns, *frame.rows()])
    for name in ("parquet", "lines", "list", "excel"):
        content = (tmp_path / name).read_bytes()
        with zipfile.ZipFile(tmp_path / "packed.zip", "w") as archive:
            archive.writestr("README.txt", "Our log")
            archive.writestr("data/log.gz", gzip.compress(content))
        assert rows_of(tmp_path / name) == rows_of(tmp_path / "packed.zip") == CLEAN_ROWS
    assert rows_of(frame) == rows_of(pd.read_csv(file(CLEAN))) == CLEAN_ROWS


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace(",", ", ").replace(" A", ' "A"'),
        CLEAN.replace("1.5\n", "1.5,\n"),
        CLEAN.replace("\n", ",\n"),
        CLEAN.rstrip(),
        "Case;Date;Time;Activity;Amount\n1;01.02.2024;09:00;A;1,5\n1;13.02.2024;10:00;B;1,5\n",
        "Case,Step,Event date,Event time,Amount\n1,A,20240201,90000,1.5\n1,B,20240213,100000,1.5",
        "PO Number,Status,Changed on,Net value\n1,A,2024-02-01 09:00,1.5\n1,B,2024-02-13 10:00,1.5",
    ],
)
def test_other_layouts_of_the_same_table(file, content):
    assert rows_of(file(content)) == CLEAN_ROWS


def test_a_workbook_with_several_logs_asks_for_the_sheet(tmp_path):
    header = ["Case", "Activity", "Date", "Time"]
    path = workbook(
        tmp_path / "book.xlsx",
        Jan=[header, [1, "A", datetime(2024, 1, 2), time(9, 30)]],
        Feb=[header, [2, "B", datetime(2024, 2, 3), time(10)]],
    )
    with pytest.raises(ChoiceNeededError, match=r"--sheet.*Jan.*Feb"):
        import_log(path)
    assert rows_of(path, sheet="jan") == [("1", "A", "2024-01-02T09:30:00", None, None)]


def test_every_row_is_accounted_for(file):
    content = (
        "Title\n\ncase,activity,amount\n1,A,10\n\n,B,20\n1,,30\ncase,activity,amount\n"
        '1,Pay, then file,40\n1,5" pipe,lots\nTotal,,100\n'
    )
    log, report = import_log(file(content))
    assert traces_of(log) == {"1": ["A", '5" pipe']}
    assert report.set_aside.select("row", "reason").rows() == [
        (6, "No case id"),
        (7, "No activity"),
        (8, "Repeats the header"),
        (9, "Has more cells than the header has columns"),
        (11, "Adds up the rows above it"),
    ]
    assert report.unreadable.rows() == [("log.csv", 10, "amount", "lots")]
    assert (report.rows_read, report.rows_used) == (7, 2)
    assert report.amount_sums == {
        "read": {"": 160},
        "used": {"": 10},
        "folded": {},
        "set aside": {"": 150},
    }
    with pytest.warns(ImportNotice):
        read_log(file(content))


def test_several_files_are_one_log(file):
    later = file("ACTIVITY;CASE;TIMESTAMP;AMOUNT\nB;1;2024-02-13 10:00;1,5\n", "later.csv")
    first = file(CLEAN.rsplit("1,B", 1)[0], "first.csv")
    log, _ = import_log([later, first])
    assert event_table(log).rows() == CLEAN_ROWS
    assert log.events.select("source_file", "source_row").rows() == [(1, 2), (0, 2)]
    with pytest.raises(InputError, match="count twice"):
        import_log([first, first])
    with pytest.raises(InputError, match="lacks “timestamp”"):
        import_log([first, file("case,activity,amount\n2,A,1\n")])


def test_a_case_table_is_joined(file):
    events = file("case,activity\n1,A\n1,B\n2,A\n")
    log, report = import_log(events, cases=file("Case ID,Amount\n1,50\n3,7\n", "cases.csv"))
    assert amount_totals(log) == {"": 50}
    assert report.cases_without_events == ("3",)
    assert any("no row for 1 case" in notice for notice in report.notices)
    with pytest.raises(InputError, match="several rows for the case “1”"):
        import_log(events, cases=file("case,Amount\n1,50\n1,7\n", "cases.csv"))


def test_a_wide_table_gives_an_event_for_each_filled_date(file):
    log, report = import_log(
        file(
            "Order ID,Created,Approved on,Approved by,Paid,Due date,Amount\n"
            "1,01/02/2024,13/02/2024,u1,02/02/2024,01/03/2024,5\n2,03/02/2024,,,,,7\n3,,,,,,9\n"
        )
    )
    assert traces_of(log) == {"1": ["Created", "Paid", "Approved on"], "2": ["Created"]}
    assert event_table(log)["resource"].to_list() == [None, None, "u1", None]
    assert amount_totals(log) == {"": 12}
    assert (report.rows_read, report.rows_used, report.rows_set_aside) == (3, 2, 1)


def test_parts_of_a_composite_id_never_run_together(file):
    path = file("po,item,activity\na|b,c,A\na,b|c,A\n1,10,A\n1,10,B\n11,0,A\n")
    log, _ = import_log(path, case=["po", "item"])
    assert sorted(log.case_lengths) == [1, 1, 1, 2]


def test_rows_as_cases(file):
    path = file("Vendor,Date,Amount\nv1,2024-01-01,5\nv1,2024-01-01,5\nTotal,,10\n")
    with pytest.raises(InputError, match="--rows-are-cases"):
        import_log(path)
    log, _ = import_log(path, rows_are_cases=True)
    assert (log.n_cases, amount_totals(log), log.roles.entities) == (2, {"": 10}, ("Vendor",))
    with pytest.raises(InputError, match="several rows"):
        import_log(path, rows_are_cases=True, case="Vendor")


def test_a_cases_own_start_date_is_not_the_start_of_its_steps(file):
    header = "case,activity,start date,end date\n"
    own, _ = import_log(file(header + "1,A,2024-01-01,2024-01-02\n1,B,2024-01-03,2024-01-05\n"))
    shared, _ = import_log(file(header + "1,A,2024-01-01,2024-01-02\n1,B,2024-01-01,2024-01-05\n"))
    assert own.work.tolist() == [86400, 172800]
    assert not shared.has_starts


def test_outcomes_labels_and_accounts_are_guessed(file):
    log, _ = import_log(
        file(
            "case,activity,user,isFraud,Final decision,Marital status,Device ID\n"
            "1,A,WF-BATCH,yes,refused,single,7\n2,A,u1,no,granted,single,8\n"
        )
    )
    assert log.roles.never_evidence == {"isFraud", "Final decision"}
    assert (log.roles.system_accounts, log.roles.entities) == (("WF-BATCH",), ("Device ID",))


def test_amounts_in_several_currencies_are_not_added(file):
    log, _ = import_log(file("case,activity,amount\n1,A,$5.50\n2,A,€7\n3,A,$1\n"))
    assert amount_totals(log) == {"$": 6.5, "€": 7}


def test_a_mapping_reads_next_months_file(file):
    _, report = import_log(file("a,b,c\n1,A,13/01/2024\n"), case="a", activity="b", timestamp="c")
    mapping = ReadSettings.from_toml(report.mapping.to_toml().encode())
    log, _ = import_log(file("A,B,C,status\n2,B,01/02/2024,ok\n"), mapping)
    assert event_table(log)["timestamp"][0] == "2024-02-01T00:00:00"
    assert log.roles.outcomes == ("status",)


def test_a_form_pins_what_it_showed_and_leaves_the_rest_to_be_guessed():
    shown = ReadSettings(case="id", amount="sum", label="", outcomes="status", resource="who")
    chosen = {"case": ["id"], "amount": "", "label": "", "outcomes": ["status"]}
    chosen |= {"resource": "who", "ignore": ["who"]}
    assert revised(ReadSettings(), shown, chosen) == ReadSettings(
        case="id", amount="", resource="", ignore="who"
    )


def test_json_keeps_long_ids_and_nested_values(file):
    lines = [{"case": 2**53 + n, "activity": "A", "meta": {"tags": ["x", "y"]}} for n in (0, 1)]
    log, _ = import_log(file("\n\n".join(map(json.dumps, lines))))
    assert log.case_ids.to_list() == ["9007199254740992", "9007199254740993"]
    assert log.attributes["meta/tags"][0] == "x; y"
    assert log.events["source_row"].to_list() == [1, 3]


def test_close_calls_are_said_and_rounded_ids_refused(file):
    _, report = import_log(
        file("Invoice No,Order No,Step,Time,Tax amount,Net amount\n9,1,A,2,1,5\n8,1,B,1,1,5\n")
    )
    assert (report.settled.case, report.settled.amount) == (("Order No",), "Net amount")
    assert [notice.split("”")[0] for notice in report.notices] == [
        "“Order No",
        "“Net amount",
        "“Time",
    ]
    with pytest.raises(InputError, match="rounded by a spreadsheet"):
        import_log(file("case,activity\n4.50001E+11,A\n"))


@pytest.mark.parametrize(
    "document",
    [
        {"events": [{"case_id": "1", "activity": "A"}, {"case_id": "2", "activity": "B"}]},
        [{"case_id": "1", "events": [{"activity": "A"}, {"activity": "B"}]}],
        {"case_id": ["1", "2"], "activity": ["A", "B"]},
    ],
)
def test_json_with_several_steps_in_one_object_is_refused(file, document):
    with pytest.raises(InputError, match="list of activities in one record"):
        import_log(file(json.dumps(document)))


def test_a_list_is_one_steps_name_on_request(file):
    path = file('{"case": "1", "activity": ["A", "B"]}')
    assert import_log(path, activity="activity")[0].activities == ("A; B",)


@pytest.mark.parametrize(
    ("written", "decimal", "amounts"),
    [
        ([1.234, 12.5], ",", [1.234, 12.5]),
        ([1.234, "5,50"], None, [1.234, 5.5]),
        (["1.234", "5,50"], None, [1234, 5.5]),
    ],
)
def test_a_json_number_keeps_its_decimal_point(file, written, decimal, amounts):
    records = [{"case": n, "activity": "A", "amount": amount} for n, amount in enumerate(written)]
    log, _ = import_log(file(json.dumps(records)), decimal=decimal)
    assert log.events["amount"].to_list() == amounts


def test_a_frames_named_index_is_a_column(file):
    frame = pd.read_csv(file(CLEAN), parse_dates=["timestamp"])
    assert rows_of(frame.set_index(["case", "timestamp"])) == CLEAN_ROWS
    assert rows_of(frame.set_index("case", drop=False)) == CLEAN_ROWS
    assert rows_of(frame.iloc[::-1]) == CLEAN_ROWS
