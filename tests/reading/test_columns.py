"""Typing columns: numbers, dates, words, and what counts as missing."""

import numpy as np
import pandas as pd
import pytest

from regression_core.limits import MAX_TERMS
from regression_core.locales import Translator
from regression_core.reading import ReadOptions, load_table, read_table

NAN = np.nan


def load(cells, **options):
    text = "x\ty\n" + "".join(f"{cell}\t{row * 7 % 5}\n" for row, cell in enumerate(cells))
    table = load_table(text.encode(), ReadOptions(**options))
    for notice in table.notices:
        assert Translator("zh")(notice.message) != str(notice.message)
    return table


def column(cells, **options):
    return load(cells, **options).frame["x"]


def notice(table, code):
    return next(notice for notice in table.notices if notice.code == code)


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1,204.50", "12"], [1204.5, 12]),
        (["1.204,50", "1.300"], [1204.5, 1300]),
        (["1 204,50", "2\u202f000", "3\xa0000,5"], [1204.5, 2000, 3000.5]),
        (["1'204.5", "12,34,567"], [1204.5, 1234567]),
        (["$1,200", "-$5", "$-6", "($7.50)"], [1200, -5, -6, -7.5]),
        (["12,5 €", "3 €"], [12.5, 3]),
        (["12%", "7.5 %", "15"], [0.12, 0.075, 0.15]),
        (["88.5平米", "90平米"], [88.5, 90]),
        (["88 m²", "90 m²"], [88, 90]),
        (["1.5万", "2亿", "300"], [15000, 2e8, 300]),
        (["１２．５", "−3", "–4", "5-", "(6)", "+7"], [12.5, -3, -4, -5, -6, 7]),
        (["1.5E+03", "2.5D-01", ".5", "5.", "3.5*"], [1500, 0.25, 0.5, 5, 3.5]),
        (["1", "inf", "-Infinity", "∞"], [1, np.inf, -np.inf, np.inf]),
        (["1", "?", "-", "NA", "#DIV/0!", "None", "", "2"], [1, NAN, NAN, NAN, NAN, NAN, NAN, 2]),
        (["1", "2", "1O", "4"], [1, 2, NAN, 4]),
        (["1", "2", "12.5¹", "4"], [1, 2, NAN, 4]),
        (["1 kg", "2 kg", "500 g", "4 kg"], [1, 2, NAN, 4]),
        (["1.5", "2.25", "3,5", "4.5"], [1.5, 2.25, NAN, 4.5]),
        (["18:30", "6:15:00 PM", "12:00 am"], [18.5, 18.25, 0]),
        (["18.00.00", "19.30.00"], [18, 19.5]),
    ],
)
def test_numbers(cells, numbers):
    np.testing.assert_allclose(column(cells).to_numpy(), numbers, rtol=1e-15)


def test_the_decimal_mark_is_decided_for_the_file():
    assert read_table(b"a;b\n0,512;3,25\n1,204;7\n")["a"].tolist() == [0.512, 1.204]


def test_an_ambiguous_decimal_mark_is_stated():
    table = load(["1,204", "3,500"])
    assert table.frame["x"].tolist() == [1204, 3500]
    assert column(["1,204", "3,500"], **notice(table, "decimal_guessed").fix.changes).tolist() == [1.204, 3.5]


def test_the_decimal_mark_may_show_only_late():
    assert column(["1.204"] * 500 + ["2,5", "3,5"]).tolist() == [1204] * 500 + [2.5, 3.5]


def test_unreadable_cells_are_counted_and_shown():
    table = load([*range(300), "12..5", "12..5", "oops", "NA"])
    assert notice(table, "unreadable").message.values["count"] == 3
    assert "oops" in str(notice(table, "unreadable").message)
    assert notice(table, "markers").message.values["count"] == 1


def test_numbers_beside_a_frequent_phrase_are_not_dummies():
    assert column([*range(30), *["not measured"] * 40]).sum() == 435


@pytest.mark.parametrize(
    "cells",
    [
        ["007", "012", "120"],
        ["110101199003071234", "110101199003071235"],
        ["0", "1", "2", "3+"] * 3 + ["0"] * 9,
        ["1Fam", "2Story", "1.5Fin", "2fmCon"],
        ["Studio", "1 bed", "2 bed"] * 2 + ["2 bed"] * 9,
        ["20-29", "30-39"],
        ["AA", "Aa", "aa"],
        ["None", "Brick"],
        ["+", "-"],
        ["TRUE", "FALSE"],
    ],
)
def test_text_stays_as_written(cells):
    assert column(cells).tolist() == cells


def test_spellings_are_merged_and_can_be_kept_apart():
    cells = ["North", "north ", "NORTH", "North", "South"]
    table = load(cells)
    assert table.frame["x"].tolist() == ["North"] * 4 + ["South"]
    assert column(cells, **notice(table, "spellings_merged").fix.changes).tolist() == cells


def test_a_marker_can_be_a_level_and_a_level_a_marker():
    cells = ["EU", "NA", "AS"]
    table = load(cells)
    assert table.frame["x"].isna().tolist() == [False, True, False]
    assert column(cells, **notice(table, "markers").fix.changes).tolist() == cells
    assert column(cells, missing=("AS",)).count() == 1
    assert column(["5", "-1,0", "2,5"], missing=("-1",)).sum() == 7.5


@pytest.mark.parametrize(
    "cell",
    [
        "2021-03-24", "2021/3/24", "24.03.2021", "24/3/21", "3/24/2021", "2021年3月24日", "24 Mar 2021",
        "24-MAR-21", "March 24th, 2021", "Wed, 24 Mar 2021 00:00:00 GMT", "2021-03-24T00:00:00+02:00",
        "3/24/2021 12:00 AM", "24MAR2021", "２０２１年３月２４日",
    ],
)  # fmt: skip
def test_dates(cell):
    assert column([cell, cell]).tolist() == [pd.Timestamp("2021-03-24")] * 2


@pytest.mark.parametrize(
    "cell", ["2021-04", "2021年4月", "Apr 2021", "Apr-21", "2021Q2", "2021M04", "2021年第二季度"]
)
def test_periods_are_their_first_day(cell):
    assert column([cell, cell]).tolist() == [pd.Timestamp("2021-04-01")] * 2


def test_an_ambiguous_order_of_day_and_month_is_stated():
    cells = ["03/04/2021", "05/06/2021"]
    table = load(cells)
    assert table.frame["x"].dt.month.tolist() == [4, 6]
    assert column(cells, **notice(table, "day_first").fix.changes).dt.month.tolist() == [3, 5]
    assert column([*cells, "05/13/2021"]).dt.month.tolist() == [3, 5, 5]


def test_an_impossible_date_is_missing():
    assert column(["2021-02-27", "2021-02-28", "2021-02-30"]).isna().tolist() == [False, False, True]


def test_dates_without_separators():
    cells = ["20210105", "20210211", "20210330", "20210401"]
    assert column(cells).dt.day.tolist() == [5, 11, 30, 1]
    assert column(cells, number_columns=("x",))[0] == 20210105


def test_day_counts_are_dates_only_under_a_name_that_says_so():
    frame = read_table(b"sale_date,salary,sales_to_date\n44279,44279,44279\n44280,44280,44280\n")
    assert frame.iloc[0].tolist() == [pd.Timestamp("2021-03-24"), 44279, 44279]


def test_types_can_be_forced():
    assert column(["007"], number_columns=("x",)).tolist() == [7]
    assert column(["1.50", "2"], text_columns=("x",)).tolist() == ["1.50", "2"]
    assert column(["44279", "20210324"], date_columns=("x",)).tolist() == [pd.Timestamp("2021-03-24")] * 2
    assert column([""], date_columns=("x",)).dtype.kind == "M"


@pytest.mark.parametrize("codes", [[-999, -999], [-200, -200], [9999, 9999], [-9999], [-99, -999, -99]])
def test_a_code_far_outside_is_missing_until_undone(codes):
    cells = [3, 8, 4, 9, 12, 7, *codes]
    table = load(cells)
    assert table.frame["x"].sum() == 43
    assert set(table.recipe.columns["x"].codes) == set(codes)
    assert column(cells, **notice(table, "codes").fix.changes).tolist() == cells


@pytest.mark.parametrize(
    "cells",
    [
        [-200, -100, 0, 100, 200] * 2,
        [-200, 0, 200, 400, 600] * 2,
        [999, 999, 499, 799, 299, 650, 120],
        [-1, 0, 1] * 3,
    ],
)
def test_ordinary_extremes_are_no_codes(cells):
    assert column(cells).tolist() == cells


@pytest.mark.parametrize("keep_spellings", [False, True])
@pytest.mark.parametrize("count", [MAX_TERMS, MAX_TERMS + 1])
def test_a_column_of_very_many_labels_is_read_whole(count, keep_spellings):
    labels = [f"user{row}@mail" for row in range(count)]
    found = column([*labels, "NA"], keep_spellings=keep_spellings)
    assert found[:-1].tolist() == labels and pd.isna(found.iloc[-1])
