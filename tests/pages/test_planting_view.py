from streamlit.testing.v1 import AppTest

PAGE = """
from pages.widgets.filters.bar import require_view
from pages.widgets.planting.view import show_planting
show_planting(require_view())
"""


def test_planting_waits_for_a_click_and_names_what_it_could_not_plant(workspace, file):
    rows = "".join(f"{n},{step}\n" for n in range(100) for step in "abcd")
    page = AppTest.from_string(PAGE, default_timeout=60)
    page.query_params["log"] = workspace.add(file(f"case,activity\n{rows}")).id
    assert not page.run().dataframe
    next(button for button in page.button if button.label == "Plant schemes").click().run()
    assert not page.exception
    assert page.dataframe[0].value.loc[0, ["Scheme", "Caught"]].tolist() == [
        "Skipped step",
        "5 of 5",
    ]
    assert any("Night work:** not planted" in text.value for text in page.markdown)
