"""Signing in against an OpenID provider on loopback."""

import os
import re
from types import SimpleNamespace

import httpx
import pytest
import tomli_w
from oidc_provider_mock import User, run_server_in_thread
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from core import Verdicts
from core.workspace.store import Workspace
from tests.browser.conftest import PATIENCE_MS
from tests.browser.servers import free_port, running_dashboard
from tests.browser.steps import idle, open_page
from tests.team_secrets import secrets

LOG = "case_id,activity\n" + "".join(f"c{n},Order\n" + f"c{n},Pay\n" * (n < 7) for n in range(30))
EMAILS = {
    "reviewer": "CLERK@example.ORG",
    "namesake": "second@example.org",
    "viewer": "viewer@example.org",
    "stranger": "stranger@example.org",
    "unverified": "clerk@example.org",
}
PEOPLE = [
    User(sub=sub, claims={"name": "Clerk", "email": email, "email_verified": sub != "unverified"})
    for sub, email in EMAILS.items()
]


@pytest.fixture(scope="module")
def issuer():
    with run_server_in_thread(user_claims=PEOPLE, require_nonce=True) as provider:
        yield f"http://localhost:{provider.server_port}"


@pytest.fixture(scope="module")
def team(tmp_path_factory, issuer):
    folder, port = tmp_path_factory.mktemp("team"), free_port()
    (folder / "log.csv").write_text(LOG)
    workspace = Workspace(folder / "workspace")
    stored = workspace.add(folder / "log.csv")
    auth = {
        "redirect_uri": f"http://127.0.0.1:{port}/oauth2callback",
        "server_metadata_url": f"{issuer}/.well-known/openid-configuration",
    }

    def list_team(**changes):
        lists = {"reviewers": ["Clerk@Example.org", "second@example.org"]} | changes
        (folder / "new").write_text(tomli_w.dumps(secrets(auth=auth, team=lists)))
        os.utime(folder / "new", (1, 1))  # as a restored copy, which Streamlit's watcher misses
        (folder / "new").replace(folder / "secrets.toml")

    list_team()
    with running_dashboard(folder, port) as url:
        yield SimpleNamespace(url=url, workspace=workspace, stored=stored, list=list_team)


@pytest.fixture
def visit(chromium, team):
    """Opens an address in a new browser, and presses this button at the provider."""
    contexts = []

    def open_as(button, path="/"):
        contexts.append(context := chromium.new_context(viewport={"width": 1440, "height": 1000}))
        context.set_default_timeout(PATIENCE_MS)
        # The provider's page asks for a style sheet from the internet.
        context.route(re.compile(r"^(?!http://(127\.0\.0\.1|localhost):)"), lambda r: r.abort())
        tab = context.new_page()
        assert tab.goto(team.url + path).status == 401
        tab.get_by_role("link", name="Sign in").click()
        tab.get_by_role("button", name=button, exact=True).click()
        return tab

    yield open_as
    for context in contexts:
        context.close()


def cookies_of(tab):
    return {cookie["name"]: cookie["value"] for cookie in tab.context.cookies()}


def give_verdict(tab):
    button = tab.get_by_role("button", name="Unsure")
    expect(button).to_be_enabled()
    assert not tab.get_by_label("Your name").count()
    idle(tab)
    undo = tab.get_by_role("button", name="Undo")
    for _ in range(PATIENCE_MS // 500):  # a new case ignores a press; a repeated one adds nothing
        button.click()
        tab.wait_for_timeout(500)
        if undo.count():
            break
    expect(undo).to_be_visible()


def test_no_route_works_before_sign_in(team):
    paths = ["/", f"/ranking?log={team.stored.id}", "/index.html", "/favicon.png", "/nowhere"]
    paths += ["/_stcore/health", "/_stcore/metrics", "/_stcore/host-config", "/app/static/a"]
    paths += ["/component/a/b", "/_stcore/bidi-components/a/b", "/media/a.csv", "/auth/login/"]
    with httpx.Client(base_url=team.url) as client:
        answers = [client.get(path) for path in paths]
        answers += [client.request(m, "/_stcore/upload_file/a/b") for m in ("PUT", "DELETE")]
    assert {(one.status_code, "<h1>Sign in" in one.text) for one in answers} == {(401, True)}
    with pytest.raises(InvalidStatus, match="403"):
        connect(f"ws{team.url[4:]}/_stcore/stream", origin=team.url)


def test_reviewers_land_on_their_link_and_sign_their_verdicts_until_they_sign_out(team, visit):
    link = f"/case?log={team.stored.id}&case=c3"
    for who in ("namesake", "reviewer"):
        tab = visit(who, link)
        give_verdict(tab)
    history = Verdicts(team.workspace, team.stored).history()
    assert [(entry.case_id, entry.reviewer) for entry in history] == [
        ("c3", "Clerk <second@example.org>"),
        ("c3", "Clerk <clerk@example.org>"),
    ]
    other = tab.context.new_page()
    other.goto(f"{team.url}/ranking?log={team.stored.id}")
    other.get_by_role("button", name="Download").click()
    with other.expect_download() as download:
        other.get_by_role("button", name="Ranking, with reasons").click()
    file, cookies = download.value.url, cookies_of(tab)
    assert httpx.get(file, cookies=cookies).status_code == 200
    assert httpx.get(file).status_code == 401
    tab.get_by_role("button", name="Sign out").first.click()
    tab.get_by_role("button", name="End session").click()
    for ended in (tab, other):
        expect(ended.get_by_role("heading", name="Sign in")).to_be_visible()
    assert httpx.get(file, cookies=cookies).status_code == 401


def test_a_viewer_filters_and_ranks_and_stores_nothing_and_can_be_removed(team, visit):
    def contents():
        return {path: path.is_file() and path.read_bytes() for path in root.rglob("*")}

    root = team.workspace.root
    before = contents()
    tab = visit("viewer", f"/ranking?log={team.stored.id}&method=isolation-forest")
    tab.get_by_role("button", name="Filter").first.click()
    step = tab.get_by_role("dialog").get_by_role("combobox", name="Step")
    step.fill("Pay")
    tab.get_by_role("option", name="Pay").click()
    tab.get_by_role("button", name="Add", exact=True).click()
    expect(tab).to_have_url(re.compile("view="))
    expect(tab.get_by_text("7 cases").first).to_be_visible()
    idle(tab)
    open_page(tab, "Review")
    expect(tab.get_by_text(re.compile("reviewer can", re.IGNORECASE)).first).to_be_visible()
    assert not tab.get_by_role("button", name="Unsure").count()
    assert contents() == before
    team.list(viewers=[])
    expect(tab.get_by_text("viewer@example.org is not on this dashboard's list")).to_be_visible()
    team.list()


@pytest.mark.parametrize(
    ("button", "said", "status"),
    [
        ("stranger", "stranger@example.org is not on this dashboard's list", 403),
        ("unverified", "has not verified the address", 403),
        ("Deny", "The sign-in did not finish", 401),
    ],
)
def test_others_are_told_why_they_get_nothing(team, visit, button, said, status):
    tab = visit(button)
    expect(tab.get_by_text(said)).to_be_visible()
    assert httpx.get(f"{team.url}/_stcore/metrics", cookies=cookies_of(tab)).status_code == status
