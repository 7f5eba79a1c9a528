"""Report: the workpaper, and checking one against its source."""

from pages.widgets.filters.bar import require_view
from pages.widgets.lazy_tabs import show_open_tab
from pages.widgets.look import title_row
from pages.widgets.report.checking import show_checking
from pages.widgets.report.preparing import show_preparing


def show() -> None:
    tabs = {"Prepare a workpaper": show_preparing, "Verify one": show_checking}
    show_open_tab(tabs, require_view(title_row("Report")), key="report tab")
