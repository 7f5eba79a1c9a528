import polars as pl
import pytest

from core import read_log
from core.cli import main
from core.scoring.ranking import rank_cases


@pytest.fixture
def log_file(tmp_path):
    path = tmp_path / "log.csv"
    rows = [f"c{n},Pay,{100 + n}" for n in range(30)]
    path.write_text("\n".join(["case_id,activity,amount", *rows, "=1+1,Pay,9000"]))
    return path


def run(*arguments):
    with pytest.raises(SystemExit) as stop:
        main(["score", *map(str, arguments)])
    return stop.value.code


def test_the_file_equals_the_python_ranking_and_runs_no_formula(log_file, tmp_path, capsys):
    assert run(log_file, "--seed", 3, "-o", tmp_path / "out.csv") == 0
    written, expected = pl.read_csv(tmp_path / "out.csv"), rank_cases(read_log(log_file), seed=3)
    assert written.columns == ["case_id", "rank", "score", "reasons"]
    assert written.drop("case_id").equals(expected.table().drop("case_id"))
    assert written["case_id"][0] == "'=1+1"
    assert "apostrophe" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("method", "message"), [("random-forest", "no label"), ("magic", "no method named")]
)
def test_a_method_that_cannot_run_exits_with_the_cause(log_file, capsys, method, message):
    assert run(log_file, "--method", method) == 2
    assert message in capsys.readouterr().err


def test_fitting_on_a_part_is_announced_and_scores_every_case(log_file, file, capfd):
    text = '[[filter]]\nkind = "attribute_range"\ncolumn = "amount"\nmax = 119\n'
    filters = file(text, "good.toml")
    assert run(log_file, "--method", "knn", "--fit-on", filters) == 0
    out, err = capfd.readouterr()
    assert "Fitted on 20 of 31 cases" in err
    assert pl.read_csv(out.encode())["case_id"].to_list()[:3] == ["'=1+1", "c29", "c28"]
    assert run(log_file, "--fit-on", filters, "-o", filters) == 2
    assert filters.read_text() == text


def test_the_list_ends_at_the_review_capacity(log_file, capfd):
    assert run(log_file, "--method", "knn", "--amount-share", 0.73) == 0
    out, err = capfd.readouterr()
    assert pl.read_csv(out.encode()).height == 2  # 9,000 of 12,435 is just short of it
    assert "Listed: 2 of 31 cases" in err
    assert run(log_file, "--top", 3, "--by-amount") == 0
    assert pl.read_csv(capfd.readouterr().out.encode())["place"].to_list() == [1, 2, 3]
    assert run(log_file, "--top", 3, "--amount-share", 0.5) == 2
