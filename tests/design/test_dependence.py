"""Series are validated forward, and copied rows stay together. Other tables are left alone."""

import numpy as np
import pandas as pd
import pytest

import regression_core as rc
from regression_core.design.rows import collect
from tests.analysis.test_steadiness import noise
from tests.cells import codes


def walks(rows=60, seed=0):
    return noise(rows, 5, seed).cumsum()


def driven(table):
    return table.assign(**{name: table[name] + 2 * table["x0"] for name in table.columns[1:]})


SERIES = {
    "years": walks().assign(Year=range(1960, 2020)),
    "shuffled years": walks().assign(年份=range(1960, 2020)).sample(frac=1, random_state=0),
    "dates, latest first": walks().assign(day=pd.bdate_range("2021-01-04", periods=60))[::-1],
    "months": noise(60, 5).assign(month=[202001 + k // 12 * 100 + k % 12 for k in range(60)]),
    "walks": walks(),
    "trends": noise(60, 5).add(np.arange(60) / 5, axis=0),
    "growth": noise(20, 5).abs().cumsum(),
}
OTHERS = {
    "noise": noise(60, 5),
    "sorted by the target": driven(noise(100, 5)).sort_values("y"),
    "sorted by a feature": driven(noise(100, 1)).sort_values("x0"),
    "an experiment": noise(96, 1).assign(a=np.arange(96) // 24, b=np.arange(96) // 12).eval("y = y + 9 * b"),
    "a panel": walks().assign(year=np.tile(range(2000, 2010), 6)),
    "powers of a sorted column": noise(60, 1)
    .sort_values("x0")
    .eval("y = y + 3 * x0")
    .eval("b = x0 ** 3")
    .eval("c = exp(x0)"),
    "firms": (noise(160, 4) + 4 * noise(8, 4, 1).to_numpy().repeat(20, axis=0)).assign(
        firm=sorted("abcdefgh" * 20)
    ),
    "copies in a row": noise(40, 25).loc[np.arange(160) // 4],
    "birthdays": noise(60, 5).assign(
        born=pd.to_datetime(np.random.default_rng(0).choice(9000, 60, False), unit="D")
    ),
}


@pytest.mark.parametrize("name", SERIES)
def test_a_series_is_validated_forward_and_fitted_on_all_rows(name):
    found = rc.analyse(SERIES[name], target="y", model="ols")
    assert (found.design.split.kind, found.test_rows, found.repeats) == ("time", 0, 1)
    (notice,) = (notice for notice in found.notices if notice.code.startswith("series"))
    undone = rc.analyse(SERIES[name], target="y", model="ols", **notice.fix.changes)
    assert (undone.design.split.kind, undone.test_rows) == ("random", 0)
    np.testing.assert_allclose(found.result.final.coef, undone.result.final.coef, rtol=1e-7)


@pytest.mark.parametrize("name", OTHERS)
def test_other_tables_are_no_series(name):
    assert rc.analyse(OTHERS[name], target="y", model="ols").design.split.kind == "random"


def test_the_baseline_is_the_last_value_that_each_fold_knows():
    found = rc.analyse(SERIES["shuffled years"], target="y")
    rows = collect(found.source, found.design)
    order = np.argsort(SERIES["shuffled years"]["年份"].to_numpy())
    block, y = rows.placement.block[order], rows.target[order]
    expected = [np.mean((y[block == k] - y[block < k][-1]) ** 2) for k in range(1, 11)]
    np.testing.assert_allclose(found.last_value_errors, expected)


def test_unrelated_walks_mostly_lose_and_related_ones_win():
    told = [codes(rc.analyse(walks(seed=seed).assign(Year=range(1960, 2020)))) for seed in range(20)]
    assert sum("no_better_than_last" in found for found in told) >= 16
    related = walks().assign(y=lambda t: 3 * t["x0"] + noise(60, 1)["y"] / 3, Year=range(1960, 2020))
    assert not any(code.startswith("no_better") for code in codes(rc.analyse(related)))


def test_copies_stay_together_in_every_repeat():
    table = pd.concat([noise(30, 25)] * 4).sample(frac=1, random_state=0)
    found = rc.analyse(table.assign(id=range(120)))
    placement, split = collect(found.source, found.design).placement, found.design.split
    for blocks in (placement.block, split.redrawn(1, placement), split.redrawn(2, placement)):
        assert pd.Series(blocks).groupby(table.index.to_numpy()).nunique().max() == 1
    assert found.result.r_squared.test < 0.1
    assert "90 rows repeat" in str([str(notice.message) for notice in found.notices])
    assert rc.analyse(table, test_size=0.2, repeats=1).result.r_squared.test > 0.3


def test_rows_that_agree_by_chance_stay_apart():
    table = pd.DataFrame(np.random.default_rng(0).integers(1, 6, (400, 3)), columns=["a", "b", "c"])
    assert "copied_rows" not in codes(rc.analyse(table.eval("y = 2 * a + b // 2")))
    opinions = noise(2000, 6).add(noise(2000, 1, 1)["y"] * 1.5, axis=0).round().clip(-2, 2)
    assert "copied_rows" not in codes(rc.analyse(opinions, repeats=1))


def test_copies_are_found_with_a_single_feature():
    assert "copied_rows" in codes(rc.analyse(noise(20, 1).loc[np.arange(80) // 4]))
