from io import BytesIO

import pytest

from core import Workspace, export_workspace, import_workspace, rank_cases
from core.errors import InputError
from core.workspace.models import Models
from tests.builders import log_of

LOG = log_of("ABC", "ABC", "AC")


def test_a_model_travels_with_its_workspace_and_can_be_deleted(workspace, tmp_path):
    model_id = Models(workspace).save(rank_cases(LOG), name="Spring")
    export_workspace(workspace, file := BytesIO())
    import_workspace(other := Workspace(tmp_path / "other"), file)
    models = Models(other)
    assert models.add(models.path(model_id).read_bytes()) == model_id
    assert [(entry.id, entry.card.name) for entry in models.entries()] == [(model_id, "Spring")]
    assert models.open(model_id).rank(LOG).table().equals(rank_cases(LOG).table())
    models.delete(model_id)
    with pytest.raises(InputError, match="not in this workspace"):
        models.open(model_id)


def test_a_bad_upload_is_not_stored_and_a_damaged_model_can_still_be_listed(workspace):
    models = Models(workspace)
    with pytest.raises(InputError, match="not a Casetrail model"):
        models.add(b"case,activity")
    models.path(models.save(rank_cases(LOG), name="Spring")).write_bytes(b"")
    assert [(entry.card, "damaged" in entry.problem) for entry in models.entries()] == [
        (None, True)
    ]
