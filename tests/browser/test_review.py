"""CASETRAIL_TEST_KILLS sets how many times the server is killed."""

import os
import random

from playwright.sync_api import expect

from core import Verdicts
from tests.browser.servers import free_port, running_dashboard

KILLS = int(os.environ.get("CASETRAIL_TEST_KILLS", 1))
LOG = "case_id,activity,amount\n" + "".join(f"c{n},Pay,{100 + n}\n" for n in range(400))
PAUSE_MS = 450  # a new case takes no verdict sooner


def ready_case(tab):
    expect(tab.get_by_role("button", name="Unsure")).to_be_enabled()
    tab.wait_for_selector("[data-testid=stApp][data-test-script-state=notRunning]")
    tab.wait_for_timeout(PAUSE_MS)
    return tab.locator("h3").inner_text().removeprefix("Case ").strip()


def test_two_browsers_and_a_killed_server_lose_no_verdict(chromium, workspace, file, tmp_path):
    stored, draw = workspace.add(file(LOG)), random.Random(0)
    port = free_port()
    tabs = {name: chromium.new_page() for name in ("Auditor 1", "Auditor 2")}
    acknowledged, seen = set(), set()
    for kill in range(KILLS):
        with running_dashboard(tmp_path, port):
            for name, tab in tabs.items():
                tab.goto(f"http://127.0.0.1:{port}/review?log={stored.id}")
                if not kill:  # later, the browser remembers it
                    tab.get_by_label("Your name").fill(name)
                    tab.get_by_role("button", name="Start reviewing").click()
            cases = {name: ready_case(tab) for name, tab in tabs.items()}
            assert len(set(cases.values())) == 2
            for tab in tabs.values():
                tab.get_by_label("Note").fill("")
                tab.keyboard.type("unknown z\n")  # the shortcuts' own letters
            for _ in range(4):  # a key that is held down
                for tab in tabs.values():
                    tab.keyboard.down("k")
                tab.wait_for_timeout(200)
            for name, tab in tabs.items():
                tab.keyboard.up("k")
                expect(tab.get_by_text(f"Saved: case {cases[name]}")).to_be_visible()
                acknowledged.add((cases[name], name, "key item", "unknown z"))
            last = {name: ready_case(tab) for name, tab in tabs.items()}
            for tab in tabs.values():
                tab.keyboard.press("n")
                tab.keyboard.press("n")
            tab.wait_for_timeout(draw.uniform(0, 400))
        for name, tab in tabs.items():
            seen.add((last[name], name, "not a key item", ""))
            if tab.get_by_text(f"Saved: case {last[name]} ").count():
                acknowledged.add((last[name], name, "not a key item", ""))
        history = Verdicts(workspace, stored).history()
        saved = {(entry.case_id, entry.reviewer, entry.verdict, entry.note) for entry in history}
        assert acknowledged <= saved <= acknowledged | seen
        assert len({entry.case_id for entry in history}) == len(history)
    print(f"{len(acknowledged)} verdicts acknowledged and {len(saved)} saved, over {KILLS} kills")
    for tab in tabs.values():
        tab.context.close()
