import pytest

from pages.widgets.text import without_options


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("Name it on the Load page, or with --amount.", "Name it on the Load page."),
        ("Name it on Load or with --amount, or go by score.", "Name it on Load, or go by score."),
        ("Name them on Load or with --timestamp, --resource and --amount.", "Name them on Load."),
        ("Check the decimal mark (--decimal).", "Check the decimal mark."),
        ("Only “A” was read. --sheet names another.", "Only “A” was read."),
        ("Choose another --lifecycle, such as all.", "Choose another lifecycle, such as all."),
        ("No step “Pay with --cash” in a--b.csv.", "No step “Pay with --cash” in a--b.csv."),
        ("Use the command casetrail verify with --labels.",) * 2,
    ],
)
def test_pages_name_no_options(message, shown):
    assert without_options(message) == shown
