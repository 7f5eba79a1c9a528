"""What a browser sends names no file of the server's, and no address for it to contact."""

import json
import shutil
import socket
import zipfile
from io import BytesIO
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from core import HasActivity, discover_map, make_workpaper
from core.conditions.vocabulary import parse_filters
from core.errors import InputError
from core.reading.database.extracting import from_database
from core.reading.settings import ReadSettings
from core.report.verifying import verify_workpaper
from core.workspace.archive import export_workspace, import_workspace
from core.workspace.filter_sets import store_filters
from core.workspace.reference_model import store_model, stored_model
from core.workspace.store import Workspace
from tests.builders import log_of

LOG = "case,activity\n1,Order\n1,Pay\n2,Order\n3,Order\n"
PRIVATE = "Private step"
CORE_TESTS = Path(__file__).parents[1] / "core"


@pytest.fixture
def listener():
    """An address on loopback. The test fails if anything has connected to it."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield f"127.0.0.1:{server.getsockname()[1]}"
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def uploaded(workspace, name, content):
    return workspace.read([workspace.keep_upload(name, BytesIO(content))], ReadSettings())


def rezipped(archive, change):
    with zipfile.ZipFile(archive) as old, zipfile.ZipFile(copy := BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(name, change(name, old.read(name)))
    return copy


def ranking_page():
    from pages.widgets.navigation import shown

    shown("ranking")()


@pytest.mark.parametrize("part", ["log", "scope", "view", "fit", "method"])
def test_the_address_reaches_nothing_outside_the_workspace(workspace, file, tmp_path, part):
    stored = workspace.add(file(LOG))
    other = Workspace(tmp_path / "other")
    private = other.add(file(f"case,activity\n1,{PRIVATE}\n"))
    file('[[filter]]\nkind = "has_activity"\nactivity = "Pay"\n', "private.toml")
    shutil.copy(CORE_TESTS / "scoring/saving/format_1/ecod.ctmodel", tmp_path / "model.ctmodel")
    paths = {"log": other.log_folder(private.id), "method": tmp_path}
    page = AppTest.from_function(ranking_page, default_timeout=60)
    page.query_params.update({"log": stored.id, part: str(paths.get(part, tmp_path / "private"))})
    assert not page.run().exception
    said = " ".join(warning.value for warning in page.warning)
    if part == "method":  # the default stands in
        assert (said, len(page.dataframe[0].value)) == ("", 3)
    else:
        assert "not in this workspace" in said


def test_a_callback_cannot_write_where_the_address_says(workspace, tmp_path):
    with pytest.raises(InputError):
        store_filters(workspace, str(tmp_path), (HasActivity("Pay"),))
    assert not (tmp_path / "filters").exists()


def test_the_names_of_uploads_and_their_members_are_only_names(workspace, file, listener):
    private = file(content := f"case,activity\n1,{PRIVATE}\n")
    for name in (str(private), "../../log.csv", f"http://{listener}/log.csv"):
        with zipfile.ZipFile(packed := BytesIO(), "w") as archive:
            archive.writestr(name, LOG)
        for upload in (LOG.encode(), packed.getvalue()):
            assert uploaded(workspace, name, upload).log.activities == ("Order", "Pay")
    assert private.read_text() == content


@pytest.mark.parametrize("root", ["log", "WorkflowLog", "definitions", "pnml"])
def test_xml_fetches_no_entity(workspace, file, listener, root):
    stored = workspace.add(file(LOG))
    for place in (file(PRIVATE, "private.txt").as_uri(), f"http://{listener}/a"):
        for doctype in (f'SYSTEM "{place}"', f'[<!ENTITY a SYSTEM "{place}">]'):
            xml = f'<?xml version="1.0"?><!DOCTYPE {root} {doctype}><{root}>&a;</{root}>'.encode()
            with pytest.raises(InputError, match="never expanded or fetched"):
                store_model(workspace, stored.id, "model.xml", xml)
            with pytest.raises(InputError, match=r"never expanded or fetched|not an event log"):
                uploaded(workspace, "log.xml", xml)


def test_a_filter_file_cannot_name_a_file():
    with pytest.raises(InputError, match="file"):
        parse_filters(b'[[filter]]\nkind = "watch_list"\ncolumn = "a"\nvalues = ["b"]\nfile = "c"')


def test_a_step_cannot_put_a_picture_in_a_map(file, listener):
    picture = file('<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>', "p.svg")
    names = [f'<img src="{picture}"/>', f'" image="{picture}', f'> URL="http://{listener}" a=<']
    drawn = discover_map(log_of(names)).diagram.picture("svg").decode()
    assert "&lt;img" in drawn
    assert "<image" not in drawn
    assert "<a " not in drawn


def test_a_connection_is_never_an_address(listener):
    for name in (f"postgresql://{listener}/a", f"host=127.0.0.1 port={listener.split(':')[1]}"):
        with pytest.raises(InputError, match="never by its address"):
            from_database(name, table="events", trusted=False)


def test_a_workpaper_is_checked_against_the_given_source_alone(file):
    source, private = file(LOG), file(f"case,activity\n1,{PRIVATE}\n", "private.csv")
    make_workpaper(private).save(pack := BytesIO())

    def with_its_path(name, content):
        if name != "manifest.json":
            return content
        manifest = json.loads(content)
        manifest["recipe"]["files"][0]["name"] = str(private)
        return json.dumps(manifest)

    result = verify_workpaper(rezipped(pack, with_its_path), source)
    assert "source" in {difference.part for difference in result.differences}


def test_an_imported_workspace_cannot_name_a_model_outside_it(workspace, file, tmp_path):
    model = (CORE_TESTS / "mining/conformance/models/purchase.bpmn").read_bytes()
    file(model, "private.xml")
    other = Workspace(tmp_path / "other")
    stored = other.add(file(LOG))
    store_model(other, stored.id, "model", model)
    export_workspace(other, exported := BytesIO())
    entry = json.dumps({"name": "model", "digest": str(tmp_path / "private"), "paired": {}})
    forged = rezipped(exported, lambda name, old: entry if "model/entry" in name else old)
    import_workspace(workspace, forged)
    with pytest.raises(InputError):
        stored_model(workspace, stored.id)
