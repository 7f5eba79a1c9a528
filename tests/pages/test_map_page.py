import pytest
from streamlit.testing.v1 import AppTest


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


def test_the_dependency_threshold_reaches_the_miner(open_map):
    page = open_map(*["ABC"] * 5, "AC")
    page.segmented_control[0].set_value("Heuristic net").run()
    assert "left out" not in captions(page)
    assert "left out another 1 path" in captions(slider(page, "Dependency").set_value(0.8).run())


def test_one_untimed_step_is_a_map_too(open_map):
    page = open_map("A")
    assert "1 of 1 activity" in captions(page)
    assert page.selectbox[0].options == ["Frequency", "Number of cases"]
