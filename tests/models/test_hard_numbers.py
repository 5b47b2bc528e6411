"""Inputs on which regression tools are known to go wrong."""

import numpy as np
import pandas as pd
import pytest

import regression_core as rc
from tests.optimality import optimality_miss

MODELS = ["lasso", "ridge", "elastic-net", "ols"]


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def plain(rng):
    X = rng.normal(size=(100, 4))
    return X, X @ [3, -2, 1, 0] + rng.normal(size=100)


def refit_errors(X, y, l1_ratio, lambdas, folds):
    squares = np.empty((len(lambdas), len(y)))
    for fold in set(folds):
        path = rc.fit_path(X[folds != fold], y[folds != fold], l1_ratio, lambdas)
        squares[:, folds == fold] = (
            path.coef @ X[folds == fold].T + path.intercept[:, None] - y[folds == fold]
        ) ** 2
    return squares.mean(axis=1)


def test_a_timestamp_does_not_drown_its_neighbour(rng):
    day, z = np.arange(100), rng.normal(size=100)
    X, y = np.column_stack([1.7e12 + 8.64e7 * day, z]), 0.05 * day + 3 * z + rng.normal(0, 0.01, 100)
    for coef in (
        rc.fit_ols(X, y).coef,
        rc.LinearRegression().fit(X, y).coef_,
        rc.Ridge(1e-6).fit(X, y).coef_,
    ):
        assert coef == pytest.approx([0.05 / 8.64e7, 3], rel=1e-2)


@pytest.mark.parametrize("l1_ratio", [0, 0.5, 1])
def test_no_unit_or_offset_changes_a_prediction(plain, l1_ratio):
    X, y = plain
    moved = np.column_stack([X * [1e-20, 1e20, 1, 1] + [0, 0, 1e6, 0], np.full(100, 0.1)])
    fit, expected = rc.fit_path(moved, y + 100, l1_ratio).at(0.1), rc.fit_path(X, y, l1_ratio).at(0.1)
    np.testing.assert_allclose(fit.predict(moved), expected.predict(X) + 100, rtol=1e-9)
    assert fit.coef[-1] == 0


def test_ties_in_a_designed_experiment():
    X = np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]])
    path = rc.fit_path(X, X.sum(axis=1))
    assert path.at(0.1).coef == pytest.approx([0.9, 0.9])
    assert [knot.lambda_ for knot in path.knots()] == pytest.approx([1, 1])


def test_a_tiny_lambda_on_wide_data_is_sparse(rng):
    X = rng.normal(size=(50, 100))
    y = X[:, :5].sum(axis=1)
    for coef in (rc.fit_path(X, y).at(1e-5).coef, rc.fit_path(X, y, lambdas=[1e-5]).coef[0]):
        assert optimality_miss(X, y, coef, 1e-5, 1) < 1e-6
        assert np.count_nonzero(coef) < 50
    assert np.count_nonzero(rc.Lasso(1e-5).fit(X, y).coef_) < 50


@pytest.mark.parametrize("lambda_", [0, 1e-14])
def test_ridge_far_below_the_grid_is_least_squares(plain, lambda_):
    X, y = plain
    expected = np.linalg.lstsq(np.column_stack([X, np.ones(100)]), y)[0][:-1]
    np.testing.assert_allclose(rc.fit_path(X, y, 0).at(lambda_).coef, expected, rtol=1e-10)


@pytest.mark.parametrize("l1_ratio", [0, 1e-4])
def test_a_ridge_like_grid_runs_from_nothing_to_least_squares(plain, l1_ratio):
    path = rc.fit_path(*plain, l1_ratio)
    assert len(path.lambdas) == 100
    assert np.abs(path.coef[0]).max() < 0.05
    np.testing.assert_allclose(path.coef[-1], rc.fit_ols(*plain).coef, atol=0.05)


def test_dependent_columns_are_named(plain):
    X, y = plain
    frame = pd.DataFrame(X, columns=["x1", "x2", "x3", "x4"]).assign(x4=X[:, 2] + 2)
    with pytest.warns(UserWarning, match="not unique: x3, x4"):
        fit = rc.fit_ols(frame, y)
    reduced = rc.fit_ols(X[:, :3], y)
    np.testing.assert_allclose(fit.predict(frame), reduced.predict(X[:, :3]))
    np.testing.assert_allclose(fit.std_errors, [*reduced.std_errors[:2], np.nan, np.nan])
    notice = rc.analyse(frame.assign(y=y), model="ols").notices[0]
    assert (notice.code, notice.message.values["names"]) == ("dependent_columns", ["x3", "x4"])


@pytest.mark.parametrize("cell", [50, 1e9])
@pytest.mark.parametrize("l1_ratio", [0, 1])
def test_an_outlier_is_scaled_inside_each_fold(plain, cell, l1_ratio):
    X, y = plain
    X[0, 0], folds = cell, np.arange(100) % 10
    cv = rc.cross_validate(X, y, l1_ratio, [1, 0.1, 0.001], folds)
    np.testing.assert_allclose(cv.mean_error, refit_errors(X, y, l1_ratio, cv.path.lambdas, folds), rtol=1e-8)


@pytest.mark.parametrize("l1_ratio", [0, 1])
@pytest.mark.parametrize("rows", [42, 60, 150])
def test_folds_that_share_groups_of_blocks_equal_their_own_refits(rng, monkeypatch, rows, l1_ratio):
    monkeypatch.setattr("regression_core.families.summaries.CELLS_ALWAYS_AFFORDABLE", 0)
    X, folds = rng.normal(size=(rows, 39)), np.arange(rows) % 10
    y = X[:, :3].sum(axis=1) + rng.normal(size=rows)
    X[0, 0], X[:, 4], X[:, 5] = 1e9, X[:, 4] + 1e6, folds == 3
    cv = rc.cross_validate(X, y, l1_ratio, [1, 0.1, 0.01], folds)
    np.testing.assert_allclose(cv.mean_error, refit_errors(X, y, l1_ratio, cv.path.lambdas, folds), rtol=1e-7)
    assert optimality_miss(X, y, cv.path.coef, cv.path.lambdas, l1_ratio) < 1e-6


def test_a_fold_with_a_constant_target_or_dummy_predicts_without_it(rng):
    y = np.eye(32)[0]
    X = np.column_stack([rng.normal(size=32), y])
    assert rc.cross_validate(X, y, folds=32).fold_errors.max(axis=0) == pytest.approx(1)


@pytest.mark.parametrize(
    ("X", "y", "said"),
    [
        (np.eye(5), np.full(5, 0.1), "same value"),
        (np.zeros((0, 2)), [], "at least 3"),
        ([[1.0], [2.0]], [1, 2], "at least 3"),
        (np.ones((5, 2)), range(5), "No feature varies"),
        ([[1], [np.inf], [3], [4]], range(4), "V1 holds"),
        ([["a"], ["b"], ["c"]], range(3), "real numbers"),
        (np.eye(4), range(3), "must hold 4"),
    ],
)
@pytest.mark.parametrize("fit", [rc.fit_path, rc.cross_validate, rc.fit_ols])
def test_unusable_arrays_get_a_plain_message(fit, X, y, said):
    with pytest.raises(rc.InputError, match=said):
        fit(X, y)


def test_folds_never_exceed_rows(plain):
    X, y = plain
    assert len(rc.cross_validate(X[:13], y[:13], folds=10).fold_errors) == 10
    assert len(rc.cross_validate(X[:13], y[:13], folds=50).fold_errors) == 13


@pytest.mark.parametrize("model", MODELS)
def test_noise_is_no_better_than_the_mean(rng, model):
    analysis = rc.analyse(pd.DataFrame(rng.normal(size=(200, 9))), model=model)
    assert analysis.notices[0].code == "no_better_than_mean"


@pytest.mark.parametrize("l1_ratio", [0, 1])
def test_the_grid_is_extended_past_a_best_lambda_at_its_end(rng, l1_ratio):
    X = rng.normal(size=(200, 20))
    cv = rc.cross_validate(
        X, X[:, 0] + rng.normal(0, 1e-3 if l1_ratio else 1e-2, 200) * (0.2 if l1_ratio else 9), l1_ratio
    )
    assert len(cv.path.lambdas) > 100
    assert cv.lambda_min > cv.path.lambdas[-1]


def test_a_million_float32_rows_give_the_float64_answer(rng):
    X = (rng.normal(size=(1_000_000, 3)) + 1000).astype(np.float32)
    X[:, 2] = 0.1
    y, weights = X[:, 0] - 2 * X[:, 1], rng.uniform(0.1, 5, len(X))
    assert rc.fit_path(X, y, weights=weights).at(1e-9).coef.tolist() == [
        pytest.approx(1, abs=1e-6),
        pytest.approx(-2, abs=1e-6),
        0,
    ]


@pytest.mark.parametrize("model", MODELS)
def test_the_targets_units_change_neither_the_terms_nor_the_fit(plain, model):
    X, y = plain
    first, again, scaled = (
        rc.analyse(pd.DataFrame(X).assign(y=y * unit), model=model).result for unit in (1, 1, 1000)
    )
    np.testing.assert_array_equal(again.final.coef, first.final.coef)
    np.testing.assert_allclose(scaled.final.coef, 1000 * first.final.coef, rtol=1e-7)
    assert vars(scaled.r_squared) == pytest.approx(vars(first.r_squared))
