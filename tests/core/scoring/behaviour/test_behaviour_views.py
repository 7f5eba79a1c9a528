from datetime import timedelta

import numpy as np
import pytest

from core import InputError, follow_behaviour, linked_cases, log_drift
from core.drawing.behaviour_charts import amount_history_chart, pace_history_chart
from core.scoring.behaviour.history import entity_history
from tests.builders import MONDAY, log_from


def payments():
    """Twelve cards pay daily for 16 weeks. One triples its amounts; another has a busy week."""
    random = np.random.default_rng(0)
    for card in range(12):
        for day in range(112):
            for repeat in range(5 if card == 1 and 70 <= day < 77 else 1):
                yield {
                    "case": f"{card}-{day}-{repeat}",
                    "activity": "Pay",
                    "time": MONDAY + timedelta(days=day),
                    "card": f"k{card}",
                    "amount": random.lognormal(4, 0.1) * (3 if card == 0 and day >= 60 else 1),
                    "channel": "web" if day < 84 else "app",
                }


LOG = log_from(list(payments()), entities=("card",))
CARDS = follow_behaviour(LOG)


def test_only_the_lasting_change_is_found_and_on_its_day():
    (change,) = CARDS.change_points.to_dict("records")
    assert (change["entity"], change["measure"]) == ("k0", "amount")
    assert change["day"].date() == (MONDAY + timedelta(days=60)).date()
    assert change["after"] / change["before"] == pytest.approx(3, rel=0.05)


def test_the_busy_week_is_out_of_line():
    found = CARDS.periods_out_of_line("week").query("measure == 'cases'")
    assert found[["entity", "value", "expected"]].to_numpy().tolist() == [["k1", 35, 7]]


def test_the_card_that_left_its_peers_comes_first():
    first = CARDS.against_peers.iloc[0]
    own = [row for row in payments() if row["card"] == "k0"]
    assert first["entity"] == "k0"
    assert first["after"] == pytest.approx(sum(row["amount"] for row in own[56:]))
    assert len(CARDS.peers("k0")) == 5
    assert "k0" not in CARDS.peers("k0")


def test_a_history_flags_what_leaves_the_band():
    history = CARDS.history("k0")
    assert history["flagged"][history["amount"] > history["limit"]].all()
    assert history["flagged"][60]
    assert "times the usual" in history["reasons"][60]
    with pytest.raises(InputError, match="Did you mean"):
        CARDS.history("K0")


def test_drift_finds_the_week_of_the_change_and_names_it():
    rows = [row for row in payments() if row["time"] >= MONDAY + timedelta(days=70)]
    drift = log_drift(log_from(rows, entities=("card",)))
    before, after, later = drift.matrix.index[1:4]
    assert drift.matrix.loc[before, after] > 0.95
    assert drift.matrix.loc[after, later] < 0.65
    assert "channel" in drift.what_changed(before, after).differences["difference"][0]


def test_trends_count_each_case_once_and_tell_rising_from_steady():
    rows = [row | {"amount": (row["time"] - MONDAY).days + 1} for row in payments()]
    trends = log_drift(log_from(rows)).trends
    assert trends["Cases"].sum() == len(rows)
    assert trends.attrs["directions"] == {"Cases": "no steady trend", "Median amount": "rising"}


def test_links_chain_through_columns_and_skip_common_values():
    held = ["ax", "ay", "by", "cz", "dw", "dv", "hp", "hq", "hr"]
    rows = [
        {"case": str(n), "activity": "Apply", "device": device, "iban": iban}
        for n, (device, iban) in enumerate(held)
    ]
    links = linked_cases(log_from(rows * 2), ["device", "iban"], most=2)
    assert links.groupby("group")["case_id"].agg(set).tolist() == [{"0", "1", "2"}, {"4", "5"}]


def test_work_running_out_at_the_end_of_a_log_is_no_change_of_pace():
    """Cases come hourly and are closed at once, but for a few that drag on after the last."""
    rows = [
        {"case": str(n), "activity": step, "time": MONDAY + timedelta(hours=hour), "resource": who}
        for n in range(100)
        for step, who, hour in (
            ("Open", "Ann", n),
            ("Close", "Bob", n if n < 90 else 30 * n - 2500),
        )
    ]
    assert follow_behaviour(log_from(rows)).change_points.empty
    slower = [row | {"case": f"late {n}"} for n, row in enumerate(rows[-19::2])]
    assert follow_behaviour(log_from(rows[:180] + slower)).change_points["entity"].tolist() == [
        "Bob"
    ]


def test_a_history_of_one_point_is_drawn_on_an_axis_of_days():
    for chart in (
        amount_history_chart(entity_history(LOG, "card", "k2").head(1), "", []),
        pace_history_chart(entity_history(LOG, "card", "k2").drop_nulls("gap").head(1), []),
    ):
        first, last = chart.layout.xaxis.range
        assert last - first == timedelta(days=6)
