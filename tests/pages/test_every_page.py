"""No page fails on a log that lacks something, or whose columns are named like our own."""

import pytest
from streamlit.testing.v1 import AppTest

from pages.widgets.navigation import PAGES

SCRIPT = "from pages.widgets.navigation import shown; shown({!r})()"
LOGS = {
    "one event": "case,activity\n1,Pay\n",
    "awkward names": "case,activity,timestamp,user,amount,len,count,value,*,score\n"
    + "".join(
        f"{n // 2},{'AB'[n % 2]},2024-01-{n + 1:02}T09:00,u{n % 3},{n // 2}.5,{n},x,{n % 2},y,{n}\n"
        for n in range(24)
    ),
}


@pytest.mark.parametrize("log", LOGS)
def test_every_page_opens(workspace, file, log):
    log_id = workspace.add(file(LOGS[log])).id
    for name in PAGES:
        page = AppTest.from_string(SCRIPT.format(name), default_timeout=60)
        page.query_params.update(log=log_id, case="1")
        assert not page.run().exception, name
        assert page.title, name
