import polars as pl
import pytest

from core import rank_cases, read_log, review_cases

LOG = "case_id,activity\n" + "".join(
    f"{case},{step}\n"
    for case, trace in {"007": "abc", "7": "abc", "NA": "ac", "8": "abbc", "9": "abc"}.items()
    for step in trace
)


@pytest.mark.filterwarnings("ignore")
def test_writes_the_cases_as_the_loop_shows_them(run, file, tmp_path):
    log, out = file(LOG), tmp_path / "shown.csv"
    truth = file("case_id,kind\n007,split\n7, Normal\nNA,skip\n8,\nother,skip\n", "truth.csv")
    result = run("review", log, "--replay", truth, "--budget", "9", "-o", out)
    shown = pl.read_csv(out, schema_overrides={"case_id": pl.String})
    answers = {"007": True, "7": False, "NA": True, "8": None, "9": None}
    expected = review_cases(rank_cases(read_log(log)), answers.get, budget=9)
    assert shown["case_id"].to_list() == expected["case_id"].tolist()
    assert dict(shown.select("case_id", "finding").iter_rows()) == answers
    assert "count as unsure: 2." in result.err
    assert "2 findings in 5 reviews" in result.err


@pytest.mark.parametrize(
    ("truth", "message"),
    [
        ("case_id,label\n7,1\n", "must be a table of case_id and kind"),
        ("", "must be a table of case_id and kind"),
        ("case_id,kind\nx,normal\n", "answers none of this log's cases"),
        ("case_id,kind\n7,normal\n7,skip\n", "both normal and a finding"),
    ],
)
def test_refuses_answers_that_it_cannot_use(run, file, truth, message):
    result = run("review", file(LOG), "--replay", file(truth, "truth.csv"))
    assert result.code == 2
    assert message in result.err


def test_never_writes_over_the_answers(run, file):
    truth = file("case_id,kind\n7,normal\n", "truth.csv")
    assert run("review", file(LOG), "--replay", truth, "-o", truth).code == 2
    assert truth.read_text() == "case_id,kind\n7,normal\n"
