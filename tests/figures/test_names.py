import pytest

from regression_core.figures.axes import shorten_apart, text_width


@pytest.mark.parametrize(
    ("pattern", "words"),
    [
        ("How satisfied are you with the {} of our product", ["price", "service", "speed"]),
        ("您对本公司产品的{}方面是否感到满意或者不满意", ["价格", "服务"]),
        ("temperature_sensor_{}_daily_average", ["11", "12", "21"]),
    ],
)
def test_long_names_keep_what_tells_them_apart(pattern, words):
    short = shorten_apart([pattern.format(word) for word in words])
    assert all(word in name and text_width(name) <= 20 for word, name in zip(words, short, strict=True))


def test_names_that_differ_in_two_far_places_stay_distinct():
    names = [f"{'x' * 15} {first} {'y' * 30} {second} {'z' * 15}" for first in "ab" for second in "cd"]
    assert len(set(shorten_apart(names))) == 4
