from pathlib import Path

from streamlit.testing.v1 import AppTest

from core.workspace.reference_model import store_model, stored_model

MODEL = Path(__file__).parents[1] / "core/mining/conformance/models/purchase.bpmn"
TAB = """
from pages.widgets.conformance.view import show_conformance
from pages.widgets.filters.bar import require_view
show_conformance(require_view(), ())
"""


def test_a_stored_model_is_checked_once_its_names_are_paired(workspace, file):
    log_id = workspace.add(
        file("case_id,activity\n1,Ordre\n1,Rejct\n2,Ordre\n2,Ordre\n2,Rejct\n")
    ).id
    page = AppTest.from_string(TAB, default_timeout=60)
    page.query_params["log"] = log_id
    assert not page.run().metric

    store_model(workspace, log_id, "purchase.bpmn", MODEL.read_bytes())
    assert "No task of the model matches" in page.run().error[0].value
    boxes = {box.label: box for box in page.selectbox}
    boxes["Order"].set_value("Ordre")
    boxes["Reject"].set_value("Rejct")
    next(button for button in page.button if button.label == "Use these names").click().run()
    assert [metric.value for metric in page.metric] == ["1 (50%)", "1 (50%)", "90%"]
    assert page.dataframe[0].value["deviation"].tolist() == ["repeats Ordre"]
    assert stored_model(workspace, log_id).paired == {"Order": "Ordre", "Reject": "Rejct"}

    assert "No variant is accepted" in (
        page.segmented_control[0].set_value("Accepted variants").run().info[0].value
    )
