"""The default answer is one model that the seed hardly moves, and it promises no more than it can keep."""

import numpy as np
import pandas as pd
import pytest

import regression_core as rc
from regression_core.analysis.comparison import compare
from regression_core.reading.samples import load_sample
from tests.cells import codes
from tests.houses import houses


def noise(rows, columns, seed=0):
    values = np.random.default_rng(seed).normal(size=(rows, columns + 1))
    return pd.DataFrame(values, columns=[*(f"x{j}" for j in range(columns)), "y"])


def test_the_default_is_one_model_on_all_rows():
    analysis = rc.analyse(houses())
    assert (analysis.train_rows, analysis.test_rows, analysis.repeats) == (240, 0, 20)
    np.testing.assert_array_equal(analysis.result.fit.coef, analysis.result.final.coef)
    assert len({tuple(fold.family.blocks.block(0).mean) for fold in analysis.folds}) == 20


def test_the_seed_hardly_moves_it():
    results = [rc.analyse(load_sample("diabetes"), seed=seed).result for seed in range(6)]
    assert np.ptp([result.r_squared.test for result in results]) < 0.01


def test_repeats_average_single_validations_and_do_not_shrink_the_standard_error():
    table = noise(90, 4).eval("y = y + x0")
    X, y, lambdas = table.drop(columns="y"), table["y"], [0.5, 0.1, 0.01]
    found = rc.cross_validate(X, y, lambdas=lambdas, repeats=5)
    singles = [rc.cross_validate(X, y, lambdas=lambdas, seed=repeat << 33) for repeat in range(5)]
    analysed = rc.analyse(table, repeats=5).at(0.1).validation
    for name in ("mean_error", "std_error"):
        expected = np.mean([getattr(single, name) for single in singles], axis=0)
        np.testing.assert_allclose(getattr(found, name), expected)
        assert getattr(analysed, name)[0] == pytest.approx(expected[1], rel=0.2)


def test_only_a_lambda_chosen_from_the_data_has_an_allowance():
    analysis = rc.analyse(noise(60, 30).eval("y = y + x0"))
    assert analysis.at("min").errors.test > analysis.at("min").errors.cv
    for result in (analysis.at(0.1), analysis.least_squares):
        assert result.errors.test == result.errors.cv


def test_pure_noise_promises_nothing():
    found = [rc.analyse(noise(60, 100, seed), repeats=3) for seed in range(12)]
    assert np.mean([one.result.r_squared.test for one in found]) < 0.02
    assert sum("no_better_than_mean" in codes(one) for one in found) >= 11


def test_one_outlier_does_not_hide_a_clear_effect():
    table = noise(200, 1).eval("y = 20 * x0 + 12 * y")
    table.loc[0, "y"] = 300
    analysis = rc.analyse(table)
    assert "no_better_than_mean" not in codes(analysis)
    assert compare(analysis).verdict.key != "compare.verdict_mean"


def test_models_are_compared_by_their_paired_differences():
    frame = compare(rc.analyse(noise(100, 30).eval("y = y + x0"), repeats=2)).frame
    best = frame["cv_mse"].idxmin()
    assert frame.loc[best, "paired_error"] == 0
    assert frame.loc[["lasso", "elastic-net"], "paired_error"].max() < frame.loc[best, "std_error"] / 3


@pytest.mark.parametrize("count", [4, 5, 6])
def test_every_fold_has_the_levels_that_the_model_has(count):
    table = noise(600, 1).assign(treated=["yes"] * count + ["no"] * (600 - count))
    table.loc[: count - 1, "y"] += 50
    assert rc.analyse(table, repeats=3).result.r_squared.test > 0.9


def test_a_level_with_a_row_or_two_is_no_term():
    table = noise(600, 1).assign(roof=["tile"] * 400 + ["slate"] * 197 + ["clay", "tin", "tin"], wall="brick")
    table.loc[:299, "wall"], table.loc[5, "wall"] = "wood", "straw"
    terms = rc.analyse(table, model="ols").result.final.names
    assert terms == ("x0", "roof=slate", "roof=(other)", "wall=wood")
    assert len(rc.analyse(table, model="ols", pool_below=0).result.final.names) == 6
    assert "roof=clay" in rc.analyse(table[-90:], model="ols").result.final.names
