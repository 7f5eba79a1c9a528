import json

import polars as pl
import pytest


@pytest.fixture
def log(file):
    routes = [["Order", "Approve", "Pay"]] * 3 + [["Order", "Pay", "Pay"]]
    rows = (f"{case},{step}\n" for case, route in enumerate(routes) for step in route)
    return file("case,activity\n" + "".join(rows))


def test_json_lists_the_rarest_first(run, log):
    rare, common = json.loads(run("variants", log, "--json").out)["variants"]
    assert rare["activities"] == ["Order", "Pay", "Pay"]
    assert (rare["cases"], rare["difference"]) == (1, "skips Approve; repeats Pay")
    assert (rare["reference"], common["cases"]) == (common["variant"], 3)


def test_text_and_csv(run, log, tmp_path):
    assert "skips Approve; repeats Pay" in run("variants", log).out
    assert run("variants", log, "--deviations").out.splitlines()[-1].endswith("1  repeats Pay")
    run("variants", log, "-o", tmp_path / "out.csv")
    assert pl.read_csv(tmp_path / "out.csv")["activities"][0] == "Order → Pay → Pay"
    assert run("variants", log, "--common-share", "5").code == 2
