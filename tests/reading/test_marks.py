"""A number with something written beside it is kept, and the data settle what the mark means."""

import numpy as np
import pytest

import regression_core as rc
from tests.cells import codes, csv, least_squares, slopes

X = np.random.default_rng(0).uniform(10, 90, 80).round(1)


def written(*marked):
    """X as text, with the first rows in each of these (count, pattern, factor) forms and the rest in kg."""
    forms = [(pattern, factor) for count, pattern, factor in marked for _ in range(count)]
    forms += [("{} kg", 1)] * (len(X) - len(forms))
    return [pattern.format(round(x * factor, 6)) for x, (pattern, factor) in zip(X, forms, strict=True)]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["45 Lakh", "1.1 Cr", "2 crore"], [45e5, 1.1e7, 2e7]),
        (["₹45 L", "₹1.5 Cr", "₹80 L"], [45e5, 1.5e7, 80e5]),
        (["1.2k", "950", "3M"], [1200, 950, 3e6]),
        (["$5m", "$1.5bn", "$700k"], [5e6, 1.5e9, 7e5]),
        (["270万", "1.2亿", "8000"], [2.7e6, 1.2e8, 8000]),
        (["3万元", "1亿元", "500元"], [3e4, 1e8, 500]),
        (["430万", "450", "470万"], [430, 450, 470]),
        (["1 year", "2 years", "5 Years"], [1, 2, 5]),
        (["5 m", "12 m", "7 m"], [5, 12, 7]),
        (["270万", "230万", "590万"], [270, 230, 590]),
    ],
)
def test_multipliers_are_multiplied_out(cells, expected):
    assert rc.read_table(csv(x=cells, y=[1, 2, 3]))["x"].tolist() == pytest.approx(expected)


def test_a_sign_on_five_rows_gets_an_offset():
    truth = np.where(X < 20, 7.0, X)
    found = least_squares(csv(x=np.where(X < 20, "<20", X.astype(str)), y=3 * truth))
    assert slopes(found).to_dict() == pytest.approx({"(intercept)": 0, "x": 3, "x [<]": -39}, abs=1e-8)
    assert "mark_with_offset" in codes(found)


@pytest.mark.parametrize("factor", [1, 2.2046, 1000, 0.001])
def test_a_second_unit_on_ten_rows_gets_a_slope(factor):
    data = csv(x=written((12, "{} lb", factor)), y=3 * X + 1)
    found = least_squares(data)
    np.testing.assert_allclose(
        rc.score_file(found.result.model, data).predictions["prediction"], 3 * X + 1, 1e-5
    )
    assert slopes(found)["x"] == pytest.approx(3)
    assert "mark_with_slope" in codes(found)
    assert "blanks_filled" not in codes(found)


@pytest.mark.parametrize("extra", [{"interactions": ("x", "z")}, {"polynomial": "x"}])
def test_a_second_unit_enters_powers_and_interactions_too(extra):
    z = np.sin(X)
    cells = written((10, "{} lb", 20), (10, "{} LB", 20))
    found = least_squares(csv(x=cells, z=z, y=X * (X if "polynomial" in extra else z) + 2 * z), **extra)
    assert found.result.r_squared.train == pytest.approx(1)
    assert len(set(slopes(found).index)) == len(slopes(found))


def test_marks_are_never_pooled():
    cells = written((3, "{} lb", 2.2), (3, "{} oz", 35), (3, "<{} kg", 1), (3, "{} kg*", 1))
    table = rc.load_table(csv(x=cells, y=X))
    assert list(table.frame) == ["x", "y"]
    np.testing.assert_array_equal(table.frame["x"], np.where(np.arange(80) < 6, np.nan, X))
    assert {"strange_units", "rare_signs"} <= codes(table)


def test_a_rare_unit_does_not_name_a_column_of_bare_numbers():
    table = rc.load_table(csv(x=written((2, "{}Sq. Meter", 0.093), (78, "{}", 1)), y=X))
    assert table.frame["x"].isna().sum() == 2
    assert codes(table) == {"strange_units"}


def test_flags_keep_their_numbers():
    table = rc.load_table(csv(x=written((8, "{} p", 1), (2, "{} e", 1), (70, "{}", 1)), y=X))
    np.testing.assert_array_equal(table.frame["x"], X)
    assert table.frame["x [p]"].astype(bool).sum() == 8
    assert len(table.frame.dropna()) == 80


@pytest.mark.parametrize("first", ["<0.5,3", "<0.5,<1", "2 lb,3 p"])
def test_marked_rows_at_the_top_are_not_taken_for_a_header(first):
    table = rc.read_table(csv(x=X, y=X).replace(b"y\n", f"y\n{first}\n{first}\n".encode()))
    assert (list(table), len(table)) == (["x", "y"], 82)


def test_the_targets_marked_rows_are_accounted_for():
    found = least_squares(csv(x=X + np.sin(X), y=written((6, "{} lb", 2.2), (5, ">{} kg", 1))))
    assert found.train_rows == 74
    assert found.features == ["x"]
    assert {"target_unit_left_out", "target_sign_kept"} <= codes(found)


@pytest.mark.parametrize(
    "cells",
    [["0", "1", "2", "3+"], ["1A", "2B", "3A", "6C"], ["12 High St", "3 Mill Rd", "7 Oak Ave", "Flat 2"]],
)
def test_scales_and_addresses_stay_words(cells):
    assert rc.read_table(csv(x=cells * 20, y=X))["x"].dtype == "category"
