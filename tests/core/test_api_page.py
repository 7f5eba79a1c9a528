import re
from pathlib import Path

import core

PAGE = (Path(__file__).parents[2] / "docs" / "api.md").read_text(encoding="utf-8")


def test_the_page_names_every_export():
    assert set(core.__all__) - set(re.findall(r"`(\w+)[`(]", PAGE)) == set()


def test_its_tables_name_nothing_else():
    rows = [line.split("|") for line in PAGE.splitlines() if line.startswith("|")]
    names = [cells[1] if "`" in cells[1] else cells[2] for cells in rows]
    assert set(re.findall(r"`(\w+)[`(]", " ".join(names))) - set(core.__all__) == set()
