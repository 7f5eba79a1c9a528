import json

import pytest

from core.cli import main


@pytest.fixture
def orders(tmp_path):
    traces = [["Order", "Approve", "Pay"]] * 1000 + [["Order", "Pay"]] * 40 + [["Pay", "Order"]]
    rows = [f"{case},{step}\n" for case, trace in enumerate(traces) for step in trace]
    path = tmp_path / "orders.csv"
    path.write_text("".join(["case_id,activity\n", *rows]))
    return str(path)


def exit_code(*arguments):
    with pytest.raises(SystemExit) as stopped:
        main(["map", *arguments])
    return stopped.value.code


@pytest.mark.parametrize(("kind", "more"), [("dfg", [("Pay", "Order", 1)]), ("heuristic", [])])
def test_json_has_every_edge_whatever_a_picture_would_hide(orders, capsys, kind, more):
    assert exit_code(orders, "--kind", kind, "--activities", "1") == 0
    edges = json.loads(capsys.readouterr().out)["edges"]
    assert [(edge["source"], edge["target"], edge["count"]) for edge in edges] == [
        ("Approve", "Pay", 1000),
        ("Order", "Approve", 1000),
        ("Order", "Pay", 40),
        *more,
    ]


def test_a_picture_comes_with_a_notice_of_what_it_hides(orders, tmp_path, capsys):
    assert exit_code(orders, "--paths", "3", "-o", str(tmp_path / "map.svg")) == 0
    assert "Approve" in (tmp_path / "map.svg").read_text(encoding="utf-8")
    assert "3 of 4 paths" in capsys.readouterr().err


def test_an_unknown_format_is_refused_before_the_log_is_read(tmp_path, capsys):
    assert exit_code(str(tmp_path / "missing.csv"), "-o", str(tmp_path / "map.gif")) == 2
    assert ".svg, .png, .pdf or .json" in capsys.readouterr().err
