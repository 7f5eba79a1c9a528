import stat
from concurrent.futures import ThreadPoolExecutor

import pytest

from core import InputError, Marks, ReadSettings, explain_variants
from core.mining.deviations import Deviation
from core.workspace.database import Database
from core.workspace.marked_lists import deviation_list, mark_list, variant_list

SKIP = Deviation("skips", "B")
ROWS = zip("11122233", "ABCABCAC", strict=True)
LOG = "case,order,activity\n" + "".join(f"{case},o{case},{step}\n" for case, step in ROWS)


@pytest.fixture
def stored(workspace, file):
    return workspace.add(file(LOG), ReadSettings(case=("case",)))


@pytest.fixture
def marks(workspace, stored):
    return Marks(workspace, stored)


def test_marks_follow_the_source_and_case_column_until_its_last_log_goes(
    workspace, file, stored, marks
):
    marks.save(SKIP, "follow up", note="Ask 'Zoë'; --")
    remapped = workspace.add(file(LOG, "copy.csv"), ReadSettings(case=("case",), lifecycle="all"))
    by_order = workspace.add(file(LOG), ReadSettings(case=("order",)))
    assert Marks(workspace, by_order).all() == {}
    path = workspace.database_path(stored)
    assert stat.S_IMODE(path.stat().st_mode) == 0o600

    workspace.delete(stored.id)
    workspace.delete(by_order.id)
    assert Marks(workspace, remapped).all()[SKIP].note == "Ask 'Zoë'; --"
    workspace.delete(remapped.id)
    assert not list(path.parent.iterdir())


def test_accepting_many_keeps_notes_and_doubts(marks):
    doubted, noted, fresh = ("A",), ("A", "B"), ("B",)
    marks.save(doubted, "follow up")
    marks.save(noted, "open", note="Seen")
    marks.change([doubted, noted, fresh], old="open", new="accepted")
    assert marks.accepted_variants() == (noted, fresh)
    marks.change([doubted, noted, fresh], old="accepted", new="open")
    found = {subject: (mark.status, mark.note) for subject, mark in marks.all().items()}
    assert found == {doubted: ("follow up", ""), noted: ("open", "Seen")}


def test_exports_carry_marks_and_lose_none(stored, marks):
    marks.save(SKIP, "follow up", note="Why?")
    marks.save(("A", "C"), "accepted")
    marks.save(("A", "gone"), "accepted")
    lists = explain_variants(stored.log), marks.all()
    assert deviation_list(*lists)["deviation", "note"].rows() == [("skips B", "Why?")]
    assert variant_list(*lists)["activities", "mark"].rows() == [
        ("A → C", "accepted"),
        ("A → B → C", "open"),
    ]
    assert mark_list(*lists)["subject", "cases"].rows() == [
        ("skips B", 1),
        ("A → C", 1),
        ("A → gone", None),
    ]


def test_writers_at_once_lose_nothing(marks):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: marks.save((str(n),), "accepted"), range(12)))
    assert len(marks.all()) == 12


def test_a_full_disk_saves_nothing_and_says_so(tmp_path):
    database = Database(tmp_path / "records.sqlite", ("CREATE TABLE IF NOT EXISTS notes (text)",))

    def write(*texts):
        with database.transaction() as connection:
            connection.execute("PRAGMA max_page_count = 3")  # SQLite then reports a full disk
            connection.executemany("INSERT INTO notes VALUES (?)", [[text] for text in texts])

    write("kept")
    with pytest.raises(InputError, match=r"nothing was saved.*Free some disk space"):
        write("lost", "x" * 100_000)
    assert database.rows("SELECT text FROM notes") == [("kept",)]
    assert database.rows("SELECT * FROM not_made_yet") == []


def test_a_damaged_database_is_reported(workspace, stored, marks):
    marks.save(SKIP, "accepted")
    workspace.database_path(stored).write_text("not a database" * 100)
    with pytest.raises(InputError, match="backup"):
        marks.all()
