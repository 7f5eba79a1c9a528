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
