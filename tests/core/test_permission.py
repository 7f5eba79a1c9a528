"""Whatever a page forgets to hide, a viewer's write is refused where it would happen."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from io import BytesIO
from pathlib import Path

import pytest

from core import HasActivity, Verdicts, permission
from core.jobs import Claim
from core.permission import NotPermittedError, is_permitted
from core.workspace.archive import export_workspace, import_workspace
from core.workspace.documents import save_document
from core.workspace.filter_sets import store_filters, stored_filters
from core.workspace.models import Models
from core.workspace.reference_model import remove_model, store_model
from core.workspace.review_desk import Desk
from pages.widgets import access

TESTS = Path(__file__).parent


def contents(workspace):
    return {path: path.is_file() and path.read_bytes() for path in workspace.root.rglob("*")}


@pytest.fixture
def judges(monkeypatch):
    monkeypatch.setattr(permission, "_judges", [])


def test_a_viewer_changes_nothing_and_can_still_filter(workspace, file, judges):
    stored = workspace.add(file("case,activity\n1,Order\n1,Pay\n2,Order\n"))
    models, bpmn = Models(workspace), (TESTS / "mining/conformance/models/purchase.bpmn")
    model = models.add((TESTS / "scoring/saving/format_1/ecod.ctmodel").read_bytes())
    store_model(workspace, stored.id, "model", bpmn.read_bytes())
    unused = workspace.keep_upload("unused", BytesIO(b"a"))
    before = contents(workspace)
    permission.judge_with(lambda: False)
    export_workspace(workspace, exported := BytesIO())
    for write in (
        partial(workspace.keep_upload, "log.csv", BytesIO(b"b")),
        partial(workspace.delete, stored.id),
        partial(workspace.forget, [unused]),
        partial(Verdicts(workspace, stored).record, "1", "key item", reviewer="Viewer"),
        partial(Desk(workspace, stored).set_budget, 5),
        partial(save_document, workspace, "filters", "mine", ""),
        partial(models.delete, model),
        partial(remove_model, workspace, stored.id),
        partial(import_workspace, workspace, exported),
    ):
        with pytest.raises(NotPermittedError):
            write()
        with pytest.raises(NotPermittedError):
            Claim(partial(write.__call__)).result()
    filters = (HasActivity("Pay"),)
    name = store_filters(workspace, stored.id, filters)
    assert stored_filters(workspace, stored.id, name) == filters
    assert contents(workspace) == before


def test_with_sign_in_only_a_reviewers_page_and_its_jobs_may_write(judges, monkeypatch):
    monkeypatch.setattr(access, "_needs_sign_in", False)
    access.require_sign_in()
    assert not is_permitted()  # no page is running, as in a download's callable
    assert not Claim(partial(is_permitted)).result()
    token = permission.granted.set(True)
    try:
        assert Claim(partial(is_permitted)).result()
        with ThreadPoolExecutor(1) as elsewhere:
            assert not elsewhere.submit(is_permitted).result()
    finally:
        permission.granted.reset(token)
