"""The report: one HTML file with no script and no outside request."""

from collections.abc import Sequence
from pathlib import Path
from xml.etree import ElementTree

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from ..drawing.layout import render
from .contents import Section

_TEMPLATES = Path(__file__).resolve().parents[2] / "assets" / "workpaper"


def html_report(title: str, byline: str, sections: Sequence[Section]) -> bytes:
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["zip"] = zip
    environment.filters["drawn"] = _inline_svg
    template = environment.get_template("report.html.jinja")
    return template.render(title=title, byline=byline, sections=sections).encode()


def _inline_svg(dot: str) -> Markup:
    """Without Graphviz's generated ids, which two maps would share and a browser would show."""
    drawing = ElementTree.fromstring(render(dot))
    for element in list(drawing.iter()):
        element.tag = element.tag.rpartition("}")[2]
        element.attrib.pop("id", None)
        element[:] = [child for child in element if not child.tag.endswith("}title")]
    return Markup(ElementTree.tostring(drawing, encoding="unicode"))
