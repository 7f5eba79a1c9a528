import polars as pl
import pytest

from core import (
    And,
    HasActivity,
    InputError,
    KeepActivities,
    MissingStep,
    Not,
    Rule,
    Template,
    check_rules,
    read_log,
    rule_precision,
    suggest_rules,
)
from core.audit.rules.rule import parse_rules, rules_as_toml
from core.audit.rules.templates import TEMPLATES
from core.samples import SAMPLES
from core.workspace.rules import store_rules, stored_rules
from tests.builders import log_from, log_of

LOAN_RULES = """[[rule]]
name = "One person made and accepted the offer"
kind = "same_person"
first = "O_CREATED"
second = "O_ACCEPTED"

[[rule]]
name = "Approved with no accepted offer"
kind = "missing_step"
activity = "A_APPROVED"
needs = "O_ACCEPTED"
"""
LOG = """case,activity,user
1,O_CREATED,=ann
1,O_ACCEPTED,=ann
1,A_APPROVED,bob
=2,A_APPROVED,bob
"""


def test_the_known_answers_of_bpic_2012(public_log):
    log = public_log("bpic2012.xes.gz", lifecycle="all")
    hits = check_rules(log, parse_rules(LOAN_RULES.encode()))
    same, missing = (list(group.case_id) for _, group in hits.groupby("rule", sort=False))
    assert len(same) == 226
    assert sorted(missing) == ["177083", "180310", "198310"]


def test_rules_survive_toml_and_the_workspace(workspace, file):
    rules = parse_rules(LOAN_RULES.encode())
    assert rules_as_toml(rules) == LOAN_RULES
    rules += (Rule('"[rule]"\n', And([rules[0].condition, Not(And([rules[1].condition] * 3))])),)
    log_id = workspace.add(file(LOG)).id
    for stored in (rules, ()):
        store_rules(workspace, log_id, stored)
        assert stored_rules(workspace, log_id) == stored


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            LOAN_RULES.replace('"O_CREATED"', '"O_CRATED"'),
            "the offer”: .* Did you mean “O_CREATED”",
        ),
        (LOAN_RULES.replace("needs", "need"), "accepted offer”: .* Did you mean “needs”"),
        (LOAN_RULES * 2, "Two rules are named"),
        ("", r"needs a \[\[rule\]\] table"),
        (
            'rule = [{name="x", kind="watch_list", column="activty", values="a"}]',
            "“x”: .*“activity”",
        ),
        ('rule = [{kind="or", conditions=[]}]', "Rule 1: or needs a list"),
        ('rule = [{kind="holiday", country="Narnia"}]', "No holidays are known"),
        ('rule = [{kind="outside_hours", end="25:00"}]', "take a time such as"),
        (
            "rule = [" + '{kind="not", conditions=' * 9 + '{kind="rework"}' + "}" * 9 + "]",
            "limit of 8",
        ),
    ],
    ids=range(9),
)
def test_a_faulty_rule_never_passes_as_no_hits(file, text, message):
    with pytest.raises(InputError, match=message):
        check_rules(read_log(file(LOG)), parse_rules(text.encode()))


def test_rules_see_the_steps_that_the_scope_cut_out():
    log, rules = log_of("AB", "A", "BC"), [Rule("rule", MissingStep("A", "B"))]
    assert list(check_rules(log, rules, filters=[KeepActivities("A")]).case_id) == ["2"]
    assert check_rules(log, rules, filters=[HasActivity("C")]).empty
    with pytest.raises(InputError, match="Steps were cut out"):
        check_rules(log.where(KeepActivities("A")), rules)


def test_the_command_writes_hits_of_whole_cases_as_text(run, file, tmp_path):
    cut = file('[[filter]]\nkind = "keep_activities"\nactivities = ["A_APPROVED"]', "cut.toml")
    rules, out = file(LOAN_RULES, "rules.toml"), tmp_path / "hits.csv"
    assert run("check", file(LOG), "--rules", rules, "--filters", cut, "-o", out).code == 0
    assert pl.read_csv(out).drop("rule").rows() == [
        ("1", "“=ann” did “O_CREATED” (step 1) and “O_ACCEPTED” (step 2)."),
        ("'=2", "Has “A_APPROVED” (step 1, bob) but no “O_ACCEPTED”."),
    ]
    assert run("check", file(LOG), "--rules", rules, "-o", rules).code == 2
    assert "Not checked: “Paid out" in run("check", file(LOG), "--template", "lending").err


def test_precision_counts_only_judged_hits():
    rows = [
        {"case": str(n), "activity": step, "fraud": label}
        for n, (step, label) in enumerate(zip("AAAAB", [1, 0, 1, None, None], strict=True))
    ]
    table = rule_precision(log_from(rows, label="fraud"), [Rule(s, HasActivity(s)) for s in "AB"])
    assert table[["hits", "judged", "findings"]].to_numpy().tolist() == [[4, 3, 2], [1, 0, 0]]
    assert table.precision[0] == 2 / 3
    assert table.precision.isna()[1]


def test_the_purchase_template_finds_every_planted_order():
    path = SAMPLES[0].path
    log = read_log(path)
    fitted = Template("purchase_to_pay").fit(log)
    truth = pl.read_csv(path.with_suffix(".truth.csv"))
    planted = set(truth.filter(pl.col("kind") != "normal")["case_id"])
    assert not fitted.left_out
    assert set(check_rules(log, fitted.rules[:5]).case_id) == planted


@pytest.mark.parametrize("name", TEMPLATES)
def test_a_template_takes_a_log_s_own_names(name):
    template = Template(name)
    steps = [word for word, sort in template.names.items() if sort == "step"]
    columns = {f"my {word}": "x" for word in template.names if word not in steps}
    same = {"case": "1", "resource": "ann", "amount": 1, "time": log_of("A").events["time"][0]}
    log = log_from([{"activity": f"my {step}", **same, **columns} for step in steps])
    assert template.fit(log).left_out
    assert not template.fit(log, {word: f"my {word}" for word in template.names}).left_out


def test_suggestions_name_the_exceptions_but_not_open_cases():
    log = log_of("AC", "BAC", "ABCC", "AB", *["ABC"] * 96)
    found = {one.rule.name: list(one.exceptions) for one in suggest_rules(log)}
    assert found == {"“C” without “B”": ["1"], "“B” before “A”": ["2"], "“C” repeated": ["3"]}
    assert not suggest_rules(log_of("A"))


def test_a_denial_turned_round_cites_only_the_parts_that_hold():
    either = Not((HasActivity("A"), HasActivity("B")), exclude=True)
    hits = check_rules(log_of(["A"], ["B"], ["C"]), [Rule("Either", either)])
    assert [text.split(" (")[0] for text in hits["evidence"]] == ["Has “A”", "Has “B”"]
    assert [text.count("Has") for text in hits["evidence"]] == [1, 1]
