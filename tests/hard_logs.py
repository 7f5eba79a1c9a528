"""Simulated logs that lack something, or whose every field is hostile text."""

import csv
import re
from io import BytesIO, StringIO
from xml.etree import ElementTree
from zipfile import ZipFile

from core import HasActivity, Rule, SamplePlan, Samples, Verdicts, draw_sample
from core.workspace.rules import store_rules

_COLUMNS = ("case_id", "activity", "timestamp", "resource", "amount", "vendor", "is_fraud")
_STEPS = ("Order", "Approve", "Receive", "Pay")

LEAK = "/leak.png"  # on the dashboard itself, so that a test sees the request and none goes out
HOSTILE = (
    "<script>window.hacked=1</script>",
    f'<img src="{LEAK}" onerror="window.hacked=1">',
    f"![x]({LEAK}) [y]({LEAK}) **b** :red[r] $x$ `c` :material/home:",
    '=HYPERLINK("x")',
    "@SUM(1+1)",
    "\"double\" 'single' , ; |",
    "back\\slash \\N \\u0041 %s %{x} {0} {{ 7*7 }}",
    "\u202eright to left \u05e9\u05dc\u05d5\u05dd",
    "long " + "x" * 10_000,
)


def _as_csv(header, rows):
    text = StringIO()
    csv.writer(text, lineterminator="\n").writerows([header, *rows])
    return text.getvalue()


def _rows(cases=40):
    for case in range(cases):
        for place, step in enumerate(step for step in _STEPS if case % 9 or step != "Approve"):
            time = f"2024-{case % 6 + 1:02}-{case % 27 + 1:02}T{8 + place:02}:{case % 60:02}:00"
            who, amount = f"user{(case + place) % 5}", 100 + 37.5 * case
            yield [f"c{case}", step, time, who, amount, f"v{case % 4}", int(case % 9 == 0)]


def _without(column):
    place = _COLUMNS.index(column)
    rows = ([*row[:place], *row[place + 1 :]] for row in (_COLUMNS, *_rows()))
    return _as_csv(next(rows), rows)


def _one_long_case(events):
    for n in range(events):
        time = f"2024-01-{n // 86_400 + 1:02}T{n // 3600 % 24:02}:{n // 60 % 60:02}:{n % 60:02}"
        yield ["c1", _STEPS[n * n % 7 % 4], time, f"user{n % 5}", 100, "v1", 0]


_FIRST_CASE = [row for row in _rows() if row[0] == "c1"]
DEGENERATE = {
    "one event": "case_id,activity\nc1,Pay\n",
    "one case": _as_csv(_COLUMNS, _FIRST_CASE),
    "one activity": _as_csv(_COLUMNS, ([row[0], "Pay", *row[2:]] for row in _rows())),
    "no times": _without("timestamp"),
    "no performers": _without("resource"),
    "no amounts": _without("amount"),
    "all alike": _as_csv(_COLUMNS, ([f"c{n}", *row[1:]] for n in range(40) for row in _FIRST_CASE)),
    "one long case": _as_csv(_COLUMNS, _one_long_case(100_000)),
}


def hostile_log():
    """Hostile case ids, activities, performers, vendors, values and headings."""

    def text(number):
        return HOSTILE[number % len(HOSTILE)]

    rows = []
    for n, (case, step, time, who, amount, vendor, label) in enumerate(_rows(100)):
        number = int(case[1:])
        activity = text(_STEPS.index(step) + 4 * (number % 7 == 0) + 5 * (number == 3))
        known = [time, text(int(who[4:]) + number % 2 * 4), amount, text(int(vendor[1:])), label]
        rows.append([f"{text(number)} {number}", activity, *known, text(n), text(number)])
    return _as_csv([*_COLUMNS, HOSTILE[2], HOSTILE[1] + HOSTILE[3]], rows)


EVERY_LOG = DEGENERATE | {"hostile": hostile_log()}


def store_with_hostile_work(workspace, path):
    """The log, with hostile text in what users type: names, notes and the names of rules."""
    stored = workspace.add(path)
    verdicts, log = Verdicts(workspace, stored), stored.log
    for case_id, text in zip(log.case_ids, HOSTILE, strict=False):
        verdicts.record(case_id, "key item", reviewer=text[:80], note=text[:1000])
    rules = [Rule(text, HasActivity(log.activities[-1])) for text in HOSTILE]
    store_rules(workspace, stored.id, rules)
    if log.has_amounts:
        Samples(workspace, stored).add(
            draw_sample(log, SamplePlan(tolerable=0.2)), drawn_by=HOSTILE[2]
        )
    return stored


def check_stays_text(name, content):
    """Fails if a spreadsheet, a browser or an XML reader would take any text in it for code."""
    if name.endswith(".csv"):
        csv.field_size_limit(2**30)
        cells = {cell for row in csv.reader(StringIO(content.decode("utf-8-sig"))) for cell in row}
        assert [cell for cell in cells if cell.startswith(("=", "@"))] == [], name
    elif name.endswith((".zip", ".xlsx")):
        with ZipFile(BytesIO(content)) as archive:
            for part in archive.namelist():
                check_stays_text(part, archive.read(part))
    elif name.endswith((".svg", ".xes", ".bpmn", ".xml")):
        tags = {element.tag.rpartition("}")[2] for element in ElementTree.XML(content).iter()}
        assert not tags & {"script", "img", "image", "a", "f", "hyperlink"}, name
    elif name.endswith(".html"):
        assert not re.search(rb"<script>window|<img src=.?/leak", content), name
