import polars as pl
import pytest
from streamlit.testing.v1 import AppTest

from core import InputError, rank_cases
from core.scoring.classifiers import recipes
from core.server.team import Member
from core.workspace.label_file import store_label_file
from core.workspace.models import Models
from core.workspace.verdicts import Verdicts
from tests.core.scoring.saving.logs import payment_rows

ROWS = pl.DataFrame(payment_rows()).with_columns(status=pl.col("fraud").cast(pl.String) + "x")


@pytest.fixture
def opened(workspace, file):
    def open_page(name, rows=ROWS, tab=None, **address):
        log_id = workspace.add(file(rows.write_csv())).id
        page = AppTest.from_string(f"from pages.{name} import show; show()", default_timeout=60)
        page.query_params.update(log=log_id, **address)
        page.session_state["last models tab"] = tab or "Learn from labels"
        assert not page.run().exception
        return page

    return open_page


def shown(page):
    assert not page.exception
    return " ".join(e.value for e in (*page.markdown, *page.caption, *page.warning, *page.info))


def at(page, tab):
    page.session_state["training tab"] = tab
    return page.run()


def test_training_leads_to_every_view_and_to_a_saved_threshold(opened, workspace, monkeypatch):
    quick = recipes.Recipe(title="Quick", about="", models=("naive-bayes",), folds=2)
    monkeypatch.setitem(recipes.RECIPES, "default", quick)
    page = opened("models")
    assert "16 findings in 80 labelled cases" in shown(page)
    page.button(key="start Training").click().run()
    assert shown(page).index("Latest period") < shown(page).index("Shuffled folds")
    job = page.session_state["work"]["Training"]
    assert at(page, "All models").dataframe[0].value["Model"].tolist() == ["Naive Bayes"]
    assert "middle half" in shown(at(page, "What it leans on"))

    assert "Give a cost" in shown(at(page, "Cost"))
    for field in page.number_input:
        field.set_value(
            {"A false alarm costs": 1, "A miss costs": 50}.get(field.label, field.value)
        )
    assert "Cost on 16 cases of the latest period" in [m.label for m in at(page, "Cost").metric]
    page.button(key="save cost").click()
    at(page, "Cost")
    assert 0 < Models(workspace).entries()[0].card.threshold < 1
    assert page.session_state["work"]["Training"] is job

    at(page, "Left out").multiselect[0].select("status")
    next(button for button in page.button if button.label == "Train again").click()
    assert "You put back “status”" in shown(at(page, "Left out"))
    assert "status" not in page.session_state["work"]["Training"].result().left_out


def test_without_labels_it_says_where_to_get_them(opened):
    assert "Choose the column" in shown(opened("models", ROWS.drop("fraud")))
    assert "nothing to tell apart" in shown(opened("models", ROWS.with_columns(fraud=0)))


def test_a_saved_model_ranks_another_log_and_can_be_deleted(opened, workspace, file):
    ranking = rank_cases(workspace.add(file(ROWS.write_csv())).log)
    model_id = Models(workspace).save(ranking, name="Spring")
    later = pl.DataFrame(payment_rows(seed=1, first=200)).with_columns(pl.col("amount") * 100)
    words = shown(opened("ranking", later, method=model_id))
    assert "saved model “Spring”" in words
    assert "Amount" in words.split("Drift from the training log")[1]

    page = opened("ranking", later.drop("channel"), method=model_id)
    assert "relies on the column “channel”" in page.warning[0].value
    assert "method" not in page.query_params

    page = opened("models", later, tab="Saved models", method=model_id)
    assert page.dataframe[0].value.loc[0, ["What", "Drift"]].tolist() == ["Amount", "Large"]
    page.button(key=f"delete {model_id}").click().run()
    assert Models(workspace).entries() == []


def test_a_label_file_outlasts_the_session_and_a_wrong_one_replaces_nothing(
    opened, workspace, file
):
    rows = ROWS.drop("fraud")
    stored = workspace.add(file(rows.write_csv()))
    ids = stored.log.case_ids.to_list()
    table = "case_id,kind\n" + "".join(
        f"{one},{'theft' if one in ids[:7] else 'normal'}\n" for one in ids[:50]
    )
    store_label_file(workspace, stored, "known.csv", table.encode())
    for wrong, why in (
        (b"case_id,kind\nx,theft\n", "No id"),
        (f"case_id\n{ids[0]}\n".encode(), "the case id and its label"),
    ):
        with pytest.raises(InputError, match=why):
            store_label_file(workspace, stored, "wrong.csv", wrong)

    page = opened("models", rows)
    assert "7 findings in 50 labelled cases" in shown(page)
    assert page.selectbox[1].placeholder == "“theft”"
    next(button for button in page.button if button.label == "Remove the file").click().run()
    assert not list(workspace.root.rglob("table"))


def test_verdicts_become_labels_once_there_are_enough(opened, workspace, file):
    stored = workspace.add(file(ROWS.write_csv()))
    verdicts, page = Verdicts(workspace, stored), opened("models")
    page.session_state[f"labels {stored.id} source"] = "Review verdicts"
    assert "settled 0 findings and 0 other cases" in shown(page.run())
    for place, case_id in enumerate(stored.log.case_ids[:12]):
        verdicts.record(case_id, "key item" if place < 5 else "not a key item", reviewer="A")
    assert "5 findings in 12 labelled cases" in shown(page.run())


def test_a_viewer_is_offered_nothing_that_stores_or_deletes(opened, workspace, file, monkeypatch):
    stored = workspace.add(file(ROWS.write_csv()))
    Models(workspace).save(rank_cases(stored.log), name="Spring")
    store_label_file(
        workspace,
        stored,
        "known.csv",
        ROWS.select(*stored.log.roles.case, "fraud").write_csv().encode(),
    )
    viewer = Member("V", "v@example.org", is_reviewer=False)
    monkeypatch.setattr("pages.widgets.access.signed_in", lambda: viewer)
    pages = opened("models", tab="Saved models"), opened("models")
    usable = {button.label for page in pages for button in page.button if not button.disabled}
    assert usable == {"Filter", "Rank this log with it", "Train"}
    assert not any(page.get("file_uploader") for page in pages)
