import numpy as np
import pytest

from regression_core.figures.axes import span
from regression_core.figures.names import shorten, text_width
from regression_core.figures.theme import COLOURED_TERMS, PALETTES, safe, term_colour


def luminance(colour):
    channels = np.array(list(bytes.fromhex(colour[1:]))) / 255
    linear = np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)
    return linear @ [0.2126, 0.7152, 0.0722]


@pytest.mark.parametrize("mode", PALETTES)
def test_terms_are_distinct_and_meet_the_contrast_that_wcag_asks_of_graphics(mode):
    palette = PALETTES[mode]
    colours = {palette[term_colour(rank)] for rank in range(COLOURED_TERMS)}
    assert len(colours) == COLOURED_TERMS
    for colour in colours:
        darker, lighter = sorted([luminance(colour), luminance(palette["paper"])])
        assert (lighter + 0.05) / (darker + 0.05) >= 3, colour


def test_safe_text_holds_no_markup_or_template():
    assert safe("<b>%{x}&") == "&lt;b&gt;&#37;{x}&amp;"


@pytest.mark.parametrize("name", ["Neighborhood=NorthRidgeHeights", "城镇居民人均可支配收入（元）"])
def test_long_names_keep_both_ends(name):
    short = shorten(name, 14)
    assert text_width(short) <= 14
    assert (short[:2], short[-2:]) == (name[:2], name[-2:])


def test_a_span_ignores_gaps_and_is_never_empty():
    assert span([0, np.nan, 10], [np.inf], pad=0.1) == [-1, 11]
    assert span([0, 0]) == [-1, 1]
