"""Reading from a database. A visitor picks among named connections, and never gives an address."""

from dataclasses import replace

import streamlit as st

from core.errors import InputError
from core.reading.database.connections import connection_names
from core.reading.database.extracting import Offer, from_database, offer_of
from core.reading.event_times import time_zones
from core.workspace.store import Workspace
from pages.widgets.load.attempt import Attempt
from pages.widgets.load.form import saved_mapping
from pages.widgets.progress import progress_bar
from pages.widgets.text import plain, plain_message

_TABLE, _QUERY = "A table or view", "A SQL query"
_HOW_TO_CONNECT = """No connection has been set up. Whoever starts Casetrail names one, in the \
environment or under `[databases.erp]` in Streamlit's secrets:

```sh
export CASETRAIL_DATABASE_ERP=postgresql://USER:PASSWORD@HOST/DATABASE
```"""


def from_a_database(workspace: Workspace) -> Attempt | None:
    try:
        return _choose_and_read(workspace)
    except InputError as error:
        st.error(plain_message(error))
        return None


def _choose_and_read(workspace: Workspace) -> Attempt | None:
    if not (names := connection_names()):
        st.info(_HOW_TO_CONNECT)
        return None
    left, right = st.columns([2, 3])
    only = 0 if len(names) == 1 else None
    connection = left.selectbox("Connection", names, only, placeholder="Choose a connection")
    if connection is None:
        return None
    offer = _offer(connection)
    with right:
        way = st.radio("Read", [_TABLE, _QUERY], horizontal=True)
    if way == _QUERY and offer.why_no_sql:
        st.info(plain(offer.why_no_sql))
        return None
    with st.form("database form", border=False):
        table = _table(offer) if way == _TABLE else None
        query = _query() if way == _QUERY else None
        left, right = st.columns([2, 3])
        zone = left.selectbox(
            "Local clock",
            time_zones(),
            index=None,
            placeholder="As stored",
            help="Where the work was done. PostgreSQL keeps times “with time zone” in UTC, which "
            "would shift office hours. Leave this empty if the times are stored as local ones.",
        )
        with right:
            settings = saved_mapping(workspace, key="database mapping")
        if not st.form_submit_button("Read", type="primary"):
            return None
    if not (table or query):
        raise InputError("Choose a table." if way == _TABLE else "Write a query.")
    if query:
        st.session_state["last query"] = query  # to refine it after a look at the log
    bar, button = st.columns([4, 1], vertical_alignment="bottom")
    cancel = button.empty()
    cancel.button("Cancel", key="cancel query")  # a click ends this run, and the query with it
    try:
        with bar, progress_bar() as progress:
            source = from_database(
                connection, table=table, query=query, trusted=False, progress=progress
            )
    finally:
        cancel.empty()
    settings = replace(settings, timezone=zone or settings.timezone)
    return Attempt((workspace.keep_file(source),), settings)


def _table(offer: Offer) -> str | None:
    hint = "Choose a table or view" if offer.tables else "The account may read no table"
    return st.selectbox("Table or view", offer.tables, index=None, placeholder=hint)


def _query() -> str:
    st.session_state.setdefault("query", st.session_state.get("last query", ""))
    return st.text_area(
        "One SELECT statement",
        key="query",
        height=140,
        placeholder="SELECT * FROM events WHERE year = 2024 ORDER BY event_id",
        help="Steps at the same time keep the order that ORDER BY gives them.",
    )


@st.cache_data(ttl=30, max_entries=20, show_spinner="Connecting to the database")
def _offer(connection: str) -> Offer:
    return offer_of(connection)
