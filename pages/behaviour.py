"""Behaviour: who does what and when, and who stops acting like themselves."""

from core.log import EventLog
from core.mining.people import has_people
from core.scoring.behaviour.entities import has_histories, what_is_missing
from pages.widgets.behaviour.departures import show_departures
from pages.widgets.behaviour.dots import show_dotted_chart
from pages.widgets.behaviour.drift import show_drift
from pages.widgets.behaviour.entities import show_entities
from pages.widgets.behaviour.handovers import show_handovers
from pages.widgets.behaviour.links import show_links
from pages.widgets.behaviour.performers import show_performers
from pages.widgets.behaviour.week import show_week
from pages.widgets.filters.bar import require_view
from pages.widgets.lazy_tabs import show_open_tab
from pages.widgets.look import title_row

_TABS = {
    "Histories": show_entities,
    "Changes": show_departures,
    "Links": show_links,
    "Drift": show_drift,
    "Handovers": show_handovers,
    "Performers by activity": show_performers,
    "Dotted chart": show_dotted_chart,
    "Weekday by hour": show_week,
}


def show() -> None:
    opened = require_view(title_row("Behaviour"))
    show_open_tab(_TABS, opened, key="behaviour tab", first=_first_tab(opened.stored.log))


def _first_tab(log: EventLog) -> str:
    if has_people(log) and log.n_events > log.n_cases:
        return "Handovers"
    if has_histories(log):
        return "Histories"
    return "Drift" if log.has_times and what_is_missing(log) else "Links"
