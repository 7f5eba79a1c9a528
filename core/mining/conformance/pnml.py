"""Petri nets in PNML, as ProM, pm4py and WoPeD save them."""

from collections import defaultdict
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from ...errors import InputError
from ...formatting import quoted
from .model import ProcessModel, Tokens, Transition

_MOST_TOKENS = 100


def from_pnml(root: Element) -> ProcessModel:
    nets = root.findall("net")
    if len(nets) != 1:
        raise InputError(f"The file holds {len(nets):,} nets. Export exactly one.")
    parts: dict[str, list[Element]] = defaultdict(list)
    for part in _parts(nets[0]):
        parts[part.tag].append(part)
    if parts["referencePlace"] or parts["referenceTransition"]:
        raise InputError("The net refers from one page to another. Export it as a single page.")
    ids = [node.get("id", "") for node in (*parts["place"], *parts["transition"])]
    if len(set(ids)) < len(ids):
        raise InputError("Two places or transitions have the same id. Export the net again.")
    places = {place.get("id", ""): n for n, place in enumerate(parts["place"])}
    steps = _transitions(parts["transition"], parts["arc"], places)

    start = _tokens((n, p.findtext("initialMarking/text")) for n, p in enumerate(parts["place"]))
    start = start or _only(set(places.values()) - {p for t in steps for p in t.gives}, "start")
    ends = [_final(marking, places) for marking in nets[0].findall("finalmarkings/marking")]
    ends.append(_tokens((n, p.findtext("finalMarking/text")) for n, p in enumerate(parts["place"])))
    if not any(ends):
        ends = [_only(set(places.values()) - {p for t in steps for p in t.takes}, "end")]
    done = (len(places),)
    return ProcessModel((*steps, *(Transition(end, done) for end in ends if end)), start, done)


def _parts(net: Element) -> Iterator[Element]:
    pages = [net]
    for page in pages:
        yield from page
        pages.extend(page.findall("page"))


def _transitions(
    elements: list[Element], arcs: list[Element], places: dict[str, int]
) -> list[Transition]:
    takes: dict[str, list[int]] = {element.get("id", ""): [] for element in elements}
    gives: dict[str, list[int]] = {name: [] for name in takes}
    for arc in arcs:
        source, target = arc.get("source", ""), arc.get("target", "")
        kinds = [arc.findtext("arctype/text"), *(e.get("value") for e in arc.findall("type"))]
        if special := {kind.strip() for kind in kinds if kind} - {"normal"}:
            raise InputError(
                f"The net has an arc of type {quoted(min(special))}, which cannot be checked. "
                "Redraw it with ordinary arcs."
            )
        weight = _count(arc.findtext("inscription/text") or "1")
        if source in places and target in takes:
            takes[target] += [places[source]] * weight
        elif source in gives and target in places:
            gives[source] += [places[target]] * weight
        else:
            raise InputError(
                f"The arc from {quoted(source)} to {quoted(target)} does not join a place and a "
                "transition. Export the net again."
            )
    return [
        Transition(tuple(sorted(takes[name])), tuple(sorted(gives[name])), _name(element))
        for name, element in zip(takes, elements, strict=True)
    ]


def _name(transition: Element) -> str | None:
    if transition.find("toolspecific[@activity='$invisible$']") is not None:
        return None
    name = transition.findtext("name/text") or ""
    return name if name.strip() else None


def _final(marking: Element, places: dict[str, int]) -> Tokens:
    named = marking.findall("place")
    if any(place.get("idref") not in places for place in named):
        raise InputError("The net's final marking names a place that it lacks. Export it again.")
    return _tokens((places[place.attrib["idref"]], place.findtext("text")) for place in named)


def _tokens(counts: Iterator[tuple[int, str | None]]) -> Tokens:
    return tuple(sorted(place for place, text in counts for _ in range(_count(text or "0"))))


def _count(text: str) -> int:
    digits = text.strip()
    if not (digits.isdecimal() and len(digits) < 10 and int(digits) <= _MOST_TOKENS):
        raise InputError(
            f"The net has a token count or arc weight of {quoted(digits)}. "
            f"Use whole numbers up to {_MOST_TOKENS}."
        )
    return int(digits)


def _only(places: set[int], role: str) -> Tokens:
    if len(places) != 1:
        raise InputError(
            f"The net does not say where cases {role}. Give it a single {role} place, or an "
            "initial and a final marking."
        )
    return tuple(places)
