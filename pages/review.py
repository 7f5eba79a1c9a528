"""Review: one case at a time, from a ranking that learns from each verdict."""

from core.workspace.review import Review
from core.workspace.store import Workspace
from core.workspace.verdicts import Verdicts
from pages.widgets.filters.bar import require_view
from pages.widgets.lazy_tabs import show_open_tab
from pages.widgets.look import title_row
from pages.widgets.ranking import current_ranking
from pages.widgets.review.key_items import show_key_items
from pages.widgets.review.progress import choose_queue, show_progress
from pages.widgets.review.queue import show_queue
from pages.widgets.review.results import offer_results
from pages.widgets.review.reviewer import current_reviewer, show_reviewer
from pages.widgets.review.reviewers import show_reviewers
from pages.widgets.review.sitting import Sitting

_TABS = {"Next case": show_queue, "Key items": show_key_items, "Reviewers": show_reviewers}


def show() -> None:
    top = title_row("Review")
    opened = require_view(top)
    review = Review(current_ranking(opened), Verdicts(Workspace.default(), opened.stored))
    sitting = Sitting(opened, review, current_reviewer())
    with top:
        if sitting.reviewer:
            show_reviewer(sitting.reviewer)
        choose_queue(sitting)
        offer_results(sitting)
    show_progress(sitting)
    show_open_tab(_TABS, sitting, key="review tab")
