"""Preparing the workpaper on the cases in scope, or on one case."""

from functools import partial
from hashlib import sha256
from io import BytesIO

import streamlit as st

from core.amounts import varying_amount_notice
from core.formatting import listed
from core.progress import Progress
from core.report.preparing import DEFAULT_TOP, make_workpaper
from core.report.recipe import LONGEST_TITLE
from core.report.workpaper import Workpaper
from core.workspace.models import Models
from core.workspace.store import Workspace
from pages.widgets import access
from pages.widgets.download import download
from pages.widgets.filters.state import Opened
from pages.widgets.navigation import link_to
from pages.widgets.ranking import current_analysis
from pages.widgets.review.reviewer import current_reviewer
from pages.widgets.text import plain
from pages.widgets.work import kept


def show_preparing(opened: Opened) -> None:
    st.write(
        "One zip with a printable report, an Excel workbook and a manifest: the source and its "
        "reconciliation, the maps, the ranking, your key items, the rules' hits and every sample. "
        "A second person can recompute all of it from the source file."
    )
    if varying_amount_notice(opened.stored.log):
        st.info("The amount changes within some cases. First choose which value counts.")
        link_to("load", "Choose it on the Load page")
        return
    if opened.selection.view_filters:
        st.caption("A workpaper covers the scope. To report on the view, make it the scope.")
    with st.form("workpaper", border=False):
        left, right = st.columns(2)
        title = left.text_input(
            "Title", placeholder=f"Workpaper: {opened.stored.name}", max_chars=LONGEST_TITLE
        )
        member = access.signed_in()
        if member:
            right.text_input("Prepared by", name := member.signature, disabled=True)
        else:
            name = right.text_input("Prepared by", current_reviewer(), max_chars=LONGEST_TITLE)
        case = left.text_input(
            "Only this case", placeholder="A case id, or empty for every case in scope"
        )
        top = right.number_input("Cases to list from the top of the ranking", 0, 1000, DEFAULT_TOP)
        is_asked = st.form_submit_button("Prepare", type="primary")
    if is_asked:
        st.session_state["preparing"] = opened.key, _request(opened, title, name, case, top)
    key, work = st.session_state.get("preparing", (None, None))
    if key == opened.key:
        _offer(*kept("Preparing the workpaper", work))


def _request(
    opened: Opened, title: str, name: str, case: str, top: int
) -> "partial[tuple[Workpaper, bytes]]":
    """No two are equal, since verdicts, rules and samples may have changed in between."""
    analysis, models = current_analysis(opened), Models(Workspace.default())
    make = partial(
        make_workpaper,
        opened.stored,
        filters=analysis.scope,
        method=analysis.method,
        seed=analysis.seed,
        fit_on=analysis.fit_on,
        model=models.path(st.query_params["method"]) if analysis.model else None,
        case=case.strip() or None,
        top=top,
        title=title,
        prepared_by=name,
    )
    return partial(_packed, make)


def _packed(make: "partial[Workpaper]", *, progress: Progress) -> tuple[Workpaper, bytes]:
    paper, pack = make(progress=progress), BytesIO()
    progress(0.95, "Writing the files")
    paper.save(pack)
    return paper, pack.getvalue()


def _offer(paper: Workpaper, pack: bytes) -> None:
    digest = sha256(pack).hexdigest()
    st.success(
        plain(f"{paper.byline} It covers {paper.contents_in_words()}."), icon=":material/check:"
    )
    for notice in paper.notices:
        st.caption(plain(notice))
    if paper.unfinished:
        st.warning(plain(f"Still open: {listed(paper.unfinished)}."), icon=":material/pending:")
    with st.container(horizontal=True):
        download("The workpaper", lambda: pack, "workpaper.zip", inputs=digest)
        download("The report alone", lambda: paper.html, "report.html", inputs=digest)
    st.caption(
        "Prepare it again after any further verdict, rule or sample. File the zip's SHA-256 apart "
        "from it, so that a second person can tell that it is this one:"
    )
    st.code(digest, language=None, width="content")
