from xml.etree.ElementTree import fromstring

from core.drawing.variant_steps import steps_as_html
from core.mining.variant_differences import Step


def boxes(steps):
    return ["".join(box.itertext()) for box in fromstring(steps_as_html(steps))][::2]


def test_names_stay_text_and_words_repeat_the_colours():
    name = '<b title="x">R&D</b>'
    steps = [Step(name, True, "adds"), Step("Pay", True, "repeats"), Step("Pay", True, None)]
    assert boxes(steps) == [f"+ added {name}", "Pay", "↻ repeated Pay"]


def test_long_routes_are_folded_and_cut():
    usual = [Step(str(n), True, None) for n in range(30)]
    added = [Step(f"X{n}", True, "adds") for n in range(1000)]
    assert boxes([*usual, added[0]]) == ["0", "28 steps as usual", "29", "+ added X0"]
    assert len(boxes(added)) == 81
