"""Nothing from the test rows or a held-out fold reaches the fit that is scored on them."""

import numpy as np
import pytest

import regression_core as rc
from regression_core.design.rows import collect
from tests.houses import houses

OPTIONS = {
    "plain": {},
    "ridge": {"model": "ridge", "standardize": False},
    "least squares": {"model": "ols", "intercept": False},
    "terms": {"log": ["area"], "log_target": True, "polynomial": ["age"], "calendar": ["sold"]},
    "levels": {"categories": ["floor"], "reference": {"district": "centre"}, "pool_below": 9},
    "interactions": {"interactions": [("age", "builder"), ("district", "builder"), ("area", "age")]},
    "limits": {"weights": "weight", "positive": True, "unpenalised": ["district"]},
    "by column": {"split_column": "side"},
    "by group": {"group_column": "street"},
    "by time": {"time_column": "day"},
    "in order": {"keep_order": True},
}
FEATURES = ["area", "age", "district", "builder", "floor", "sold"]


def table_of(seed):
    rng = np.random.default_rng(9)
    extra = {"side": rng.choice(["train", "test"], 240, p=[0.7, 0.3]), "street": rng.integers(0, 30, 240)}
    return houses(seed=seed).assign(day=rng.integers(0, 90, 240), weight=rng.uniform(0.5, 2, 240), **extra)


def analysed(table, name):
    return rc.analyse(
        table, target="price", features=FEATURES, folds=4, test_size=0.2, repeats=2, **OPTIONS[name]
    )


def blocks_of(analysis):
    return collect(analysis.source, analysis.design).placement.block


@pytest.mark.parametrize("name", OPTIONS)
def test_other_test_rows_change_neither_the_path_nor_lambda(name):
    table = table_of(0)
    before = analysed(table, name)
    other = table_of(1).assign(price=lambda t: t["price"] * 9, area=1e6, district="moon", builder="firm 13")
    after = analysed(table.mask(np.tile(before.shown.is_test[:, None], table.shape[1]), other), name)
    np.testing.assert_allclose(after.path.lambdas, before.path.lambdas, rtol=1e-10)
    np.testing.assert_allclose(after.path.coef, before.path.coef, rtol=1e-6, atol=1e-9)
    np.testing.assert_allclose(after.validation.mean_error, before.validation.mean_error, rtol=1e-7)
    assert after.result.errors.test != pytest.approx(before.result.errors.test)


@pytest.mark.parametrize("name", OPTIONS)
def test_each_fold_is_the_fit_of_its_training_rows_alone(name):
    table = table_of(0)
    analysis = analysed(table, name)
    index = len(analysis.path.lambdas) // 3
    unsplit = {
        key: value for key, value in OPTIONS[name].items() if "column" not in key and key != "keep_order"
    }
    placement = collect(analysis.source, analysis.design).placement
    for fold, errors in zip(analysis.folds, analysis.validation.fold_errors, strict=True):
        block = analysis.design.split.redrawn(fold.repeat, placement) if fold.repeat else placement.block
        alone = rc.analyse(
            table[fold.times[block] > 0],
            target="price",
            features=FEATURES,
            test_size=0,
            folds=2,
            repeats=1,
            **unsplit,
        )
        held_out = table[block == fold.held_out]
        predicted = alone.at(analysis.path.lambdas[index]).model.predict(held_out)["prediction"]
        misses = (
            np.log(predicted / held_out["price"])
            if "log_target" in unsplit
            else predicted - held_out["price"]
        )
        if name != "least squares":  # without an intercept, a date's origin is part of the model
            expected = np.average(misses**2, weights=held_out["weight"] if "weights" in unsplit else None)
            assert errors[index] == pytest.approx(expected, rel=1e-6)


def test_no_group_is_in_two_blocks():
    table = table_of(0)
    block = blocks_of(analysed(table, "by group"))
    assert (table.assign(block=block).groupby("street")["block"].nunique() == 1).all()
    assert len(set(block)) == 5


@pytest.mark.parametrize("name", ["by time", "in order"])
def test_folds_never_train_on_the_future(name):
    table = table_of(0)
    analysis = analysed(table, name)
    block, time = blocks_of(analysis), table["day"].to_numpy() if name == "by time" else np.arange(240)
    assert len(analysis.folds) == 4
    for fold in analysis.folds:
        assert time[fold.times[block] > 0].max() < time[block == fold.held_out].min()
    assert time[~analysis.shown.is_test].max() < time[analysis.shown.is_test].min()


def test_test_rows_do_not_decide_which_columns_are_features():
    rng = np.random.default_rng(0)
    table = houses().assign(
        a=rng.integers(0, 99, 240), b=rng.integers(0, 99, 240), y=lambda t: t["a"] + t["b"]
    )
    before = rc.analyse(table, test_size=0.2)
    after = rc.analyse(table.assign(y=table["y"].mask(before.shown.is_test, 0)), test_size=0.2)
    assert after.roles.reasons == before.roles.reasons == {"a": "adds_up", "b": "adds_up"}
