"""Who may sign in, and as what: the sections [auth] and [team] of Streamlit's secrets."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import streamlit as st
from streamlit.errors import StreamlitSecretNotFoundError
from streamlit.runtime.secrets import secrets_singleton

from ..errors import InputError
from ..formatting import listed, quoted
from .addresses import is_loopback

START = "/auth/start"
LOGIN, CALLBACK, LOGOUT = "/auth/login", "/oauth2callback", "/auth/logout"  # Streamlit's own
SHORTEST_SECRET = 32
_AUTH_KEYS = ("redirect_uri", "cookie_secret", "client_id", "client_secret", "server_metadata_url")
_TEAM_KEYS = ("reviewers", "viewers", "hours", "verified_claim")
_USUAL_HOURS, _MOST_HOURS = 12, 720  # Streamlit's cookie lasts 30 days
_EMAIL = re.compile(r"(?=.{,120}$)[^\s@<>,;*]+@[^\s@<>,;*]+")
_LONGEST_NAME = 77  # with the longest address, it fits a verdict's reviewer

_files_when_read: list[object] = []


class SetupError(InputError):
    def __init__(self, problem: str) -> None:
        super().__init__(f"Sign-in is not set up correctly. {problem} See docs/team.md.")


class NotAdmittedError(InputError):
    """The provider knows this person, and the team does not."""


@dataclass(frozen=True)
class Member:
    name: str
    email: str
    is_reviewer: bool

    @property
    def signature(self) -> str:
        """What their verdicts carry. Two people can share a name, but not an address."""
        return f"{self.name} <{self.email}>".lstrip()


@dataclass(frozen=True, kw_only=True)
class Team:
    origin: str  # as browsers see the dashboard, such as https://casetrail.example.org
    base: str  # the path that it is under; usually empty
    reviewers: frozenset[str]
    viewers: frozenset[str]
    hours: float
    verified_claim: str

    @property
    def is_https(self) -> bool:
        return self.origin.startswith("https:")

    def admit(self, claims: Mapping[str, object]) -> Member:
        """The member that a provider's claims describe."""
        email, name = claims.get("email"), claims.get("name")
        if not isinstance(email, str) or not email:
            raise NotAdmittedError("Your sign-in service gave no e-mail address for you.")
        verified = claims.get(self.verified_claim)
        if verified is not True and verified != "true":  # some providers send it as text
            raise NotAdmittedError(f"Your sign-in service has not verified the address {email}.")
        if (address := _lowered(email)) not in self.reviewers | self.viewers:
            raise NotAdmittedError(f"{email} is not on this dashboard's list.")
        shown = _tidied(name) if isinstance(name, str) else ""
        return Member(shown, address, is_reviewer=address not in self.viewers)


def is_sign_in_wanted() -> bool:
    """Half a set-up counts, so that it is refused and not taken for none."""
    return any(section in _secrets() for section in ("auth", "team"))


def current_team() -> Team:
    """As the secrets stand now."""
    if st.get_option("server.trustedUserHeaders"):
        raise SetupError("Remove server.trustedUserHeaders: it lets a browser say who it is.")
    return team_of(_secrets(), base_path=st.get_option("server.baseUrlPath") or "")


def team_of(secrets: Mapping[str, Any], *, base_path: str = "") -> Team:
    auth, team = _section(secrets, "auth"), _section(secrets, "team")
    if missing := [key for key in _AUTH_KEYS if not _is_text(auth.get(key))]:
        raise SetupError(f"[auth] lacks {listed(missing)}.")
    if len(auth["cookie_secret"]) < SHORTEST_SECRET:
        raise SetupError(f"cookie_secret needs at least {SHORTEST_SECRET} random characters.")
    if unknown := [quoted(key) for key in team if key not in _TEAM_KEYS]:
        raise SetupError(f"[team] takes {listed(_TEAM_KEYS)}, not {listed(unknown, 'or')}.")
    _origin(auth, "server_metadata_url")
    origin, base = _origin(auth, "redirect_uri"), f"/{base_path.strip('/')}".rstrip("/")
    if auth["redirect_uri"] != (expected := origin + base + CALLBACK):
        raise SetupError(f"Write redirect_uri as {expected}, here and at the provider.")
    reviewers, viewers = _addresses(team, "reviewers"), _addresses(team, "viewers")
    if not reviewers and not viewers:
        raise SetupError("[team] names nobody. List e-mail addresses under reviewers or viewers.")
    hours, claim = team.get("hours", _USUAL_HOURS), team.get("verified_claim", "email_verified")
    if type(hours) not in (int, float) or not 0 < hours <= _MOST_HOURS:
        raise SetupError(f"hours is a number above 0, and at most {_MOST_HOURS}.")
    if not _is_text(claim) or claim == "is_logged_in":  # Streamlit's own, and always true
        raise SetupError("verified_claim is the name of one of the provider's claims.")
    return Team(
        origin=origin,
        base=base,
        reviewers=reviewers,
        viewers=viewers,
        hours=hours,
        verified_claim=claim,
    )


def _secrets() -> Mapping[str, Any]:
    try:
        _forget_outdated_secrets()
        return dict(st.secrets)
    except (OSError, UnicodeError) as error:
        if isinstance(error, StreamlitSecretNotFoundError) and error.error_id == "no-secrets-found":
            return {}
        # The parser's own message may quote the file.
        raise SetupError("Streamlit's secrets.toml cannot be read as TOML.") from None


def _forget_outdated_secrets() -> None:
    """Streamlit's watcher misses a file with an older date, and stops once the file was missing."""
    stats = (path.stat() for path in map(Path, st.get_option("secrets.files")) if path.exists())
    files: list[object] = [(one.st_ino, one.st_mtime_ns, one.st_ctime_ns) for one in stats]
    if files != _files_when_read:
        secrets_singleton._reset()
        _files_when_read[:] = files


def _section(secrets: Mapping[str, Any], name: str) -> Mapping[str, Any]:
    section = secrets.get(name)
    if not isinstance(section, Mapping):
        raise SetupError(f"Streamlit's secrets need both [auth] and [team], and lack [{name}].")
    return section


def _origin(auth: Mapping[str, Any], key: str) -> str:
    """Spelled as a browser spells it, since Streamlit compares the two as text."""
    try:
        url = urlsplit(auth[key])
        host, port = url.hostname, url.port
    except ValueError:
        raise SetupError(f"{key} is not a web address.") from None
    if not host or not (url.scheme == "https" or (url.scheme == "http" and is_loopback(host))):
        raise SetupError(f"{key} must begin with https://, unless it is on this computer.")
    is_usual_port = port in (None, 443 if url.scheme == "https" else 80)
    host = f"[{host}]" if ":" in host else host
    return f"{url.scheme}://{host}" + ("" if is_usual_port else f":{port}")


def _addresses(team: Mapping[str, Any], role: str) -> frozenset[str]:
    entries = team.get(role, [])
    if not isinstance(entries, list):
        raise SetupError(f'{role} is a list, such as ["name@example.org"].')
    for entry in entries:
        if not (isinstance(entry, str) and _EMAIL.fullmatch(entry)):
            raise SetupError(f"{quoted(str(entry))} under {role} is not one e-mail address.")
    return frozenset(map(_lowered, entries))


def _is_text(value: object) -> bool:
    return isinstance(value, str) and bool(value.strip())


def _lowered(email: str) -> str:
    """`lower` alone would turn look-alikes, such as the Kelvin sign, into a member's letters."""
    return "".join(one.lower() if one.lower().upper() == one else one for one in email)


def _tidied(name: str) -> str:
    """People choose their own names, which must not pass for an address or reverse one."""
    kept = "".join(one if one.isprintable() and one not in "<>" else " " for one in name)
    return " ".join(kept.split())[:_LONGEST_NAME].rstrip()
