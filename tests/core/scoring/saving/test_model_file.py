import json
import pickle
import zipfile
from functools import cache
from io import BytesIO

import numpy as np
import polars as pl
import pytest

from core import HasActivity, load_model, rank_cases, save_model
from core.errors import InputError
from core.scoring.classifiers.early_warning import early_warning
from core.scoring.classifiers.training import train_classifier
from core.scoring.methods import DETECTORS
from core.scoring.saving import model_file
from core.scoring.saving.classes import STORED_NAMES, class_named, name_of
from core.scoring.saving.estimators import estimator_bytes, read_booster, read_estimator
from tests.core.scoring.saving.logs import payment_rows, payments

LOG = payments()
LATER_ROWS = list(payment_rows(30, seed=1, first=500))


@cache
def content(method="default"):
    file = BytesIO()
    save_model(rank_cases(LOG, method=method), file, name="Last year")
    return file.getvalue()


@cache
def loaded(method="default"):
    return load_model(BytesIO(content(method)))


def edited(member, change):
    file = BytesIO()
    with zipfile.ZipFile(BytesIO(content())) as old, zipfile.ZipFile(file, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name.endswith(member) else old.read(name))
    return file


@pytest.mark.parametrize("method", [*DETECTORS, "classifier"])
def test_every_method_scores_the_same_after_loading(method):
    fitted = rank_cases(LOG, method=method)
    new = {"activity": "Refund", "resource": "Zoë", "channel": "fax"}
    later = payments([*LATER_ROWS, LATER_ROWS[-1] | new], without=["fraud"])
    assert loaded(method).rank(later).table().equals(fitted.apply_to(later).table())
    assert loaded(method).rank(payments()).scores.tolist() == fitted.scores.tolist()


@pytest.mark.parametrize(
    "settings", [{"models": "neural-network"}, {"models": "xgboost", "recipe": "paper"}]
)
def test_trained_classifiers_score_the_same_after_loading(settings):
    fitted, file, later = (
        train_classifier(LOG, **settings).default.ranking,
        BytesIO(),
        payments(LATER_ROWS),
    )
    save_model(fitted, file, threshold=0)
    ranking = load_model(file).rank(later)
    assert ranking.table().equals(fitted.apply_to(later).table())
    assert ranking.notices[-1].endswith("least cost, 0: 30 cases.")
    with pytest.raises(InputError, match="relies on times"):
        load_model(file).rank(payments(LATER_ROWS, without=["time", "start"]))


def test_an_early_warning_admits_that_it_flatters_its_own_cases():
    fitted, file = early_warning(LOG, steps=[2]).apply_to(LOG), BytesIO()
    save_model(fitted, file)
    ranking = load_model(file).rank(LOG)
    assert ranking.scores.tolist() == fitted.scores.tolist()
    assert "80 cases here" in " ".join(ranking.notices)


def test_its_own_log_gets_the_same_reasons_and_is_told_so():
    ranking = loaded().rank(payments())
    assert ranking.table().equals(rank_cases(LOG).table())
    assert any("learned from 80 of these 80 cases" in text for text in ranking.notices)


def test_known_cases_in_a_longer_log_are_not_flattered():
    rows, fitted = list(payment_rows()), rank_cases(LOG, method="classifier")
    rows[-1]["amount"] = 1e6
    ranking = loaded("classifier").rank(payments(rows + LATER_ROWS))
    assert ranking.scores[:79].tolist() == fitted.scores[:79].tolist()
    assert ranking.scores[:79].tolist() != fitted.apply_to(LOG).scores[:79].tolist()
    assert any("1 case here" in text for text in ranking.notices)
    assert ranking.table().filter(pl.col("reasons").str.contains("flatter"))[
        "case_id"
    ].to_list() == ["c0079"]


def test_ids_that_come_back_on_other_cases_are_new_cases():
    other = payments([row | {"case": row["case"].replace("c05", "c00")} for row in LATER_ROWS])
    ranking = loaded().rank(other)
    assert ranking.scores.tolist() == rank_cases(LOG).apply_to(other).scores.tolist()
    assert not any("flatter" in text for text in ranking.notices)


def test_known_cases_under_other_ids_are_pointed_out():
    renamed = payments([row | {"case": row["case"].upper()} for row in payment_rows()])
    assert any("80 cases here" in text for text in loaded().rank(renamed).notices)


def test_a_model_fitted_on_a_part_knows_only_that_part():
    fitted, file = rank_cases(LOG, fit_on=HasActivity("Check")), BytesIO()
    save_model(fitted, file)
    saved = load_model(file)
    assert saved.card.n_cases == LOG.where(HasActivity("Check")).n_cases
    assert saved.rank(LOG).scores.tolist() == fitted.scores.tolist()


@pytest.mark.parametrize("method", ["default", "ecod"])
@pytest.mark.parametrize(
    ("without", "named"),
    [
        (["channel", "weight"], "the columns “channel” and “weight”"),
        (["time", "start"], "relies on times"),
        (["resource", "amount"], "relies on performers and amounts"),
    ],
)
def test_what_the_log_lacks_is_named(method, without, named):
    with pytest.raises(InputError, match=named):
        loaded(method).rank(payments(LATER_ROWS, without=without))


def test_a_file_holds_no_pickle_and_no_class_path():
    with zipfile.ZipFile(BytesIO(content())) as archive:
        assert not any(archive.read(name).startswith(b"\x80") for name in archive.namelist())
        assert b"core." not in archive.read("model.json")
    assert [name_of(class_named(name)) for name in STORED_NAMES] == list(STORED_NAMES)


@pytest.mark.parametrize(
    "make",
    [
        lambda: BytesIO(b""),
        lambda: BytesIO(content()[:-100]),
        lambda: BytesIO(content()[:2000] + bytes(50) + content()[2050:]),
        lambda: BytesIO(pickle.dumps({})),
        lambda: edited("model.json", lambda text: text.replace(b"default frame", b"pathlib.Path")),
        lambda: edited("model.json", lambda text: text.replace(b"short_length", b"other")),
        lambda: edited(".npy", lambda _: pickle.dumps([1])),
    ],
)
def test_a_damaged_file_is_refused(make):
    with pytest.raises(InputError, match="damaged"):
        load_model(make())


def test_a_newer_or_oversized_file_is_refused(monkeypatch):
    with pytest.raises(InputError, match="newer Casetrail"):
        load_model(edited("casetrail-model.json", lambda _: json.dumps({"format": 99})))
    file = BytesIO(content())
    monkeypatch.setattr(model_file, "MAX_BYTES", 1000)
    with pytest.raises(InputError, match="larger than the limit"):
        load_model(file)


def test_a_tree_whose_links_lead_nowhere_is_refused():
    from sklearn.tree import DecisionTreeClassifier

    tree = DecisionTreeClassifier().fit(np.eye(2), [0, 1])
    tree.tree_.children_left[0] = 99
    with pytest.raises(ValueError, match="lead nowhere"):
        read_estimator(estimator_bytes(tree))


def test_an_estimator_that_could_read_files_is_refused():
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.feature_extraction.text import CountVectorizer

    forest = RandomForestClassifier(1).fit(np.eye(2), [0, 1])
    forest.estimators_.append(CountVectorizer(input="filename"))
    with pytest.raises(ValueError, match="no model holds"):
        read_estimator(estimator_bytes(forest))


def test_trees_of_a_newer_xgboost_are_refused():
    with pytest.raises(InputError, match=r"saved with XGBoost 99\.1"):
        read_booster(b'{"learner": {}, "version": [99, 1, 0]}')


def test_the_command_saves_and_applies(run, file, tmp_path):
    def csv(*more):
        return "\n".join(["case,activity", *(f"{n},Pay" for n in range(20)), "7,Undo", *more])

    model = tmp_path / "last year.ctmodel"
    before = run("score", file(csv()), "--save-model", model)
    assert "confidential" in before.err
    assert run("score", file(csv()), "--model", model).out == before.out
    assert "never seen (“Fax”)" in run("score", file(csv("30,Fax")), "--model", model).err
    assert run("score", file(csv()), "--model", model, "--method", "knn").code == 2
    assert run("score", file(csv()), "--model", model, "-o", model).code == 2
