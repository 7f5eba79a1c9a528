"""The connections that the operator has named, in the environment or in Streamlit's secrets."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from ...errors import InputError, not_found
from ...formatting import quoted

_PREFIX = "CASETRAIL_DATABASE_"
# Not Streamlit's [connections]: those of the user's other apps would be on offer here.
_SECTION = "databases"
_NAME = re.compile(r"[a-z0-9_-]{1,40}")
_KEYWORDS = {"database": "dbname", "username": "user"}  # as Streamlit's own connections spell them


@dataclass(frozen=True)
class Connection:
    name: str
    url: str = field(repr=False)
    keywords: dict[str, str] = field(repr=False, default_factory=dict)


def connection_names() -> list[str]:
    return sorted(_from_secrets() | _from_environment())


def connection_named(name: str) -> Connection:
    if not _NAME.fullmatch(name.lower()):  # it may hold a password, so it is not repeated
        raise InputError(
            "A database is chosen by the name of its connection, such as erp, never by its "
            f"address. Put the address in the environment variable {_PREFIX}ERP."
        )
    name, known = name.lower(), _from_environment()
    if name not in known:
        known |= _from_secrets()
    if name not in known:
        raise InputError(
            f"{not_found('connection', name, sorted(known))} To add it, set the environment "
            f"variable {_PREFIX}{name.upper()}, or [{_SECTION}.{name}] in Streamlit's secrets."
        )
    return known[name]


def browser_sql_is_on() -> bool:
    """Anything but `on` turns it off, so a slip of the pen errs on the safe side."""
    return os.environ.get("CASETRAIL_SQL_IN_BROWSER", "on").lower() == "on"


def without_passwords(sql: str) -> str:
    """For a query that itself logs in somewhere, before it is shown or recorded.

    >>> without_passwords("dblink('host=a password=s3 user=b'), dblink('postgres://b:s3@a/c')")
    "dblink('host=a password=… user=b'), dblink('postgres://…@a/c')"
    """
    sql = re.sub(r"(?i)(password\s*=\s*)('+[^']*'+|[^\s']+)", r"\1…", sql)
    return re.sub(r"://[^\s/']+@", "://…@", sql)


def _from_environment() -> dict[str, Connection]:
    urls = {
        key.removeprefix(_PREFIX).lower(): url
        for key, url in os.environ.items()
        if key.startswith(_PREFIX) and url.strip()
    }
    return {name: Connection(name, url) for name, url in urls.items() if _NAME.fullmatch(name)}


def _from_secrets() -> dict[str, Connection]:
    import streamlit as st
    from streamlit.errors import StreamlitSecretNotFoundError

    try:
        section = st.secrets.get(_SECTION, {})
    except StreamlitSecretNotFoundError as error:
        if error.error_id == "no-secrets-found":
            return {}
        section = None
    if not isinstance(section, Mapping):  # the parser's own message may quote the file
        raise InputError(
            "Streamlit's secrets cannot be read. Check that secrets.toml is valid TOML, with a "
            f"section such as [{_SECTION}.erp] for each connection."
        )
    return {name.lower(): _from_section(name.lower(), values) for name, values in section.items()}


def _from_section(name: str, values: object) -> Connection:
    if not _NAME.fullmatch(name) or not isinstance(values, Mapping) or not values:
        raise InputError(
            f"{quoted(name)} in Streamlit's secrets is no connection. Write a section such as "
            f"[{_SECTION}.erp], with a url or with host, database, username and password."
        )
    keywords = {_KEYWORDS.get(key, str(key)): str(value) for key, value in values.items()}
    return Connection(name, keywords.pop("url", ""), keywords)
