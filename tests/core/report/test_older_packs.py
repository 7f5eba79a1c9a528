"""Packs that earlier versions wrote from a simulated log. Never rewrite them: add a folder."""

from pathlib import Path

import pytest

from core import verify_workpaper
from core.report.compare_sentences import contradicts
from core.report.sections import maps
from tests.packs import forged

FOLDER = Path(__file__).parent
SOURCE, PACK = FOLDER / "format-1/simulated-orders.csv", FOLDER / "format-1/workpaper.zip"


@pytest.mark.parametrize(
    "pack",
    sorted(FOLDER.glob("format-*/*.zip")),
    ids=lambda path: f"{path.parent.name}/{path.stem}",
)
def test_it_verifies(pack):
    result = verify_workpaper(pack, SOURCE)
    assert result.differences == ()
    assert result.figures > 30


def test_it_verifies_after_rewording_and_says_what_was_not_re_performed(monkeypatch):
    monkeypatch.setattr("core.audit.sampling.evaluation.money", lambda value, _: f"{value:.0f}")
    monkeypatch.setattr("core.audit.sampling.evaluation.counted", lambda n, *_: f"{n} open ones")
    monkeypatch.setattr("core.report.sections.samples.day", lambda at: f"{at:%Y-%m-%d}")
    monkeypatch.setattr("core.drawing.process_map.figure", lambda row, *_: f"× {row['count']}")
    monkeypatch.setitem(maps._PATHS, "count", "Occurrences")
    result = verify_workpaper(PACK, SOURCE)
    assert result.differences == ()
    assert "its words were not re-performed" in result.conclusion
    assert any("open ones" in text for text in result.reworded)
    assert any("“Times”; this version says “Occurrences”" in text for text in result.reworded)


def test_a_large_log_was_fitted_in_full(monkeypatch):
    monkeypatch.setattr("core.scoring.sampled.sample_share", lambda *_: 0.5)
    assert verify_workpaper(PACK, SOURCE).differences == ()


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("PO-130", "PO-131", "PO-131"),  # a pick of the sample
        ('"Outcome": "confirmed"', '"Outcome": "cleared"', "Outcome"),
        ('"verdict": "not a key item"', '"verdict": "key item"', "Key items"),
        ("2 key items in 3", "1 key items in 3", "Key items"),
        ("2 key items in 3 reviewed cases", "Of 3 cases, 1 is a key item", "Key items"),
        ("which is above the tolerable", "which is within the tolerable", "Result"),
        ('"Cases hit by a rule"', '"Key items"', "Summary › Key items"),
    ],
)
def test_a_change_to_all_three_files_is_found(run, file, old, new, named):
    result = run("verify", file(forged(PACK, (old, new)).getvalue(), "forged.zip"), SOURCE)
    assert result.code != 0
    assert named in result.out + result.err


@pytest.mark.parametrize(
    ("part", "old", "new"),
    [
        ("report.html", "No approval on file", "Approval on file"),
        ("report.html", "</style>", "article { display: none }</style>"),
        ("report.html", "\xa088 <", "\xa090 <"),  # the count of another path
        ("report.html", "</svg>", "<foreignObject>Approved</foreignObject></svg>"),
        ("workbook.xlsx", "No approval on file", "Approval on file"),
        ("workbook.xlsx", '<row r="2"', '<row hidden="1" r="2"'),
        ("workbook.xlsx", 'numFmtId="0"', 'numFmtId="9"'),
    ],
)
def test_an_edited_document_is_found(part, old, new):
    result = verify_workpaper(forged(PACK, (old, new), parts=[part]), SOURCE)
    assert {difference.part for difference in result.differences} == {part}


@pytest.mark.parametrize(
    ("recorded", "recomputed", "is_contradicted"),
    [
        ("4 of 994 cases", "994 of 4 cases", True),
        ("Paid 1,234.50 on 4 Mar 2024 at 09:05.", "2024-03-04T09:05:31: paid 1235.", False),
        ("Paid 1,234.50 on 5 Mar 2024.", "2024-03-04: paid 1235.", True),
        ("Skips “Approve”.", "Has no “Pay”.", True),
        ("Done by 112", "Done by “112”", False),
        ("As in 994 of 994 cases", "Like 4 of the 994", True),
        ("It is within the tolerable 5.", "That is above the tolerable error of 5.", True),
        ("An error of -12.", "The error is 12.", True),
        ("Skips “Approve”, like 2 cases.", "Has no “Approve” (2.2% of cases).", False),
    ],
)
def test_a_wording_may_differ_but_not_what_it_states(recorded, recomputed, is_contradicted):
    assert contradicts(recorded, recomputed) is is_contradicted
