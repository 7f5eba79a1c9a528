import numpy as np
import pytest

from core.errors import InputError
from core.features.labels import case_labels, labels_to_learn_from
from tests.builders import log_from, log_of


def labelled(*cases):
    """Each case is the labels on its rows."""
    rows = [
        {"case": str(n), "activity": "a", "verdict": label}
        for n, labels in enumerate(cases)
        for label in labels
    ]
    return log_from(rows, label="verdict")


@pytest.mark.parametrize(
    ("yes", "no"),
    [
        (1, 0),
        (1.0, 0.0),
        (True, False),
        (" Yes", "NO"),
        ("Fraud", "not_fraud"),
        ("split", "normal"),
    ],
)
def test_labels_as_people_write_them(yes, no):
    log = labelled([yes, yes], [no], [None], [None, yes])
    np.testing.assert_equal(case_labels(log), [1, 0, np.nan, 1])


@pytest.mark.parametrize(
    ("cases", "message"),
    [
        ([["yes"], ["yes", "no"]], "both yes and no within 1 case, such as “1”"),
        ([["yes"], ["maybe"]], "“maybe”, which is neither"),
        ([[1], [-1]], "“-1”, which is neither"),
        ([["no"]] * 9, "yes for 0 cases and no for 9, so there is nothing to tell apart"),
        ([["yes"]] * 9 + [[None]], "A blank counts as unknown"),
        ([["no"]] * 9 + [["yes"]] * 4, "too few to learn from"),
    ],
)
def test_labels_that_cannot_teach_say_why(cases, message):
    with pytest.raises(InputError, match=message):
        labels_to_learn_from(labelled(*cases))


def test_a_log_without_a_label_says_how_to_name_one():
    with pytest.raises(InputError, match="--label"):
        case_labels(log_of("ab"))
