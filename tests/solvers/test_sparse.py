"""Sparse X: optimal by the conditions themselves, and equal to the dense solvers' answer."""

import pickle
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy import sparse
from sklearn import linear_model
from sklearn.base import clone

import regression_core as rc
from regression_core.solvers import solver, sparse as solver_of_sparse, sparse_problem
from tests.optimality import optimality_miss


@pytest.fixture(autouse=True)
def no_dense_fallback(monkeypatch):
    monkeypatch.setattr(solver_of_sparse, "MAX_TERMS_WITHOUT_PENALTY", 0)


def dummies(codes):
    return sparse.csr_array((np.ones(len(codes)), (np.arange(len(codes)), codes)))


def made(kind, seed=0):
    rng, rows = np.random.default_rng(seed), 1500
    shop, numbers = rng.permutation(rows) % 300, rng.normal(size=(rows, 3))
    scattered = sparse.random_array((rows, 400), density=0.02, rng=rng)
    parts = {
        "one category": [numbers, dummies(shop)],
        "crossed": [dummies(shop), dummies(rng.integers(0, 120, rows))],
        "nested": [numbers, dummies(shop), dummies(shop % 60), dummies(shop % 3)],
        "awkward numbers": [
            dummies(shop),
            np.column_stack(
                [1.7e9 + 1e5 * numbers[:, 0], numbers[:, 1], numbers[:, 1] + 1e-4 * numbers[:, 2]]
            ),
            np.column_stack([np.full(rows, 0.1), np.zeros(rows), rng.normal(size=300)[shop]]),
        ],
        "slopes": [numbers, dummies(shop), dummies(shop) * (2020 + 3 * numbers[:, :1])],
        "scattered": [scattered * 10.0 ** rng.uniform(-1, 1, 400)],
        "copies": [scattered, scattered.tocsc()[:, :50]],
        "wide": [sparse.random_array((300, 1500), density=0.02, rng=rng)],
    }[kind]
    X = sparse.hstack(list(map(sparse.csr_array, parts)), format="csr")
    deviation = X.toarray().std(axis=0)
    effects = rng.normal(size=X.shape[1]) * (rng.random(X.shape[1]) < 0.2) / np.maximum(deviation, 0.01)
    signal = X @ effects
    return X, (signal - signal.mean()) / signal.std() + rng.normal(0, 0.7, X.shape[0])


KINDS = ["one category", "crossed", "nested", "awkward numbers", "scattered", "copies", "wide", "slopes"]


@pytest.mark.parametrize("l1_ratio", [1, 0.3, 0])
@pytest.mark.parametrize("kind", KINDS)
def test_paths_are_optimal(kind, l1_ratio):
    X, y = made(kind)
    path = rc.fit_path(X, y, l1_ratio)
    assert path.training.problem.is_sparse and path.converged.all()
    assert optimality_miss(X, y, path.coef, path.lambdas, l1_ratio) < 1e-6
    between = path.at(lambda_ := 0.97 * path.lambdas[70])
    assert optimality_miss(X, y, between.coef, lambda_, l1_ratio) < 1e-6


@pytest.mark.parametrize("family", ["gaussian", "binomial"])
@pytest.mark.parametrize("seed", range(16))
def test_any_options_are_optimal(seed, family):
    (X, y), rng = made(KINDS[seed % len(KINDS)], seed), np.random.default_rng(seed)
    l1_ratio, (standardize, intercept, positive) = rng.choice([1, 0.5, 0]), rng.random(3) < [0.6, 0.7, 0.3]
    if KINDS[seed % len(KINDS)] == "awkward numbers":
        standardize = intercept = True
    weights, factor = rng.integers(0, 4, len(y)) * 1.0, rng.choice([0.5, 1, 3], X.shape[1])
    factor[0] = family == "binomial"
    y, shared = (y > 0) * 1.0 if family == "binomial" else y, {"weights": weights, "positive": positive}
    given = X, y, l1_ratio
    options = {"standardize": standardize, "fit_intercept": intercept, "penalty_factor": factor, **shared}
    lambdas = rc.fit_path(*given, **options).lambdas[5:75:7]
    path = rc.fit_path(*given, lambdas, family=family, **options)
    checked = {"factor": factor, "standardize": standardize, "intercept": intercept, **shared}
    checked["logistic_intercepts"] = path.intercept if family == "binomial" else None
    assert path.converged.all() and optimality_miss(X, y, path.coef, lambdas, l1_ratio, **checked) < 1e-6


@pytest.mark.parametrize("family", ["gaussian", "binomial"])
@pytest.mark.parametrize("kind", ["nested", "scattered", "wide"])
def test_cross_validation_is_that_of_the_dense_matrix(kind, family):
    X, y = made(kind)
    y, lambdas = y > 0 if family == "binomial" else y, np.geomspace(0.1, 0.004, 8)
    ours, dense = (rc.cross_validate(one, y, 0.5, lambdas, 4, family=family) for one in (X, X.toarray()))
    assert ours.fold_errors == pytest.approx(dense.fold_errors, rel=1e-5)
    fit, same = pickle.loads(pickle.dumps(ours)).path.at(0.02), dense.path.at(0.02)
    assert fit.predict(X) == pytest.approx(same.predict(X.toarray()), abs=1e-5)


def test_least_squares_is_the_shortest_and_knots_are_exact():
    X, y = made("nested")
    ours, dense = rc.fit_path(X, y), rc.fit_path(X.toarray(), y)
    assert ours.at(0).coef == pytest.approx(dense.at(0).coef, abs=1e-7)
    X, y = made("wide")
    knots, same = (rc.fit_path(one, y).knots(20) for one in (X, X.toarray()))
    assert [knot.term for knot in knots] == [knot.term for knot in same]
    assert [knot.lambda_ for knot in knots] == pytest.approx([knot.lambda_ for knot in same], rel=1e-5)
    X, y = made("scattered")
    assert rc.fit_ols(X, y).std_errors == pytest.approx(rc.fit_ols(X.toarray(), y).std_errors)


@pytest.mark.parametrize("family", ["gaussian", "binomial"])
def test_estimated_degrees_of_freedom_are_close(family, monkeypatch):
    monkeypatch.setattr(solver, "LARGEST_DECOMPOSED", 0)
    (X, y), lambdas = made("crossed"), np.array([10, 1, 0.01])
    paths = [rc.fit_path(one, y > 0, 0, lambdas, family=family) for one in (X, X.toarray())]
    estimated, exact = (path.training.degrees_of_freedom(lambdas) for path in paths)
    assert estimated == pytest.approx(exact, rel=0.03)


@pytest.mark.parametrize("form", [sparse.csr_matrix, sparse.csc_array, sparse.coo_array, sparse.lil_matrix])
def test_any_format_serves_and_is_left_alone(form):
    X, y = made("crossed")
    given = form(X.astype(np.int8))
    assert rc.fit_path(given, y, 1, [0.01]).coef == pytest.approx(rc.fit_path(X, y, 1, [0.01]).coef)
    assert given.dtype == np.int8 and (given != X).nnz == 0


@pytest.mark.parametrize("kind", ["crossed", "scattered"])
@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_a_blank_is_refused_by_its_column(kind, bad):
    X, y = made(kind)
    X.data[7] = bad
    with pytest.raises(rc.InputError, match=f"V{X.indices[7] + 1} holds a blank"):
        rc.fit_path(X, y)


@pytest.mark.parametrize("name", ["Lasso", "ElasticNet", "Ridge", "LinearRegression"])
def test_estimators_agree_with_scikit_learn(name):
    X, y = made("scattered")
    options = {} if name == "LinearRegression" else {"alpha": 0.002}
    theirs = getattr(linear_model, name)(**options, **({"tol": 1e-12} if options else {}))
    ours = getattr(rc, name)(**options).fit(X, y)
    assert ours.coef_ == pytest.approx(theirs.fit(X.toarray(), y).coef_, abs=1e-5)


def test_a_large_matrix_is_never_made_dense():
    rng = np.random.default_rng(0)
    X, y = sparse.random_array((10_000, 20_000), density=5e-4, rng=rng), rng.normal(size=10_000)
    rc.Lasso(1).fit(X, y)  # This loads the kernel.
    tracemalloc.start()
    for model in (rc.Lasso(1e-4), rc.Ridge(solver="svd"), rc.LinearRegression()):
        assert model.fit(X, y).score(X, y) > 0.05
    rc.cross_validate(X, y > 0, lambdas=[0.01], folds=2, family="binomial")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10_000 * 20_000  # An eighth of what the array would take.
    with pytest.raises(rc.InputError, match="at most 6,000 terms"):
        rc.fit_ols(X, y)
    with pytest.raises(rc.InputError, match="cv=5"):
        rc.RidgeCV().fit(X, y)


@pytest.mark.parametrize("model", [rc.LassoCV(alphas=20), rc.RidgeCV(), rc.RidgeCV(cv=3)], ids=str)
@pytest.mark.parametrize("kind", ["crossed", "wide"])
def test_estimators_that_validate_choose_as_on_the_dense_matrix(kind, model):
    X, y = made(kind)
    ours, dense = clone(model).fit(X, y), clone(model).fit(X.toarray(), y)
    assert ours.alpha_ == pytest.approx(dense.alpha_)
    assert ours.predict(X) == pytest.approx(dense.predict(X), abs=1e-5)


@pytest.mark.parametrize("l1_ratio", [1, 0.5, 0])
def test_a_slope_for_each_level_is_solved_far_below_the_grid(l1_ratio):
    rng, lambdas = np.random.default_rng(0), np.geomspace(1e-2, 1e-7, 40)
    shop, year = rng.permutation(3000) % 250, rng.integers(2015, 2025, (3000, 1))
    X = sparse.hstack([dummies(shop), dummies(shop) * year, dummies(shop) * rng.normal(50, 5, (3000, 1))])
    y = (year[:, 0] - 2020) * rng.normal(size=250)[shop] + rng.normal(size=3000)
    path = rc.fit_path(X, y, l1_ratio, lambdas)
    assert path.converged.all() and optimality_miss(X, y, path.coef, lambdas, l1_ratio) < 1e-6


@pytest.mark.parametrize("family", ["gaussian", "binomial"])
def test_the_dense_kernel_takes_over_from_one_that_stalls(family, monkeypatch):
    monkeypatch.undo()
    monkeypatch.setattr(solver_of_sparse, "MOST_PATIENCE", 3)
    X, y = made("crossed")
    path = rc.fit_path(X, y > 0, 1, np.geomspace(0.05, 0.002, 25), family=family)
    intercepts = path.intercept if family == "binomial" else None
    assert optimality_miss(X, y > 0, path.coef, path.lambdas, 1, logistic_intercepts=intercepts) < 1e-6


def start_and_end():
    """What matters is the ten seconds between two times that vary by a year."""
    rng, shop = np.random.default_rng(0), np.arange(3000) % 250
    start, length = 1.7e9 + 3e7 * rng.normal(size=3000), rng.normal(size=3000)
    X = sparse.hstack([dummies(shop), sparse.csr_array(np.column_stack([start, start + 10 * length]))], "csr")
    return X, length + rng.normal(size=250)[shop] + rng.normal(0, 0.1, 3000)


@pytest.mark.parametrize(
    "model", [rc.LinearRegression(), rc.LinearRegression(fit_intercept=False), rc.RidgeCV()]
)
def test_nearly_dependent_amounts_are_resolved_even_in_a_large_matrix(model, monkeypatch):
    monkeypatch.setattr(sparse_problem, "MOST_WORK_FOR_ROOT", 0)
    X, y = start_and_end()
    assert model.fit(X, y).score(X, y) > 0.99
    X = X[:, :-1]
    assert model.fit(X, y).score(X, y) == pytest.approx(clone(model).fit(X.toarray(), y).score(X, y))


def test_where_they_cannot_be_resolved_it_is_said(monkeypatch):
    monkeypatch.setattr(sparse_problem, "MOST_WORK_FOR_ROOT", 0)
    monkeypatch.setattr(sparse_problem, "MOST_CELLS_FACTORED", 0)
    with pytest.warns(RuntimeWarning, match="nearly identical columns"):
        rc.fit_path(*start_and_end(), lambdas=[0])


def test_threads_can_share_a_path():
    path = rc.fit_path(*made("scattered"))
    lambdas = 0.97 * path.lambdas[30:]
    with ThreadPoolExecutor(4) as pool:
        together = [fit.coef for fit in pool.map(path.at, lambdas)]
    assert np.array_equal(together, [path.at(one).coef for one in lambdas])


def test_a_large_logistic_fit_without_a_penalty_is_refused():
    X, y = dummies(np.arange(8000) % 1600), np.arange(8000) % 3 == 0
    with pytest.raises(rc.InputError, match="at most 1,500 terms"):
        rc.fit_path(X, y, lambdas=[0.1], family="binomial").at(0)
