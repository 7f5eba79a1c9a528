"""Models: second opinions on the ranking, what it would catch, and models that learn and last."""

from pages.widgets.filters.bar import require_view
from pages.widgets.filters.state import Opened
from pages.widgets.lazy_tabs import show_open_tab
from pages.widgets.look import title_row
from pages.widgets.models.detectors import show_detectors
from pages.widgets.models.saved import show_saved


def show() -> None:
    opened = require_view(title_row("Models"))
    tabs = {
        "Detectors": show_detectors,
        "What would it catch?": _show_planting,
        "Learn from labels": _show_training,
        "Saved models": show_saved,
    }
    show_open_tab(tabs, opened, key="models tab")


def _show_training(opened: Opened) -> None:
    from pages.widgets.models.training import show_training  # scikit-learn is slow to load

    show_training(opened)


def _show_planting(opened: Opened) -> None:
    from pages.widgets.planting.view import show_planting

    show_planting(opened)
