import pytest
from streamlit.testing.v1 import AppTest

from core.mining.graph import Marker


@pytest.fixture
def open_map(workspace, tmp_path):
    def opened(*traces):
        rows = [f"{case},{step}\n" for case, trace in enumerate(traces) for step in trace]
        path = tmp_path / "log.csv"
        path.write_text("".join(["case_id,activity\n", *rows]))
        page = AppTest.from_string("from pages.map import show; show()", default_timeout=30)
        page.query_params["log"] = workspace.add(path).id
        return page.run()

    return opened


def captions(page):
    assert not page.exception
    return " ".join(caption.value for caption in page.caption)


def slider(page, label):
    return next(slider for slider in page.slider if slider.label == label)


def test_the_sliders_hide_paths_and_activities_but_the_table_keeps_them(open_map):
    page = open_map(*["ABC"] * 5, "AC")
    assert "3 of 3 paths" in captions(page)
    assert "2 of 3 paths" in captions(slider(page, "Paths").set_value(2).run())
    assert "2 of 3 activities" in captions(slider(page, "Activities").set_value(2).run())
    assert page.dataframe[0].value[["activity", "cases", "drawn"]].to_numpy().tolist() == [
        ["A", 6, True],
        ["C", 6, True],
        ["B", 5, False],
    ]


def choose(page, subject):
    page.session_state[f"map selection {page.query_params['log']}"] = subject
    return page.run()


def press(page, label):
    return next(button for button in page.button if button.label == label).click().run()


def test_the_choice_of_paths_outlasts_a_move_of_the_activities_slider(open_map):
    page = open_map(*["ABCD"] * 9, "ACD", "ABD", "ABCBCD", "AD")
    assert "5 of 7 paths" in captions(slider(page, "Paths").set_value(5).run())
    assert "1 of 7 paths" in captions(slider(page, "Activities").set_value(2).run())
    assert "5 of 7 paths" in captions(slider(page, "Activities").set_value(4).run())
    assert slider(page, "Paths").value == 5


@pytest.mark.parametrize(
    ("subject", "cases"),
    [("B", "013"), (("A", "C"), "2"), ((Marker.START, "B"), "3"), (("C", Marker.END), "012")],
)
@pytest.mark.parametrize("label", ["Keep these cases", "Leave them out"])
def test_a_selection_lists_its_cases_and_becomes_a_filter(open_map, subject, cases, label):
    page = choose(open_map("ABC", "ABC", "AC", "BA"), subject)
    assert "".join(page.dataframe[0].value["case_id"]) == cases
    left = len(cases) if label.startswith("Keep") else 4 - len(cases)
    assert f"· {left} case" in press(page, label).button(key="chip view 0").label


def test_next_reaches_a_rare_path_that_was_not_drawn_and_draws_it(open_map):
    page = open_map(*["ABC"] * 40, "AC", "ABBC")
    page.segmented_control[0].set_value("Rare paths").run()
    assert page.dataframe[0].value["path"].tolist() == ["A → C", "B → B"]
    assert "1 of 2 rare paths" in captions(slider(page, "Rare paths").set_value(1).run())
    assert "2 of 2 rare paths" in captions(press(choose(page, ("A", "C")), "Next"))
    assert page.dataframe[0].value["case_id"].tolist() == ["41"]


@pytest.mark.parametrize("traces", [["A"], ["AB", "AB"]])
def test_a_log_without_rare_paths_says_so(open_map, traces):
    page = open_map(*traces)
    assert "No path is rare" in captions(page.segmented_control[0].set_value("Rare paths").run())


def test_the_dependency_threshold_reaches_the_miner(open_map):
    page = open_map(*["ABC"] * 5, "AC")
    page.segmented_control[0].set_value("Heuristic net").run()
    assert "left out" not in captions(page)
    assert "left out another 1 path" in captions(slider(page, "Dependency").set_value(0.8).run())


def test_one_untimed_step_is_a_map_too(open_map):
    page = open_map("A")
    assert "1 of 1 activity" in captions(page)
    assert page.selectbox[0].options == ["Frequency", "Number of cases"]
