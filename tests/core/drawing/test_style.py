"""The palette under simulated colour blindness, and the contrast of text on it."""

import tomllib
from itertools import combinations, pairwise
from pathlib import Path

import numpy as np
import pytest

from core.drawing import style
from core.drawing.difference_map import GROUP_COLOURS

# Full dichromacy in linear RGB: Machado, Oliveira and Fernandes (2009).
VISIONS = {
    "usual": np.eye(3),
    "protan": [
        [0.152286, 1.052583, -0.204868],
        [0.114503, 0.786281, 0.099216],
        [-0.003882, -0.048116, 1.051998],
    ],
    "deutan": [
        [0.367322, 0.860646, -0.227968],
        [0.280085, 0.672501, 0.047413],
        [-0.011820, 0.042940, 0.968881],
    ],
    "tritan": [
        [1.255528, -0.076749, -0.178779],
        [-0.078411, 0.930809, 0.147602],
        [0.004733, 0.691367, 0.303900],
    ],
}
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])
THEME = tomllib.loads((Path(__file__).parents[3] / ".streamlit/config.toml").read_text())["theme"]
PAGES = {"light": "#FFFFFF", "dark": "#171614"}


def linear(colour):
    values = np.array(list(bytes.fromhex(colour[1:]))) / 255
    return np.where(values <= 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)


def lab(colour, vision):
    xyz = TO_XYZ @ (VISIONS[vision] @ linear(colour)).clip(0, 1) / TO_XYZ.sum(axis=1)
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116)
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


def distance(one, other, vision):
    """CIE76, where about 2 can just be seen."""
    return np.linalg.norm(lab(one, vision) - lab(other, vision))


def contrast(one, other):
    dark, light = sorted(TO_XYZ[1] @ linear(colour) + 0.05 for colour in (one, other))
    return light / dark


def test_the_simulation_confuses_red_with_green():
    assert distance("#D62728", "#2CA02C", "deutan") < 10 < distance("#D62728", "#2CA02C", "usual")


@pytest.mark.parametrize("vision", VISIONS)
def test_colours_that_stand_side_by_side_can_be_told_apart(vision):
    fills = zip(style.BLUES[1:], style.ORANGES[1:], strict=True)
    for pair in (*combinations(style.SERIES, 2), GROUP_COLOURS, *fills):
        assert distance(*pair, vision) > 15, pair
    for shades in (style.BLUES, style.ORANGES):
        lightness = [lab(shade, vision)[0] for shade in shades]
        assert all(light - dark > 3 for light, dark in pairwise(lightness))


def test_text_can_be_read_on_every_fill_and_on_both_pages():
    for fill in (*style.BLUES, *style.ORANGES, style.SLATE, style.PALE):
        assert contrast(style.ink_on(fill), fill) >= 4.5, fill
    for name, page in PAGES.items():
        texts = [colour for key, colour in THEME[name].items() if key.endswith("TextColor")]
        assert min(contrast(text, page) for text in texts) >= 4.5


def test_the_dashboard_has_the_hues_of_the_figures():
    assert tuple(THEME["chartCategoricalColors"]) == style.SERIES
    assert {colour for key, colour in THEME.items() if key.endswith("Color")} <= {*style.SERIES}
