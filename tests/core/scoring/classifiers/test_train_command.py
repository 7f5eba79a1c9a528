import json

from core import write_log
from tests.labelled_logs import FINDINGS, applications


def test_json_keeps_the_contract_and_text_leads_with_the_latest_period(run, tmp_path):
    path = tmp_path / "log.csv"
    write_log(applications(status=[str(int(each)) for each in FINDINGS]), path)
    arguments = "train", str(path), "--label", "fraud", "--model", "logistic-regression"
    result = run(*arguments, "--json")
    answer = json.loads(result.out)
    for test in ("cross_validation", "later_period"):
        assert all(0.6 < answer[test][name] <= 1 for name in ("accuracy", "f1", "roc_auc"))
        assert 0.6 < answer[test]["average_precision"] < 1
    assert "status" in answer["left_out"] and "--put-back" in result.err
    assert run(*arguments).out.startswith("Latest period")


def test_an_unknown_recipe_is_refused(run, file):
    result = run("train", str(file("case,activity\n1,Pay\n")), "--recipe", "papr")
    assert result.code == 2 and "Did you mean “paper”" in result.err


def test_the_model_of_least_cost_is_saved_and_scores_another_log(run, file, tmp_path):
    path, model = tmp_path / "log.csv", str(tmp_path / "first.ctmodel")
    write_log(applications(), path)
    result = run(
        *("train", str(path), "--label", "fraud", "--model", "svm", "--model", "xgboost"),
        *("--miss-cost", "10", "--false-alarm-cost", "1", "-o", model, "--json"),
    )
    answer = json.loads(result.out)
    assert answer["model"] == answer["least_cost"]["model"]
    assert answer["least_cost"]["cost"] < answer["least_cost"]["cost_of_flagging_none"]
    rows = [
        f"{case},{step},2025-01-01T00:{place * minutes:02}:00"
        for case, minutes in (("calm", 20), ("hurried", 1))
        for place, step in enumerate(("Open", "Check", "Pay"))
    ]
    new = file("\n".join(["case_id,activity,timestamp", *rows]))
    assert run("score", str(new), "--model", model).out.splitlines()[1].startswith("hurried,1,")
