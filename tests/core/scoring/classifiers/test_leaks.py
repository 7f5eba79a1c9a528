import numpy as np
import pytest

from core import InputError, train_classifier
from core.scoring.classifiers.suspect_steps import suspect_activities
from tests.labelled_logs import FINDINGS, N_CASES, applications

DICE = np.random.default_rng(5).random(N_CASES)
QUICK = "logistic-regression"
LOG = applications(
    queue=np.where(FINDINGS, "B", "A").tolist(),
    loss=np.where(FINDINGS, 50 + DICE, DICE).tolist(),
    note=["called back" if hit else None for hit in FINDINGS & (DICE < 0.4)],
    desk=np.where(FINDINGS | (DICE < 0.3), "rejected", "fine").tolist(),
    status=np.where(DICE < 0.5, "open", "shut").tolist(),
    channel=np.where(np.where(FINDINGS, 0.8, 0.2) > DICE, "web", "shop").tolist(),
    resource=np.where(FINDINGS, "Ann", "Bob").tolist(),
    customer_id=[f"c{n}" for n in range(N_CASES)],
    roles={"outcomes": ("status",), "resource": "resource"},
)


def columns_read(training):
    return {feature.column for feature in training.default.model.features} - {""}


def test_leaks_are_left_out_and_a_strong_ordinary_column_stays():
    training = train_classifier(LOG, models=QUICK)
    assert columns_read(training) == {"channel"}
    assert set(training.left_out) == {
        *("fraud", "queue", "loss", "note", "desk", "status", "resource", "customer_id")
    }
    assert all(feature.kind != "performer" for feature in training.default.model.features)


def test_leaks_can_be_put_back():
    training = train_classifier(LOG, models=QUICK, put_back=["queue", "status"])
    assert columns_read(training) == {"channel", "queue", "status"}
    assert "queue" not in training.left_out


@pytest.mark.parametrize("column", ["fraud", "customer_id"])
def test_the_label_and_identifiers_cannot(column):
    with pytest.raises(InputError, match="cannot be put back"):
        train_classifier(LOG, put_back=column)


def test_a_step_that_follows_the_verdict_is_pointed_out_and_can_be_hidden():
    log = applications(last_step=np.where(FINDINGS & (DICE < 0.3), "Freeze", "Pay").tolist())
    suspects = {each.activity: each for each in suspect_activities(log, FINDINGS.astype(float))}
    assert suspects["Freeze"].share_of_others == 0 and "Redo" not in suspects
    model = train_classifier(log, models=QUICK, without_activities="Freeze").default.model
    assert not any("Freeze" in feature.name for feature in model.features)
