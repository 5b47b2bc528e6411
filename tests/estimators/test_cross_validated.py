"""LassoCV, ElasticNetCV and RidgeCV against scikit-learn, and against a refit for every split."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn import linear_model, model_selection
from sklearn.metrics import make_scorer
from sklearn.utils.estimator_checks import check_estimator

import regression_core as rc
from regression_core.design.arrays import ArrayRows
from regression_core.estimators.duality import duality_gap
from regression_core.estimators.splits import deals_of, splits_of
from regression_core.families.gaussian import Gaussian
from regression_core.solvers.problem import Objective

NAMES = ["LassoCV", "ElasticNetCV", "RidgeCV"]
TALL, WIDE = (60, 8), (24, 40)
ALPHAS = [3.0, 0.02, 400.0, 30.0]
FITTED = ["alpha_", "coef_", "intercept_"]
OF_A_PATH = [*FITTED, "alphas_", "mse_path_"]
DRAWS = np.random.default_rng(1).integers(60, size=(3, 2, 50))
SPLITTERS = {
    "a number": 3,
    "shuffled": model_selection.KFold(4, shuffle=True, random_state=0),
    "repeated": model_selection.RepeatedKFold(n_splits=3, n_repeats=3, random_state=0),
    "overlapping": model_selection.ShuffleSplit(5, train_size=0.5, test_size=0.3, random_state=0),
    "forward": model_selection.TimeSeriesSplit(4),
    "a window": model_selection.TimeSeriesSplit(3, gap=2, max_train_size=20),
    "one split": model_selection.PredefinedSplit(np.repeat([-1, 0], 30)),
    "with replacement": [tuple(pair) for pair in DRAWS],
    "masks": [(np.arange(60) % 3 != fold, np.arange(60) % 3 == fold) for fold in range(3)],
}


def data(shape=TALL, weighted=False, targets=None):
    rng, (rows, columns) = np.random.default_rng(0), shape
    X = (rng.normal(size=shape) + 0.5 * rng.normal(size=(rows, 1))) * rng.uniform(0.5, 4, columns) + 2
    y = X[:, :4] @ [3, -2, 1, -0.5] + 3 * rng.normal(size=rows)
    if targets:
        y = np.column_stack([y, rng.normal(size=rows), X[:, 5]])[:, :targets]
    return X, y, rng.uniform(0.2, 3, rows) if weighted else None


def assert_same(ours, theirs, attributes, tolerance=1e-8):
    for name in attributes:
        found, expected = getattr(ours, name), getattr(theirs, name)
        if name != "intercept_" or ours.fit_intercept:
            assert np.shape(found) == np.shape(expected), name
        assert_allclose(found, expected, rtol=tolerance, atol=tolerance, err_msg=name)


def compare(name, rows, attributes, **options):
    exact = {} if name == "RidgeCV" else {"tol": 1e-13, "max_iter": 10**6}
    ours = getattr(rc, name)(**options).fit(*rows)
    assert_same(ours, getattr(linear_model, name)(**options, **exact).fit(*rows), attributes)
    return ours


def refit_residuals(model, X, y, weights, splits):
    for train, test in splits:
        model.fit(X[train], y[train], None if weights is None else weights[train])
        yield y[test] - model.predict(X[test])


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize("model", [rc.LassoCV(), rc.ElasticNetCV(), rc.RidgeCV(), rc.RidgeCV(cv=3)], ids=repr)
def test_scikit_learns_own_checks_pass(model):
    assert sum(result["status"] == "passed" for result in check_estimator(model)) > 40


@pytest.mark.parametrize("name", NAMES)
def test_they_take_scikit_learns_parameters_with_its_defaults(name):
    assert getattr(linear_model, name)().get_params().items() <= getattr(rc, name)().get_params().items()


@pytest.mark.parametrize("name", ["LassoCV", "ElasticNetCV"])
@pytest.mark.parametrize("shape", [TALL, WIDE])
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("options", [{}, {"fit_intercept": False}, {"positive": True}], ids=str)
def test_grids_errors_and_fits_are_scikit_learns(name, shape, weighted, options):
    model = compare(name, data(shape, weighted), OF_A_PATH, alphas=15, eps=0.01, **options)
    assert 0 <= model.dual_gap_ < 1e-8 and model.alphas_[model.n_iter_ - 1] == model.alpha_


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"l1_ratio": [0.1, 0.9, 1], "alphas": 10},
        {"l1_ratio": [0.3, 1], "alphas": ALPHAS},
        {"l1_ratio": [0.7], "alphas": 1},
        {"l1_ratio": 0, "alphas": ALPHAS},
    ],
    ids=str,
)
def test_lists_of_mixes_and_alphas_give_scikit_learns_shapes(options):
    compare("ElasticNetCV", data(), [*OF_A_PATH, "l1_ratio_"], **options)


@pytest.mark.parametrize("cv", SPLITTERS)
@pytest.mark.parametrize("shape", [TALL, (60, 70)])
def test_any_splitter_gives_scikit_learns_errors(cv, shape):
    rows = data(shape, weighted=True)
    compare("LassoCV", rows, OF_A_PATH, alphas=5, eps=0.05, cv=SPLITTERS[cv])
    compare("RidgeCV", rows, [*FITTED, "best_score_"], alphas=ALPHAS, cv=SPLITTERS[cv])


@pytest.mark.parametrize(("cv", "readings"), [("shuffled", 1), ("forward", 1), ("repeated", 3)])
def test_rows_are_read_once_for_each_repeat(cv, readings):
    X, y, _ = data()
    assert len(list(deals_of(splits_of(SPLITTERS[cv], X, y, None), len(y)))) == readings


@pytest.mark.parametrize("normalize", [False, True])
@pytest.mark.parametrize("shape", [TALL, WIDE])
def test_errors_on_folds_are_those_of_refits(normalize, shape):
    X, y, _ = data(shape)
    splits = list(model_selection.ShuffleSplit(3, test_size=0.3, random_state=0).split(X))

    def errors(model):
        return [np.mean(misses**2) for misses in refit_residuals(model, X, y, None, splits)]

    net = rc.ElasticNetCV(alphas=4, cv=splits, normalize=normalize).fit(X, y)
    assert_allclose(net.mse_path_, [errors(rc.ElasticNet(one, normalize=normalize)) for one in net.alphas_])
    assert_same(net, rc.ElasticNet(net.alpha_, normalize=normalize).fit(X, y), ["coef_", "intercept_"])
    for factor, keeps_some in [(1.001, False), (0.999, True)]:
        assert rc.ElasticNet(factor * net.alphas_[0], normalize=normalize).fit(X, y).coef_.any() == keeps_some

    ridge = rc.RidgeCV(ALPHAS, cv=splits, scoring="neg_mean_squared_error", normalize=normalize).fit(X, y)
    assert_allclose(
        -ridge.best_score_, min(np.mean(errors(rc.Ridge(a, normalize=normalize))) for a in ALPHAS)
    )
    for model in (ridge, rc.RidgeCV(ALPHAS, normalize=normalize).fit(X, y)):
        assert_same(model, rc.Ridge(model.alpha_, normalize=normalize).fit(X, y), ["coef_", "intercept_"])


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(("l1_ratio", "positive"), [(1, False), (0.4, False), (0.4, True), (0, False)])
def test_the_gap_of_an_unfinished_fit_is_scikit_learns(l1_ratio, positive):
    X, y, _ = data()
    rough = linear_model.ElasticNet(0.3, l1_ratio=l1_ratio, positive=positive, max_iter=1).fit(X, y)
    problem = Gaussian.of(ArrayRows(X, y), Objective(False, positive=positive)).train(np.ones(1)).problem
    assert rough.dual_gap_ > 1e-3
    assert_allclose(duality_gap(problem, rough.coef_, 0.3 * l1_ratio, 0.3 * (1 - l1_ratio)), rough.dual_gap_)


@pytest.mark.parametrize("shape", [TALL, WIDE])
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("targets", [None, 1, 3])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"fit_intercept": False},
        {"gcv_mode": "svd"},
        {"scoring": "neg_mean_absolute_error"},
    ],
    ids=str,
)
def test_leave_one_out_is_scikit_learns(shape, weighted, targets, options):
    attributes = [*FITTED, "best_score_", "cv_results_"]
    rows = data(shape, weighted, targets)
    compare("RidgeCV", rows, attributes, alphas=ALPHAS, store_cv_results=True, **options)


@pytest.mark.parametrize("shape", [TALL, WIDE])
@pytest.mark.parametrize("scoring", [None, "r2"])
def test_each_target_can_have_its_own_alpha(shape, scoring):
    X, Y, weights = data(shape, weighted=True, targets=3)
    options = {"alphas": ALPHAS, "scoring": scoring, "alpha_per_target": True}
    model = compare("RidgeCV", (X, Y, weights), [*FITTED, "best_score_"], **options)
    assert len(set(model.alpha_)) > 1
    assert rc.RidgeCV(**options).fit(X, Y[:, 0], weights).alpha_ == model.alpha_[0]


HARD = {
    "plain": lambda X: X,
    "far from zero": lambda X: X + 1e6,
    "unequal units": lambda X: X * np.geomspace(1e-3, 1e5, X.shape[1]),
    "copied and constant columns": lambda X: np.column_stack([X, X[:, :2], np.full(len(X), 0.1)]),
    "copied rows": lambda X: np.vstack([X[:-3], X[:3]]),
    "float32": lambda X: X.astype(np.float32),
}


@pytest.mark.parametrize("shape", [(30, 6), (12, 11), (12, 30)])
@pytest.mark.parametrize("kind", HARD)
@pytest.mark.parametrize("alpha", [1e-4, 5.0])
def test_leave_one_out_is_that_of_refits(shape, kind, alpha):
    X, y, weights = data(shape, weighted=True)
    X = HARD[kind](X)
    model = rc.RidgeCV([alpha], store_cv_results=True).fit(X, y, weights)
    plain, splits = linear_model.Ridge(alpha, solver="svd"), model_selection.LeaveOneOut().split(X)
    misses = np.concatenate(list(refit_residuals(plain, X.astype(float), y, weights, splits)))
    assert_allclose(np.sqrt(model.cv_results_[:, 0] / weights), np.abs(misses), rtol=1e-6, atol=1e-6)
    assert_allclose(model.coef_, plain.fit(X.astype(float), y, weights).coef_, rtol=1e-6, atol=1e-8)


@pytest.mark.parametrize("alphas", [[*ALPHAS, 0, 3], np.geomspace(0.01, 100, 14)], ids=len)
@pytest.mark.parametrize("targets", [None, 3])
@pytest.mark.parametrize(
    "scoring", [None, "neg_mean_squared_error", "neg_median_absolute_error", linear_model.Ridge.score]
)
def test_ridge_on_folds_is_scikit_learns(alphas, targets, scoring):
    rows = data(weighted=True, targets=targets)
    compare("RidgeCV", rows, [*FITTED, "best_score_"], alphas=alphas, cv=3, scoring=scoring)


def test_a_fold_with_a_constant_target_has_scikit_learns_r_squared():
    X, y, _ = data()
    y[:20] = 0.5
    compare("RidgeCV", (X, y), [*FITTED, "best_score_"], cv=3)


@pytest.mark.parametrize("cv", [None, 3])
def test_a_scorer_without_weights_is_used_with_a_warning(cv):
    scorer = make_scorer(lambda y, predicted: np.abs(y - predicted).max(), greater_is_better=False)
    with pytest.warns(UserWarning, match="takes no sample_weight"):
        assert rc.RidgeCV(cv=cv, scoring=scorer).fit(*data(weighted=True)).best_score_ < 0


@pytest.mark.parametrize("shape", [TALL, WIDE])
def test_rows_of_weight_zero_count_as_in_scikit_learn(shape):
    X, y, weights = data(shape, weighted=True)
    weights[::5] = weights[-4:] = 0
    used = weights > 0
    compare(
        "LassoCV", (X, y, weights), OF_A_PATH, alphas=4, eps=0.05, cv=[(np.arange(10), np.arange(10, 20))]
    )
    compare("RidgeCV", (X, y, weights), [*FITTED, "best_score_", "cv_results_"], store_cv_results=True)
    scored = rc.RidgeCV(scoring="r2").fit(X, y, weights)
    assert_same(scored, rc.RidgeCV(scoring="r2").fit(X[used], y[used], weights[used]), ["best_score_"])


@pytest.mark.parametrize("name", NAMES)
def test_a_constant_target_or_constant_columns_give_the_mean(name):
    X, y, _ = data()
    for rows, target in [(X, np.full(len(y), 3.0)), (np.ones_like(X), y)]:
        compare(name, (rows, target), ["coef_", "intercept_"])


@pytest.mark.parametrize("name", NAMES)
def test_groups_reach_the_splitter(name):
    X, y, _ = data()
    groups, splitter = np.arange(len(y)) % 7, model_selection.GroupKFold(3)
    listed = getattr(rc, name)(cv=splitter.split(X, y, groups)).fit(X, y)
    assert_same(getattr(rc, name)(cv=splitter).fit(X, y, groups=groups), listed, FITTED)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("shape", [TALL, WIDE])
def test_frames_and_sparse_matrices_give_the_same_fit_and_no_rows_are_kept(name, shape):
    X, y, _ = data(shape)
    X[X < 2] = 0
    before, frame = X.copy(), pd.DataFrame(X).add_prefix("x")
    model, named = (getattr(rc, name)().fit(rows, y) for rows in (X, frame))
    assert_same(named, model, FITTED)
    assert_same(getattr(rc, name)().fit(sparse.coo_matrix(X), y), model, FITTED)
    assert list(named.feature_names_in_) == list(frame) and (before == X).all()
    assert b"regression_core.families" not in pickle.dumps(model)


def test_old_names_still_work():
    X, y, _ = data()
    assert len(rc.LassoCV(alphas=None, n_alphas=7).fit(X, y).alphas_) == 7
    assert len(rc.LassoCV(alphas=None).fit(X, y).alphas_) == 100
    assert len(rc.LassoCV(alphas=ALPHAS, n_alphas=7).fit(X, y).alphas_) == len(ALPHAS)
    ridge = rc.RidgeCV(store_cv_values=True).fit(X, y)
    assert ridge.cv_values_.shape == (len(y), 3)
    assert not hasattr(ridge.set_params(store_cv_values=False).fit(X, y), "cv_results_")


@pytest.mark.parametrize(
    ("model", "words"),
    [
        (rc.LassoCV(alphas=[]), "alphas is empty"),
        (rc.LassoCV(alphas=[1, -1]), "must not be negative"),
        (rc.LassoCV(cv=iter([])), "no splits"),
        (rc.LassoCV(cv=[(np.arange(60), [])]), "none to hold out"),
        (rc.ElasticNetCV(l1_ratio=[]), "l1_ratio is empty"),
        (rc.ElasticNetCV(l1_ratio=[0.5, 2]), "between 0 and 1"),
        (rc.ElasticNetCV(l1_ratio=0), "use RidgeCV"),
        (rc.RidgeCV([0, 1]), "above 0"),
        (rc.RidgeCV([np.nan]), "NaN"),
        (rc.RidgeCV(cv=3, store_cv_results=True), "only with leave-one-out"),
        (rc.RidgeCV(cv=3, alpha_per_target=True), "only with leave-one-out"),
        (rc.RidgeCV(cv=60), "two held-out rows"),
    ],
)
def test_what_cannot_work_is_refused_with_its_cause(model, words):
    with pytest.raises(rc.InputError, match=words):
        model.fit(*data())
