import pytest

from regression_core.figures.names import shorten_apart, text_width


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


@pytest.mark.parametrize("codes", [["0412"], ["0412", "0007", "1999"]])
@pytest.mark.parametrize(
    "pattern",
    [
        "branch where the sale was made=Riverside Retail Group store {} (high street)",
        "customer postcode at the time of the order={} AB",
        "客户所在的城市及行政区名称=华东地区江苏省第{}号经济技术开发区",
    ],
)
def test_a_dummy_keeps_its_level_and_the_start_of_its_column(pattern, codes):
    *short, plain = shorten_apart([*(pattern.format(code) for code in codes), "size=small"])
    assert plain == "size=small"
    for code, name in zip(codes, short, strict=True):
        assert code in name.partition("=")[2] and name[:2] == pattern[:2] and text_width(name) <= 20


def test_dummies_of_columns_that_start_alike_stay_apart():
    short = shorten_apart([f"country of residence of the {who}=Portugal" for who in ("mother", "seller")])
    assert [name[-14:] for name in short] == ["other=Portugal", "eller=Portugal"]


def test_a_short_column_with_long_levels_leaves_room_for_other_columns():
    names = [f"a={'b' * 18}", *(f"the customer's {place} at present=yes" for place in ("town", "road"))]
    short = shorten_apart(names)
    assert len(set(short)) == 3 and max(map(text_width, short)) <= 20
