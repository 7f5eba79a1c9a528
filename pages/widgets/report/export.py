"""The workpaper on the scope, or on one case: what it will hold, and its download."""

from io import BytesIO

import streamlit as st

from core.amounts import require_settled_amounts
from core.errors import ChoiceNeededError
from core.formatting import counted, quoted
from core.mining.case import find_cases
from core.report.contents import Table
from core.report.preparing import DEFAULT_TOP, make_workpaper
from core.report.recipe import LONGEST_TITLE
from core.report.sections.case import case_section
from core.report.sections.outline import summary_section, verify_command
from core.report.workpaper import Workpaper
from core.workspace.models import Models
from core.workspace.store import Workspace
from pages.widgets.download import download
from pages.widgets.filters.state import Opened
from pages.widgets.navigation import link_to
from pages.widgets.progress import progress_bar
from pages.widgets.ranking import current_analysis
from pages.widgets.review.reviewer import current_reviewer
from pages.widgets.text import plain


def show_workpaper(opened: Opened) -> None:
    if not _has_settled_amounts(opened):
        return
    contents, form = st.columns([3, 2], gap="large")
    with form:
        paper = _offer(opened, case=None)
    work = paper.work
    with contents:
        _show_facts(summary_section(work).tables[0])
        if work.review.notice:
            st.warning(plain(work.review.notice))
        if opened.selection.view_filters:
            st.info(
                "The workpaper covers every case in scope. To report on the filtered cases only, "
                "make them the scope."
            )
        if not work.review.cases:
            link_to("review", "No verdicts yet. Review the top cases to find key items")
        if not work.hits.rules:
            link_to("audit", "No rules yet. Add some on the Audit page")
        if not work.recipe.samples:
            link_to("audit", "No sample yet. Draw one on the Audit page")


def show_one_case(opened: Opened) -> None:
    if not _has_settled_amounts(opened):
        return
    contents, form = st.columns([3, 2], gap="large")
    scope = opened.selection.scope
    typed = contents.text_input("Case id", st.query_params.get("case", ""), width=320)
    if not typed.strip():
        contents.info(
            "Type a case id to export that case alone, with its steps, reasons, rule hits and "
            "verdicts."
        )
        return
    found = find_cases(scope, typed)
    if len(found) != 1:
        matches = counted(len(found), "case") if len(found) else "No case"
        contents.warning(plain(f"{matches} in scope with {quoted(typed)}. Type the whole id."))
        return
    case_id = scope.case_ids[int(found[0])]
    with form:
        paper = _offer(opened, case=case_id)
    with contents:
        _show_facts(case_section(paper.work, case_id).tables[0])
        link_to("case", "Open the case", case=case_id)


def _has_settled_amounts(opened: Opened) -> bool:
    try:
        require_settled_amounts(opened.stored.log)
    except ChoiceNeededError as error:
        st.warning(plain(f"{error.problem} Choose it on the Load page, and come back."))
        link_to("load", "Choose a case's amount")
        return False
    return True


def _offer(opened: Opened, *, case: str | None) -> Workpaper:
    title = st.text_input("Title", max_chars=LONGEST_TITLE, placeholder="Workpaper")
    name = st.text_input("Prepared by", current_reviewer(), max_chars=LONGEST_TITLE)
    top = DEFAULT_TOP
    if case is None:
        top = st.number_input("Cases to list from the top of the ranking", 0, 10_000, top, 10)
    analysis = current_analysis(opened)
    model = analysis.model and Models(Workspace.default()).path(st.query_params["method"])
    with progress_bar() as progress:
        paper = make_workpaper(
            opened.stored,
            filters=analysis.scope,
            method=analysis.method,
            seed=analysis.seed,
            fit_on=analysis.fit_on,
            model=model,
            case=case,
            top=top,
            title=title,
            prepared_by=name,
            progress=progress,
        )
    recipe = paper.work.recipe
    # Without the time, or each rerun would replace the button under the user's click.
    inputs = {**vars(recipe), "prepared_at": None}
    stem = "workpaper" if case is None else "case-workpaper"
    with st.container(horizontal=True):
        download("Download the workpaper", lambda: _zipped(paper), f"{stem}.zip", inputs=inputs)
        download("Report only", lambda: paper.html, f"{stem}.html", inputs=inputs)
    st.caption(
        "One zip with a printable report, an Excel workbook and a manifest. It quotes the log, so "
        "keep it as confidential. A second person can recompute it under Verify, or with:"
    )
    st.code(verify_command(recipe), language=None, wrap_lines=True)
    return paper


def _zipped(paper: Workpaper) -> bytes:
    file = BytesIO()
    paper.save(file)
    return file.getvalue()


def _show_facts(facts: Table) -> None:
    texts = {str(item): facts.text(value, item) for item, value in facts.rows}
    st.table(
        {plain(item): "  \n".join(map(plain, text.splitlines())) for item, text in texts.items()},
        border="horizontal",
    )
