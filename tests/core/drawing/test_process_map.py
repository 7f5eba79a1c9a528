from xml.etree import ElementTree

import polars as pl
import pytest

from core.drawing.boundary_bars import boundary_bars
from core.drawing.layout import render
from core.drawing.map_labels import Measure
from core.drawing.process_map import draw_map
from core.errors import InputError
from core.mining.dfg import directly_follows
from core.mining.simplify import simplify
from tests.builders import log_of

SVG = "{http://www.w3.org/2000/svg}"


def texts_by_subject(log, **settings):
    drawing = draw_map(simplify(directly_follows(log)), **settings)
    picture = ElementTree.fromstring(render(drawing.dot()))
    tags = {element.tag.removeprefix(SVG) for element in picture.iter()}
    assert tags <= {"svg", "g", "title", "text", "path", "polygon", "ellipse"}
    return {
        drawing.parts[group.get("id")].key: [text.text.strip() for text in group.iter(f"{SVG}text")]
        for group in picture.iter(f"{SVG}g")
        if group.get("id") in drawing.parts
    }


def test_names_are_drawn_as_the_text_they_are():
    names = ["Start", "End", "a:b", 'say "x"', "c:\\N\\", "<img src='x'/>", "&amp; ]]>", "审批 é"]
    texts = texts_by_subject(log_of([*names, "bell\x07", " "]))
    assert [texts[name] for name in names] == [[name, "1"] for name in names]
    assert texts["bell\x07"] == ["bell", "1"]


@pytest.mark.parametrize(
    ("measure", "label"), [("count", "3"), ("cases", "2"), ("mean", "1 h"), ("total", "3 h")]
)
def test_arrows_show_the_chosen_measure(measure, label):
    assert texts_by_subject(log_of("ABAB", "AB"), measure=Measure(measure))["A", "B"] == [label]


def test_one_case_shows_its_repeats_beside_its_times():
    texts = texts_by_subject(log_of("ABAB"), measure=Measure.MEAN)
    assert texts["A", "B"] == ["2×, mean 1 h"]
    assert texts["B", "A"] == ["1 h"]


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("ExternalDocumentNumberValidation", ["ExternalDocument", "NumberValidation"]),
        ("W_Nabellen_incomplete_dossiers", ["W_Nabellen_", "incomplete_dossiers"]),
        ("Wirtschaftsprüfungsbericht lesen", ["Wirtschaftsprüfungsbericht", "lesen"]),
        ("x" * 40, ["x" * 30, "x" * 10]),
    ],
)
def test_long_names_wrap_between_their_words(name, lines):
    assert texts_by_subject(log_of([name]))[name] == [*lines, "1"]


def test_a_layout_that_takes_too_long_is_given_up():
    tangle = [f"{a} -> {b} [label=x]" for a in range(40) for b in range(40)]
    with pytest.raises(InputError, match="Show fewer activities or paths"):
        render(f"digraph {{ {' '.join(tangle)} }}", time_limit=0.05)
    assert b"after" in render("digraph { after }")


def test_a_failed_layout_leaves_the_next_one_unharmed():
    with pytest.raises(InputError, match="could not draw"):
        render("digraph { -> ")
    assert b"next" in render("digraph { next }")


def test_the_tail_of_start_activities_shares_one_bar():
    table = pl.DataFrame({"activity": ["<b>", "B", "C"], "cases": [5, 3, 2]})
    bars = boundary_bars(table.with_columns(share=pl.col("cases") / 10), most=2)
    assert [tuple(bar.values()) for bar in bars] == [
        ("<b>", "5 · 50%", 0.5, False),
        ("2 other activities", "5 · 50%", 0.5, True),
    ]
