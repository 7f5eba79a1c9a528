"""Process map: how cases move through the log's activities."""

from collections.abc import Callable
from functools import partial

from core.map_parts import map_part
from core.mining.graph import Subject
from pages.widgets.filters.bar import require_view
from pages.widgets.look import title_row
from pages.widgets.map_selection import show_part
from pages.widgets.map_view import show_map
from pages.widgets.work import awaited


def show() -> None:
    opened = require_view(title_row("Process map"))

    def details(subject: Subject) -> Callable[[], None] | None:
        part = awaited("Finding its cases", map_part, opened.log, subject)
        return partial(show_part, opened, part) if part else None

    show_map(opened.log, details, log_id=opened.stored.id, key=opened.key)
