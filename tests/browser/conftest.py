"""The real dashboard, served by the real command, in Chromium."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.servers import free_port, running_dashboard

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
PATIENCE_MS = int(os.environ.get("CASETRAIL_TEST_PATIENCE_MS", 40_000))


@pytest.fixture(scope="session")
def dashboard(tmp_path_factory):
    """The address of a running dashboard."""
    with running_dashboard(tmp_path_factory.mktemp("dashboard"), free_port()) as url:
        yield url


@pytest.fixture(scope="session")
def chromium():
    path = os.environ.get("CASETRAIL_TEST_BROWSER") or shutil.which("chromium")
    if not path:
        pytest.skip("install Chromium, or set CASETRAIL_TEST_BROWSER to a Chrome or Chromium")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=[*QUIET, "--disable-quic"])


@pytest.fixture
def page(chromium, dashboard):
    """A tab on the Load page. The test fails if it asks for anything outside the dashboard."""
    context = chromium.new_context(viewport={"width": 1440, "height": 1000})
    context.set_default_timeout(PATIENCE_MS)
    requested = []
    context.on("request", lambda request: requested.append(request.url))
    tab = context.new_page()
    tab.goto(dashboard)
    yield tab
    context.close()
    own = (dashboard, "data:", "blob:")
    assert [url for url in requested if not url.startswith(own) or "leak.png" in url] == []
