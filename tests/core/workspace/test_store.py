import errno
import hashlib
from io import BytesIO

import pytest

from core import InputError, ReadSettings, Workspace
from core.workspace import store
from core.writing.event_table import event_table

LOG = "case,activity,timestamp,user\n1,A,2024-01-01T09:00+01:00,batch\n,B,,\n"


def files_in(workspace):
    return sorted(path for path in workspace.root.rglob("*") if path.is_file())


def test_a_stored_log_opens_whole_without_its_file(workspace, file):
    stored = workspace.add(path := file(LOG))
    path.unlink()
    opened = Workspace(workspace.root).open(stored.id)
    assert event_table(opened.log).equals(event_table(stored.log))
    assert (opened.log.roles, opened.settings) == (stored.log.roles, stored.settings)
    assert opened.report.set_aside["row"].to_list() == [3]
    assert opened.sha256 == hashlib.sha256(LOG.encode()).hexdigest()


def test_the_same_file_and_settings_are_the_same_log(workspace, file):
    ids = [workspace.add(file(LOG), ReadSettings(lifecycle=m)).id for m in ("fold", "fold", "all")]
    assert ids[0] == ids[1] != ids[2]


def test_files_are_private_and_a_name_never_decides_a_path(workspace):
    kept = workspace.keep_upload("../../outside.csv", BytesIO(LOG.encode()))
    workspace.read([kept], ReadSettings())
    assert not any(path.stat().st_mode & 0o077 for path in workspace.root.rglob("*"))
    assert workspace.source(kept).path.parent == workspace.root / "sources"
    assert not workspace.has("../sources")


def test_deleting_the_last_log_of_a_file_removes_the_file(workspace, file):
    first, second = (workspace.add(file(LOG), ReadSettings(lifecycle=m)) for m in ("fold", "all"))
    workspace.delete(first.id)
    assert workspace.source(second.files[0]).path.exists()
    workspace.delete(second.id)
    assert [path.name for path in files_in(workspace)] == ["workspace.json"]


def test_a_full_disk_leaves_the_workspace_as_it_was(workspace, file, monkeypatch):
    workspace.add(file(LOG))
    before = files_in(workspace)

    def fill_the_disk(folder, *_):
        (folder / "events.parquet").write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(store, "save_log", fill_the_disk)
    with pytest.raises(InputError, match="No space left"):
        workspace.add(file(LOG), ReadSettings(lifecycle="all"))
    assert files_in(workspace) == before


def test_a_newer_format_is_refused(tmp_path):
    (tmp_path / "workspace.json").write_text('{"format": 999}')
    with pytest.raises(InputError, match="newer Casetrail"):
        Workspace(tmp_path)
