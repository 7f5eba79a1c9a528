"""The Overview tab."""

import streamlit as st

from core.amounts import cases_with_varying_amount, totals_by_rule, totals_in_words
from core.drawing.overview import duration_chart, events_over_time_chart
from core.formatting import counted, duration, shortened
from core.mining.overview import duration_bands, events_over_time, summarize
from core.periods import is_far_off
from core.workspace.store import StoredLog
from pages.widgets.access import may_change
from pages.widgets.chart import chart
from pages.widgets.load.attempt import Attempt, read
from pages.widgets.next_step import show_links
from pages.widgets.text import plain, plain_message

_RULES = {"first": "The first", "last": "The last", "max": "The largest", "sum": "Their sum"}


def show_overview(stored: StoredLog) -> None:
    log, summary = stored.log, summarize(stored.log)
    for notice in stored.report.notices:
        st.warning(plain_message(notice))
    if not log.roles.case_amount and cases_with_varying_amount(log):
        _ask_case_amount(stored)
    figures = {
        "Cases": f"{summary.cases:,}",
        "Events": f"{summary.events:,}",
        "Activities": f"{summary.activities:,}",
        "Variants": f"{summary.variants:,}",
    }
    if log.has_times:
        figures["Period"] = summary.period_in_words()
    for currency, total in list(summary.total_amount.items())[:6]:
        figures[f"Total amount {currency}"] = totals_in_words({"": total})
    with st.container(horizontal=True, gap="large"):
        for title, value in figures.items():
            st.metric(plain(shortened(title, 30)), plain(value), width="content")
    if len(summary.total_amount) > 6:
        st.caption(plain(f"All currencies: {totals_in_words(summary.total_amount)}"))
    st.caption(plain(f"Read with {stored.report.roles_in_words()}. The Columns tab changes that."))
    show_links("Next", ("map", "See the process map"), ("ranking", "Rank the cases"))
    if not log.has_times:
        st.info("This log has no times. If the file has some, choose their column under Columns.")
        return
    over_time, durations = st.columns(2, gap="large")
    with over_time:
        st.subheader("Events over time", anchor=False)
        chart(events_over_time_chart(*events_over_time(log)), "over time")
        if far_off := int(is_far_off(log).sum()):
            st.caption(f"Not drawn: {counted(far_off, 'event')} dated far outside this period.")
    with durations:
        st.subheader("Case durations", anchor=False)
        if log.n_events == log.n_cases and not log.has_starts:
            st.caption("Each case is a single event, so none has a duration.")
        else:
            chart(duration_chart(duration_bands(log)), "durations")
            st.caption(f"The median case lasts {duration(summary.median_seconds)}.")


def _ask_case_amount(stored: StoredLog) -> None:
    totals = totals_by_rule(stored.log)
    varying = counted(cases_with_varying_amount(stored.log), "case")
    with st.container(border=True):
        rule = st.radio(
            f"**The amount changes within {varying}. Which value is a case's amount?** "
            "Until you choose, the last one counts.",
            list(totals),
            index=None,
            format_func=_RULES.__getitem__,
            captions=[plain(f"total {totals_in_words(total)}") for total in totals.values()],
            horizontal=True,
            disabled=not may_change(),
            key=f"case amount {stored.id}",
        )
    if rule:
        read(Attempt.again(stored, case_amount=rule))
