import json
from itertools import pairwise

import pytest

from core.drawing.overlays import draw_route
from core.errors import InputError
from core.maps import discover_map
from core.mining.case import one_case
from core.mining.dfg import directly_follows
from core.mining.graph import Marker
from tests.builders import log_of


def bold_arrows(diagram):
    return {arrow.key: arrow.label for arrow in diagram.arrows if not arrow.faint}


def route(log, index):
    return draw_route(directly_follows(log), directly_follows(one_case(log, index)))


def test_rare_paths_stand_out_from_a_faint_main_flow():
    rare = discover_map(log_of(*["ABC"] * 95, *["AC"] * 3, "ABBBC", "AB"), "rare", measure="cases")
    assert bold_arrows(rare.diagram) == {("A", "C"): "3", ("B", "B"): "1", ("B", Marker.END): "1"}
    assert {("A", "B"), ("B", "C")} <= {arrow.key for arrow in rare.diagram.arrows if arrow.faint}
    listed = json.loads(rare.content("json"))["rare_paths"]
    assert [(row["source"], row["target"], row["skips"]) for row in listed] == [
        ("A", "C", ["B"]),
        ("B", None, ["C"]),
        ("B", "B", None),
    ]


@pytest.mark.parametrize(("share", "rare"), [(0.03, 1), (0.029, 0)])
def test_a_path_exactly_at_the_share_is_rare(share, rare):
    log = log_of(*["ABC"] * 97, *["AC"] * 3)
    assert len(discover_map(log, "rare", rare_share=share).rare_paths) == rare


def test_a_percentage_in_place_of_a_share_is_refused():
    with pytest.raises(InputError, match="between 0 and 1"):
        discover_map(log_of("AB"), "rare", rare_share=5)


def test_the_command_draws_rare_paths(run, tmp_path):
    rows = [f"{n},{step}\n" for n in range(30) for step in ("ABC" if n else "AC")]
    log = tmp_path / "log.csv"
    log.write_text("".join(["case_id,activity\n", *rows]))
    run("map", log, "--kind", "rare", "-o", tmp_path / "rare.svg")
    assert "Showing 1 of 1 rare path" in (tmp_path / "rare.svg").read_text()


def test_a_route_says_how_common_each_path_is_and_what_the_case_repeats():
    assert bold_arrows(route(log_of("ABC", "ABC", "ABC", "ACCC"), 3)) == {
        (Marker.START, "A"): "100%",
        ("A", "C"): "25%",
        ("C", "C"): "2× · 25%",
        ("C", Marker.END): "100%",
    }


def test_a_route_is_whole_where_the_default_map_hides_it():
    steps = [f"s{n}" for n in range(60)]
    odd = ["odd", "s40", "s3", "odder"]
    log = log_of(*[["A", a, b, "Z"] for a in steps for b in steps[:3]], odd)
    assert "odd" not in discover_map(log).view.activities["activity"]
    diagram = route(log, log.n_cases - 1)
    assert set(bold_arrows(diagram)) == set(pairwise([Marker.START, *odd, Marker.END]))
    assert {box.key for box in diagram.boxes if not box.faint} == {*odd, *Marker}


def test_a_route_too_large_for_a_map_says_so():
    assert "too large for one map" in route(log_of([f"s{n}" for n in range(200)]), 0).caption
