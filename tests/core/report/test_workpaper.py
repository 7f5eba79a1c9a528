import json
import re
from hashlib import sha256
from io import BytesIO

import fastexcel
import pytest
from streamlit.testing.v1 import AppTest

from core import (
    SamplePlan,
    Samples,
    Verdicts,
    draw_sample,
    make_workpaper,
    rank_cases,
    verify_workpaper,
)
from core.reading.settings import ReadSettings
from core.report.in_workspace import verify_against
from core.server.team import Member
from core.workspace.models import Models
from tests.packs import forged, members, zipped

LOG = "case,activity,timestamp,user,amount\n" + "".join(
    f"{case},{step},2024-01-{n % 28 + 1:02}T1{hour}:00,{who},{100 + n}.50\n"
    for n, case in enumerate(["=1+1", *range(1, 80)])
    for hour, (step, who) in enumerate([("Order", "u1"), ("<script>", "u2" if n else "u1")])
)
RULES = (
    '[[rule]]\nname = "One person"\nkind = "same_person"\nfirst = "Order"\nsecond = "<script>"\n'
)
TOTAL = 80 * 100.5 + sum(range(80))


@pytest.fixture
def source(workspace, file):
    path = file(LOG)
    stored = workspace.add(path)
    verdicts = Verdicts(workspace, stored)
    verdicts.record("=1+1", "key item", reviewer="Auditor 1", note="<b>Own order</b>")
    verdicts.record_outcome("=1+1", "confirmed", reviewer="Auditor 1", error_amount=41.25)
    samples = Samples(workspace, stored)
    sample = draw_sample(stored.log, SamplePlan(tolerable=0.2, key_items=samples.key_items()))
    samples.record(samples.add(sample), {"=1+1": 41.25})
    return path


@pytest.fixture
def pack(run, file, source, tmp_path):
    result = run("report", source, "--rules", file(RULES, "rules.toml"), "-o", tmp_path / "p.zip")
    assert result.code == 0, result.err
    return tmp_path / "p.zip"


def test_a_workpaper_holds_the_work_as_text_and_verifies_anywhere(run, pack, source, monkeypatch):
    held = members(pack)
    report = held["report.html"].decode()
    for text in (
        sha256(LOG.encode()).hexdigest(),
        f"{TOTAL:,.0f}",
        "41.25",
        "Auditor 1",
        "One person",
    ):
        assert text in report
    assert "&lt;b&gt;Own order" in report
    assert not re.search(r"<script|(src|href)=\"https?:", report)
    key_items = fastexcel.read_excel(held["workbook.xlsx"]).load_sheet("Key items").to_polars()
    assert "=1+1" in key_items.row(0)
    assert not any(b"<f>" in part for part in members(BytesIO(held["workbook.xlsx"])).values())

    monkeypatch.setenv("CASETRAIL_WORKSPACE", str(pack.parent / "elsewhere"))
    result = run("verify", pack, source)
    assert (result.code, result.out[:9]) == (0, "Verified.")


@pytest.mark.parametrize("part", ["report.html", "workbook.xlsx", "manifest.json"])
def test_a_changed_figure_is_named_even_with_matching_hashes(pack, source, part):
    changes = (">11200<", ">11201<"), ("11,200", "11,201"), ("11200.0", "11201.0")
    result = verify_workpaper(forged(pack, *changes, parts=[part]), source)
    assert {difference.part for difference in result.differences} == {part}
    assert re.search("11,?201", result.differences[0].text)


def test_a_changed_source_row_and_a_bad_pack_are_told_apart(run, file, pack, source):
    result = run("verify", pack, file(LOG.replace("u1,103.50", "u2,103.50"), "changed.csv"))
    assert result.code == 1
    assert re.search(r"[Rr]ow 8\b", result.out)
    assert run("verify", source, source).code == 2
    newer = file(zipped({"manifest.json": '{"format": 99}'}).getvalue(), "newer.zip")
    assert "newer Casetrail" in run("verify", newer, source).err


def test_one_case_alone_names_no_other_verdict(workspace, source):
    make_workpaper(source, case="7").save(file := BytesIO())
    assert b"Own order" not in b"".join(members(file).values())
    assert verify_workpaper(file, source)


def test_amounts_that_vary_must_be_settled_first(run, file, tmp_path):
    result = run("report", file("case,activity,amount\n1,A,5\n1,B,7\n"), "-o", tmp_path / "p.zip")
    assert (result.code, "--case-amount" in result.err) == (2, True)


def test_the_page_prepares_a_workpaper_that_verifies(workspace, source):
    page = AppTest.from_string("from pages.report import show; show()", default_timeout=60)
    page.query_params["log"] = workspace.entries()[0].id
    next(button for button in page.run().button if button.label == "Prepare").click().run()
    assert "1 key item" in page.success[0].value
    _, pack = page.session_state["work"]["Preparing the workpaper"].result()
    assert verify_workpaper(BytesIO(pack), source)


def test_in_a_pack_of_this_code_every_word_counts(pack, source):
    result = verify_workpaper(forged(pack, ("is accounted for", "is ignored")), source)
    assert "manifest.json: Source and reconciliation" in str(result.differences[0])


@pytest.mark.parametrize("labels", ["file", "verdicts"])
@pytest.mark.parametrize("method", ["isolation-forest", "random-forest"])
def test_one_case_alone_holds_no_other_label(run, file, workspace, source, labels, method):
    answers = {str(case): case % 3 == 0 for case in range(30, 70)}
    if labels == "file":
        kept = file("case,fraud\n" + "".join(f"{c},{a:d}\n" for c, a in answers.items()), "l.csv")
    else:
        kept, verdicts = (
            source.with_name("p.labels.parquet"),
            Verdicts(workspace, workspace.add(source)),
        )
        for case, answer in answers.items():
            verdicts.record(case, "key item" if answer else "not a key item", reviewer="Auditor 2")
    options = ["--labels", kept] if labels == "file" else ["--label-by-verdicts"]
    pack = source.with_name("p.zip")
    made = run("report", source, "--only-case", 7, "--method", method, *options, "-o", pack)
    assert made.code == 0, made.err
    held = members(pack)
    assert "label-file.bin" not in held
    assert json.loads(held["manifest.json"])["recipe"]["history"] == []
    alone = run("verify", pack, source)
    if method == "isolation-forest":
        assert alone.code == 0
    else:
        assert (alone.code, "--labels" in alone.err) == (2, True)
        assert run("verify", pack, source, "--labels", kept).code == 0


def test_a_signed_in_name_is_the_only_one_that_can_prepare(workspace, source, monkeypatch):
    member = Member("Auditor 3", "a3@example.org", is_reviewer=True)
    monkeypatch.setattr("pages.widgets.access.signed_in", lambda: member)
    page = AppTest.from_string("from pages.report import show; show()", default_timeout=60)
    page.query_params["log"] = workspace.entries()[0].id
    next(button for button in page.run().button if button.label == "Prepare").click().run()
    paper, _ = page.session_state["work"]["Preparing the workpaper"].result()
    assert paper.work.recipe.prepared_by == "Auditor 3 <a3@example.org>"


def test_the_workspace_finds_the_saved_model_that_a_pack_names(workspace, source):
    stored, models = workspace.add(source), Models(workspace)
    model = models.path(models.save(rank_cases(stored.log), name="Last year"))
    make_workpaper(stored, model=model).save(pack := BytesIO())
    assert verify_against(workspace, stored, pack.getvalue())


def test_long_cases_and_texts_are_cut_and_it_says_so(file, monkeypatch):
    monkeypatch.setattr("core.report.preparing._STEPS_A_CASE", 3)
    source = file("case_id,activity\n" + f"1,{'x' * 10_000}\n1,Pay\n" * 5)
    paper = make_workpaper(source, case="1")
    assert list(paper.table("Steps")["Activity"]) == ["x" * 10_000, "Pay", "x" * 10_000]
    assert b"only the first 3 steps" in paper.html
    assert b"x" * 101 not in paper.html
    paper.save(pack := BytesIO())
    assert verify_workpaper(pack, source)


def test_samples_of_another_reading_are_not_left_out_in_silence(workspace, source):
    other = workspace.add(source, ReadSettings(ignore=("user",)))
    assert "Left out: 1 sample" in make_workpaper(other).notices[0]
