"""However a table is saved, it gives the same log or a question."""

import csv
from datetime import datetime
from io import StringIO

from hypothesis import event, given, settings
from hypothesis import strategies as st

from core import ChoiceNeededError, import_log
from core.writing.event_table import event_table

SPELLINGS = {
    "%Y-%m-%dT%H:%M:%S": None,
    "%Y/%m/%d %H:%M:%S": None,
    "%Y%m%d%H%M%S": None,
    "%d %b %Y %H:%M:%S": None,
    "%A, %B %d, %Y %I:%M:%S %p": None,
    "%d.%m.%Y %H:%M:%S": "dmy",
    "%d-%m-%y %H.%M.%S": "dmy",
    "%m/%d/%Y %I:%M:%S %p": "mdy",
}
events = st.lists(
    st.tuples(
        st.sampled_from(["007", "7", "NA", "c 1"]),
        st.sampled_from(["Create", "Prüfung", "Pay; then file", 'Say "yes", twice', "Café €"]),
        st.datetimes(datetime(2021, 1, 1), datetime(2024, 12, 31)).map(
            lambda moment: moment.replace(microsecond=0)
        ),
        st.integers(-(10**9), 10**9).map(lambda cents: cents / 100),
    ),
    min_size=1,
    max_size=8,
)


@settings(max_examples=120)
@given(
    events=events,
    separator=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    newline=st.sampled_from(["\n", "\r\n", "\r"]),
    letter_case=st.sampled_from([str.lower, str.upper, str.title]),
    spelling=st.sampled_from(list(SPELLINGS)),
    decimal_comma=st.booleans(),
    title=st.sampled_from([[], [["Loan export"]], [["Printed", "2024-04-01", "", ""], []]]),
    empty_row=st.sampled_from([None, [], ["", "", "", ""]]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_a_table_gives_the_same_log_however_it_is_saved(
    file, events, separator, encoding, newline, letter_case, spelling, decimal_comma, title,
    empty_row, quoting,
):  # fmt: skip
    text = StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator=newline, quoting=quoting)
    writer.writerows([*title, map(letter_case, ["Case ID", "Activity", "Timestamp", "Amount"])])
    marks = str.maketrans(".,", ",.") if decimal_comma else {}
    for case, activity, time, amount in events:
        spelled = letter_case(time.strftime(spelling))
        writer.writerow([case, activity, spelled, f"{amount:,.2f}".translate(marks)])
        writer.writerows([] if empty_row is None else [empty_row])
    path = file(text.getvalue().encode(encoding))

    answers, right = {}, {"date_format": SPELLINGS[spelling], "encoding": encoding}
    while True:
        try:
            log, report = import_log(path, **answers)
            break
        except ChoiceNeededError as question:
            event(f"asked for {question.setting}")
            assert question.setting not in answers
            answers[question.setting] = right[question.setting]

    in_order = sorted(events, key=lambda row: (len(row[0]), row[0], row[2]))
    assert event_table(log).drop("resource").rows() == [
        (case, activity, time.isoformat(), amount) for case, activity, time, amount in in_order
    ]
    assert report.rows_read == report.rows_used == len(events)
