"""A guess is checked on all rows before it removes a column, and the target is the one that people mean."""

import numpy as np
import pandas as pd
import pytest

import regression_core as rc
from regression_core.design.target import guess_target
from regression_core.notices import Importance

ROWS = 100_000
RNG = np.random.default_rng(0)


def tall(**columns):
    frame = pd.DataFrame({"x": RNG.normal(size=ROWS), **columns, "y": RNG.normal(size=ROWS)})
    return rc.analyse(frame, model="ols")


def test_whole_numbers_in_the_range_of_row_numbers_stay():
    found = tall(income=RNG.integers(20_000, 120_000, ROWS), shuffled=RNG.permutation(ROWS))
    assert found.features == ["x", "income"]


def test_the_reason_for_leaving_out_a_column_is_true_and_no_detail():
    found = tall(postcode=[f"P{code}" for code in np.arange(ROWS) % 26_000], flat=1.0)
    removals = {notice.code: notice.importance for notice in found.notices if "excluded" in notice.code}
    assert removals.keys() == {"excluded_many_levels", "excluded_constant"}
    assert Importance.DETAIL not in removals.values()


@pytest.mark.parametrize(
    "names",
    [
        "year *selling_price km_driven seats",
        "carat *price x y z",
        "*mpg cylinders weight year origin",
        "x *y weight",
        "*octane nm900 nm902 nm904 nm906",
        "面积 *总价 单价 楼层",
        "Present_Price *Selling_Price Kms_Driven",
        "rooms *MedHouseVal Latitude Longitude",
        "*Sales CompPrice Income Age",
    ],
)
def test_the_target_is_guessed(names):
    head = pd.DataFrame(RNG.normal(size=(40, len(names.split()))), columns=names.replace("*", "").split())
    assert f"*{guess_target(head)}" in names.split()
