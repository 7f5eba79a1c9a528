import numpy as np
import pytest

from core import read_log
from core.errors import InputError
from core.features.columns import columns_left_out
from core.features.labelling import label_by_column, label_by_file, read_label_file
from core.features.labels import case_labels

LOG = """case,activity,fraud,result
007,Open,no,Charged back
7,Open,yes,Paid
8,Open,no,
9,Open,no,pending
"""


@pytest.fixture
def log(file):
    return read_log(file(LOG))


def labels(log):
    found = case_labels(log)[[log.case_index(name) for name in ("007", "7", "8", "9")]]
    return [None if np.isnan(label) else label for label in found]


def test_a_chosen_value_marks_the_findings_and_the_old_label_is_no_evidence(log):
    labelled = label_by_column(log, "result", value="charged back")
    assert labels(labelled) == [1, 0, None, None]
    assert {"fraud", "result"} <= set(columns_left_out(labelled))
    assert labels(label_by_column(log, "result", value="Paid", blank_is_no=True)) == [0, 1, 0, 0]


def test_a_value_that_never_occurs_is_named(log):
    with pytest.raises(InputError, match="Did you mean “Paid”"):
        label_by_column(log, "result", value="Payd")


def test_a_file_is_matched_by_the_ids_as_written(log, file):
    path = file("is_fraud;note;Case\nTRUE;a;007\nfalse;b;8\n;c;9\nyes;d;404\n", "labels.csv")
    assert labels(label_by_file(log, path)) == [1, None, 0, None]
    words = read_label_file(path).match_in_words(log)
    assert "for 3 of 4 cases" in words
    assert "1 row" in words


def test_cases_that_a_file_leaves_out_can_count_as_no(log, file):
    path = file("case_id,fraud\n8,1\n", "labels.csv")
    assert labels(label_by_file(log, path, blank_is_no=True)) == [0, 0, 1, 0]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("case,label\n7,1\n7,0\n", "both yes and no within 1 case, such as “7”"),
        ("case,label\nA,1\n", "ids look like “7”"),
        ("case,first,second\n7,1,0\n", "Say which is the label"),
        ("case,label\n7,maybe\n", "--label-value"),
        ("", "label file cannot be read"),
    ],
)
def test_a_bad_file_gets_a_clear_message(log, file, content, message):
    with pytest.raises(InputError, match=message):
        label_by_file(log, file(content, "labels.csv"))


def test_commands_take_labels_from_a_file(run, file):
    log = file("case,activity\n" + "".join(f"{n},{'AB'[n < 12]}\n" for n in range(40)))
    marks = file("case,x,y\n" + "".join(f"{n},1,{'GF'[n < 12]}\n" for n in range(40)), "l.csv")
    options = ("--labels", marks, "--label", "y", "--label-value", "F")
    done = run("score", log, "--method", "random-forest", "--top", 12, *options)
    assert "for 40 of 40 cases" in done.err
    assert {int(line.split(",")[1]) for line in done.out.splitlines()[1:]} == set(range(12))


def test_a_file_of_ids_alone_is_told_what_to_add(file):
    with pytest.raises(InputError, match="two columns: the case id and its label") as refusal:
        read_label_file(file("case_id\n1\n2\n"))
    assert "event log" not in str(refusal.value)
