from core.writing.step_table import step_file, step_table
from tests.builders import log_from, log_of


def test_an_attribute_named_like_a_heading_keeps_its_own_column():
    log = log_from([{"case": "A", "activity": "a", "Step": "x", "Wait": 5, "Case": "y"}])
    assert step_table(log, 0).to_dicts() == [
        {"Step": 1, "Activity": "a", "Source row": 1, "Step (2)": "x", "Wait (2)": "5", "Case": "y"}
    ]
    assert step_file(log, 0)["Case (2)"].to_list() == ["A"]


def test_the_file_names_its_case_and_units():
    table = step_file(log_of("a", "bc"), 1)
    assert table.select("Case", "Wait (seconds)").rows() == [("2", None), ("2", 3600)]
