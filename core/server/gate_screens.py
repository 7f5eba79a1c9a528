"""What a browser is shown in place of the dashboard."""

from functools import cache
from pathlib import Path
from urllib.parse import urlencode

from jinja2 import Template
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse

from .team import LOGOUT, START, Team

_ASSETS = Path(__file__).parents[2] / "assets"


def sign_in(request: HTTPConnection, team: Team) -> HTMLResponse:
    path, query = request.scope["path"], request.scope["query_string"].decode("latin-1")
    link = _start(f"{path}?{query}".rstrip("?"), team)
    return _screen(401, "Sign in", "Use your organisation's account.", "Sign in", link)


def failed(wanted: str, team: Team) -> HTMLResponse:
    text = (
        "It was cancelled or took too long, or the sign-in service could not be reached. If it "
        "happens again, tell whoever runs Casetrail: the details are in its terminal."
    )
    return _screen(401, "The sign-in did not finish", text, "Try again", _start(wanted, team))


def refused(reason: str, team: Team) -> HTMLResponse:
    text = f"{reason} Ask whoever runs Casetrail for access, or use another account."
    return _screen(403, "You have no access", text, "Sign out", team.base + LOGOUT)


def closed() -> HTMLResponse:
    text = (
        "Its sign-in settings have a fault, so nobody is let in. Tell whoever runs Casetrail: the "
        "details are in its terminal."
    )
    return _screen(503, "The dashboard is closed", text, "Try again", "")


def _start(wanted: str, team: Team) -> str:
    """With the origin, since a sign-in holds for that name of the server alone."""
    return f"{team.origin}{team.base}{START}?{urlencode({'next': wanted})}"


def _screen(status: int, title: str, text: str, action: str, link: str) -> HTMLResponse:
    page = _template().render(title=title, text=text, action=action, link=link)
    return HTMLResponse(page, status, headers={"Cache-Control": "no-store"})


@cache
def _template() -> Template:
    source = (_ASSETS / "gate.html.jinja").read_text(encoding="utf-8")
    template: Template = Template(source, autoescape=True)
    template.globals["icon"] = (_ASSETS / "icon.svg").read_text(encoding="utf-8")
    return template
