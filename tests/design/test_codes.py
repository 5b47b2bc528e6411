"""Codes for missing are judged from their own column, and other far values are only named."""

import numpy as np
import pandas as pd
import pytest

import regression_core as rc
from tests.cells import codes, csv, least_squares, slopes

RNG = np.random.default_rng(0)
AGE, NOISE = RNG.integers(18, 80, 60).astype(float), RNG.normal(size=60)


@pytest.mark.parametrize(
    ("ordinary", "coded"),
    [
        (AGE, [999]),
        (AGE, [-9]),
        (AGE % 5 + 1, [-9, -8]),
        (AGE % 5 + 1, [95, 96, 97, 98, 99]),
        (AGE * 6, [999] * 6),
        (AGE % 5 + 1, [98, 99, 99]),
        (AGE * 20, [-200]),
        (NOISE, [-999, 9999]),
        (AGE, [-99]),
    ],
)
def test_a_code_beyond_a_clear_gap_is_missing(ordinary, coded):
    table = rc.load_table(csv(x=[*ordinary, *coded]).replace(b"\n", b",1\n").replace(b"x,1", b"x,y"))
    np.testing.assert_allclose(table.frame["x"], [*ordinary, *[np.nan] * len(coded)])
    assert "codes" in codes(table)


@pytest.mark.parametrize(
    "values",
    [
        [*AGE, 98, 99],
        [199, 249, 299, 999] * 9,
        [9.99, 19.99, 99.99] * 9,
        [*range(1, 30), 77],
        [*np.geomspace(1, 700, 60).round(), 999],
        [*(NOISE * 70).round(), -200],
    ],
)
def test_the_end_of_a_tail_is_no_code(values):
    assert rc.read_table(csv(x=values, y=range(len(values))))["x"].notna().all()


def test_a_features_code_is_not_judged_by_the_target():
    x = np.append(AGE, [999, 999])
    assert least_squares(csv(x=x, y=2 * x)).source.table.frame["x"].isna().sum() == 2


def test_a_code_in_the_target_stays_only_if_features_predict_it():
    ram = np.append(AGE % 12 + 2, [100] * 4)
    price = np.append(ram[:60] * 10 + NOISE, [999] * 4)
    real = least_squares(csv(ram=ram, price=price))
    assert real.train_rows == 64
    assert "target_code_kept" in codes(real)
    assert least_squares(rc.read_table(csv(ram=ram, price=price))).train_rows == 64
    assert least_squares(csv(ram=np.minimum(ram, 9), price=price)).train_rows == 60


def test_sensors_that_fail_together_do_not_vouch_for_each_other():
    one, other = (np.append(values, [-200] * 9) for values in (AGE, AGE + NOISE))
    assert least_squares(csv(x=one, y=other)).train_rows == 60


def test_far_values_are_named_and_can_be_made_missing_one_after_another():
    frame = pd.DataFrame({"age": AGE, "height": 170 + 9 * NOISE, "y": AGE / 2 + np.sin(AGE)})
    frame.loc[7, "age"], frame.loc[20, "height"] = 4100, 1.72e4
    changes = {}
    for left in (2, 1):
        found = least_squares(frame, **changes)
        named = [notice for notice in found.notices if notice.code == "far_value"]
        assert (len(named), found.train_rows) == (left, 60)
        changes = named[0].fix.changes
    found = least_squares(frame, **changes)
    assert "far_value" not in codes(found)
    assert slopes(found)["age"] == pytest.approx(0.5, abs=0.02)
    assert frame.loc[7, "age"] == 4100


@pytest.mark.parametrize("far", [[5000, -4000], [4500, 3200, 5100, 2800], [999] * 5 + [1985]])
def test_several_far_values_are_all_named(far):
    found = least_squares(pd.DataFrame({"x": [*far, *AGE]}).assign(y=lambda t: t.index % 7))
    named = [
        pair for one in found.notices if one.code == "far_value" for pair in one.fix.changes["as_missing"]
    ]
    assert {float(value) for _, value in named} == set(far)


def test_a_large_residual_alone_draws_no_notice():
    found = least_squares(
        pd.DataFrame({"x": AGE, "y": np.where(np.arange(60) == AGE.argmin(), 79, AGE + NOISE)})
    )
    assert ("far_value" in codes(found), found.train_rows) == (False, 60)
