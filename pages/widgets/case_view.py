"""All that there is to see of one case, for any page that shows one."""

from collections.abc import Callable

from core.scoring.ranking import Ranking
from core.workspace.store import StoredLog
from pages.widgets.case_context import show_context
from pages.widgets.case_performers import show_performers
from pages.widgets.case_route import show_route
from pages.widgets.case_steps import show_steps
from pages.widgets.lazy_tabs import show_open_tab


def show_case(stored: StoredLog, index: int, ranking: Ranking | None = None) -> None:
    """Only the open tab is computed, and it stays open from one case to the next.

    With a ranking of `stored.log`, the steps and features behind its reasons are marked.
    """
    log = stored.log
    reasons = ranking.evidence(log.case_ids[index]).to_dicts() if ranking else []
    views: dict[str, Callable[[], None]] = {
        "Steps": lambda: show_steps(stored, index, [reason["events"] for reason in reasons]),
        "Route": lambda: show_route(log, index),
        "Who did what": lambda: show_performers(log, index),
        "Compared with all cases": lambda: show_context(
            log, index, tuple(reason["feature"] for reason in reasons)
        ),
    }
    show_open_tab(views, key="case tab")
