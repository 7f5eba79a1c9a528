import json

import pytest

from core.errors import InputError
from core.maps import discover_map
from tests.builders import log_from, log_of


@pytest.mark.parametrize(
    ("name", "opening"), [("m.svg", b"<?xml"), ("m.PNG", b"\x89PNG"), ("m.pdf", b"%PDF")]
)
def test_the_file_name_chooses_the_format(tmp_path, name, opening):
    discover_map(log_of("AB")).save(tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(opening)


def test_a_picture_says_what_it_hides_and_the_tables_hide_nothing():
    found = discover_map(log_of("ABC", "AB"), activities=1)
    assert b"Showing 1 of 3 activities" in found.content("svg")
    edges = json.loads(found.content("json"))["edges"]
    expected = [["A", "B", 2], ["B", "C", 1]]
    assert [[edge["source"], edge["target"], edge["count"]] for edge in edges] == expected
    assert found.edges[["source", "target", "count"]].to_numpy().tolist() == expected


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"kind": "heuristics"}, "Did you mean “heuristic”"),
        ({"measure": "median"}, "no times"),
        ({"kind": "heuristic", "dependency": 50}, "from 0 to 1"),
    ],
)
def test_unusable_settings_are_explained(settings, message):
    with pytest.raises(InputError, match=message):
        discover_map(log_from([{"case": "1", "activity": "A"}]), **settings)
