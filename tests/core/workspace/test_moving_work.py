"""Verdicts carried to a later extract, and workspaces exported and imported."""

import re
import zipfile
from io import BytesIO
from pathlib import Path

import pytest

from core import (
    InputError,
    ReadSettings,
    Workspace,
    carry_verdicts,
    export_workspace,
    import_workspace,
)
from core.workspace import records
from core.workspace.documents import save_document, saved_documents
from core.workspace.marks import Marks
from core.workspace.verdicts import Verdicts
from tests.core.reading.test_shapes import workbook

JANUARY = "case,activity,date\n" + "".join(f"{n},Order,2024-01-0{n}\n" for n in (1, 2, 3, 4))
FEBRUARY = (
    "case,activity,date\n1,Order,2024-01-01 09:00\n2,Order,2024-01-02\n2,Pay,2024-02-02\n"
    "3,Order,2024-02-03\n"
)


@pytest.fixture
def reviewed(workspace, file):
    stored = workspace.add(file(JANUARY, "january.csv"))
    for case in "1234":
        Verdicts(workspace, stored).record(case, "key item", reviewer="Auditor 1", note=f"n{case}")
    Marks(workspace, stored).save(("Order",), "accepted", note="usual")
    save_document(workspace, "mappings", "Monthly", 'case = "case"')
    return stored


def exported(workspace, **changed):
    export_workspace(workspace, file := BytesIO())
    if not changed:
        return file
    with zipfile.ZipFile(file) as whole, zipfile.ZipFile(other := BytesIO(), "w") as archive:
        for name, content in (
            {name: whole.read(name) for name in whole.namelist()} | changed
        ).items():
            archive.writestr(name, content)
    return other


def test_verdicts_are_carried_to_the_same_cases_only(workspace, reviewed, file):
    later = workspace.add(file(FEBRUARY))
    for _ in range(2):
        carry = carry_verdicts(workspace, reviewed, later)
    assert (carry.same, carry.changed, carry.strangers, carry.absent) == (
        ("1",),
        ("2",),
        ("3",),
        ("4",),
    )
    assert [(e.case_id, e.note, e.origin) for e in Verdicts(workspace, later).history()] == [
        ("1", "n1", "january.csv"),
        ("2", "n2", "january.csv, before the case changed"),
    ]


def test_an_export_restores_everything_and_merges_with_later_work(workspace, reviewed, tmp_path):
    other = Workspace(tmp_path / "other")
    assert str(import_workspace(other, exported(workspace))).startswith("Imported 1 new log and 5 ")
    theirs = Verdicts(other, other.open(reviewed.id))
    assert theirs.history() == Verdicts(workspace, reviewed).history()
    assert Marks(other, reviewed).all() == Marks(workspace, reviewed).all()
    assert not any(path.stat().st_mode & 0o077 for path in other.root.rglob("*"))

    theirs.record("1", "unsure", reviewer="Auditor 2")
    save_document(other, "mappings", "Monthly", 'case = "other"')
    Verdicts(workspace, reviewed).record("2", "unsure", reviewer="Auditor 1")
    assert [import_workspace(workspace, exported(other)).records for _ in range(2)] == [1, 0]
    assert len(Verdicts(workspace, reviewed).history()) == 6
    assert list(saved_documents(workspace, "mappings")) == ["Monthly", "Monthly (2)"]


def test_the_commands_move_a_workspace(run, reviewed, tmp_path, monkeypatch):
    assert run("export-workspace", "-o", tmp_path / "all.zip").code == 0
    monkeypatch.setenv("CASETRAIL_WORKSPACE", str(tmp_path / "other"))
    assert "1 new log" in run("import-workspace", tmp_path / "all.zip").err


def test_a_bad_file_imports_nothing(workspace, reviewed, tmp_path):
    other = Workspace(tmp_path / "other")
    entry = (workspace.log_folder(reviewed.id) / "entry.json").read_text()
    for name, content, cause in [
        ("workspace.json", '{"format": 2}', "newer Casetrail"),
        ("../outside", "", "not a whole"),
        (f"sources/{reviewed.sha256}", "changed", "not a whole"),
        (f"databases/{reviewed.sha256}.sqlite", "no database " * 20, "not a whole"),
        (f"logs/{reviewed.id}/events.parquet", "", "damaged"),
        (f"logs/{reviewed.id}/entry.json", entry.replace(reviewed.sha256, "../../x"), "damaged"),
    ]:
        with pytest.raises(InputError, match=cause):
            import_workspace(other, exported(workspace, **{name: content}))
    with pytest.raises(InputError, match="not a whole"):
        import_workspace(other, BytesIO(exported(workspace).getvalue()[:-50]))
    assert list(other.root.iterdir()) == []


def test_an_import_knows_every_table_that_is_stored():
    sources = "".join(path.read_text() for path in Path(records.__file__).parents[1].rglob("*.py"))
    tables = set(re.findall(r"CREATE TABLE IF NOT EXISTS (\w+)", sources))
    assert tables == {*records.TABLES, *records.PASSING}


def test_a_changed_amount_is_marked_and_row_numbers_are_never_carried(workspace, file):
    def carried(before, now, **settings):
        earlier, later = (
            workspace.add(file(text), ReadSettings(**settings)) for text in (before, now)
        )
        Verdicts(workspace, earlier).record("1", "key item", reviewer="Auditor 1")
        return carry_verdicts(workspace, earlier, later)

    assert carried("case,step,amount\n1,A,5\n", "case,step,amount\n1,A,900\n").changed == ("1",)
    with pytest.raises(InputError, match="numbered by their row"):
        carried("vendor,amount\nA,9\n", "vendor,amount\nX,5\n", rows_are_cases=True)


def test_each_sheet_has_its_own_verdicts(workspace, tmp_path):
    rows = [["case", "activity"], [1, "A"]]
    path = workbook(tmp_path / "two.xlsx", UK=rows, DE=rows)
    uk, de, again = (workspace.add(path, ReadSettings(sheet=name)) for name in ("UK", "DE", "uk"))
    Verdicts(workspace, uk).record("1", "key item", reviewer="Auditor 1")
    assert [len(Verdicts(workspace, log).history()) for log in (de, again)] == [0, 1]
    assert de.name == "two.xlsx, DE"
