from datetime import datetime, timedelta

import numpy as np
import pytest

from core import dotted_chart_points, handovers, performers_by_activity, weekday_by_hour
from core.drawing.dotted_chart import dotted_chart
from core.drawing.grids import performer_grid
from core.drawing.handover_graph import handover_graph
from core.drawing.week_words import off_hours_in_words
from core.mining.dots import dots_of
from core.mining.people import cases_handed_over, not_people, performer_table
from core.mining.week import cases_at, week_counts
from tests.builders import MONDAY, log_from, log_of


def done_by(*cases):
    rows = [
        {"case": str(n), "activity": "Pay", "resource": who, "time": MONDAY + timedelta(hours=at)}
        for n, performers in enumerate(cases)
        for at, who in enumerate(performers)
    ]
    return log_from(rows, system_accounts=("batch",))


def test_a_handover_passes_over_steps_by_no_person():
    log = done_by(["Ann", "Ann", "batch", None, "Bob"], ["Ann", "Bob", "Ann"], ["Cy"], ["batch"])
    assert handovers(log).to_numpy().tolist() == [
        ["Ann", "Bob", 2, 1, 2, 2 * 3600],
        ["Bob", "Ann", 1, 1, 1, 3600],
    ]
    assert cases_handed_over(log, "Bob", "Ann").tolist() == [1]
    assert not_people(log) == (
        "Not counted as people: 2 steps (20%) by system accounts (“batch”) and "
        "1 step (10%) without a performer."
    )
    assert performers_by_activity(log).iloc[0].tolist() == ["Ann", "Pay", 4, 2, 1, 0.4]


def test_handovers_agree_with_pm4py(public_log):
    import pm4py

    loans = public_log("planted/loans.csv.gz")
    log = loans.keep_cases(np.arange(loans.n_cases) < 400)
    events = log.to_pandas()[log.person >= 0].assign(time=MONDAY)
    names = {"case_id": "case:concept:name", "activity": "concept:name"}
    names |= {"resource": "org:resource", "time": "time:timestamp"}
    network = pm4py.discover_handover_of_work_network(events[list(names)].rename(columns=names))
    moves = len(events) - events["case_id"].nunique()  # pm4py gives shares of these
    theirs = {
        (a, b): round(share * moves) for (a, b), share in network.connections.items() if a != b
    }
    assert len(theirs) > 100
    assert handovers(log).set_index(["source", "target"])["count"].to_dict() == theirs


def test_the_graph_says_what_it_hides():
    log = done_by(*[["Ann", "Bob"]] * 3, ["Cy", "Di"])
    graph = handover_graph(log, pairs=1)
    assert [(arrow.key, arrow.label) for arrow in graph.arrows] == [(("Ann", "Bob"), "3")]
    assert "2 of 4 people, and 1 of 2 pairs" in graph.caption and "25%" in graph.caption
    assert [arrow.key for arrow in handover_graph(log, person="Di").arrows] == [("Cy", "Di")]


def test_the_week_is_on_the_local_clock_and_a_date_has_no_hour():
    sunday = datetime(2023, 12, 31, 23, 30)
    rows = [
        {"case": "1", "time": sunday, "time_offset": 120, "resource": "Ann"},
        {"case": "2", "time": sunday, "time_offset": 0, "resource": "batch"},
        {"case": "3", "time": datetime(2024, 1, 2), "time_offset": 0, "resource": "Ann"},
        {"case": "4", "time": None, "time_offset": None, "resource": "Ann"},
    ]
    log = log_from([row | {"activity": "Pay"} for row in rows], system_accounts=("batch",))
    busy = weekday_by_hour(log).query("steps > 0").fillna(-1)
    assert busy.to_numpy().tolist() == [["Monday", 1, 1], ["Tuesday", -1, 1]]
    assert cases_at(log, "others", 6, 23).tolist() == [1]
    assert off_hours_in_words(week_counts(log, "all")) == (
        "Of 3 steps, 1 (33%) are at the weekend. Of the 2 with a time of day, 2 (100%) are at "
        "night (22:00 to 06:00)."
    )


def test_a_large_log_gives_a_seeded_sample_of_whole_cases():
    log = log_of(*["ABC"] * 50)
    dots = dotted_chart_points(log, most=31)
    assert dots.groupby("case_id").size().tolist() == [3] * 10
    assert "random sample of 10 of 50 cases" in dots.attrs["coverage"]
    assert dots.equals(dotted_chart_points(log_of(*["ABC"] * 50), most=31))
    assert not dots.equals(dotted_chart_points(log, most=31, seed=1))
    assert "all 50 cases" in dotted_chart_points(log).attrs["coverage"]


def test_one_huge_case_is_thinned_from_its_first_step_to_its_last():
    dots = dots_of(log_of("A" + "B" * 99 + "C"), most=30)
    assert dots.table["elapsed"].to_list() == [0, 50 * 3600, 100 * 3600]
    assert "Thinned" in dots.coverage


@pytest.mark.parametrize("axis", ["date", "elapsed", "hour"])
def test_a_dots_row_names_its_case(axis):
    log = log_of("ABB", "<", "AB")
    dots = dots_of(log, order="duration")
    for trace in dotted_chart(dots, ["A"], axis=axis).data:
        for row, note in zip(trace.y, trace.hovertext, strict=True):
            assert note.startswith(f"{log.case_ids[int(dots.cases[row])]}<br>")
            assert "<" not in note.replace("<br>", "")


def test_names_stay_text_in_the_grid():
    figure = performer_grid(performer_table(done_by(["<b>"])), ["<b>"], ["Pay"])
    assert figure.layout.xaxis.ticktext == ("&lt;b&gt;",)
    assert figure.data[1].text == ("1",)
