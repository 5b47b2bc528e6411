import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

import regression_core as rc
from regression_core.solvers import active_set, kernel
from tests.optimality import optimality_miss


def awkward_problem(seed, rows, columns, kind):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, columns))
    if kind == "ties":
        X = rng.integers(0, 2, size=X.shape).astype(float)
        X[:2, 0] = 0, 1
    elif kind == "duplicates":
        X[:, columns // 2 :] = X[:, : columns - columns // 2] * rng.choice([-2, 1], columns - columns // 2)
    elif kind == "sums" and columns > 2:
        X[:, 2:] = np.where(rng.random(columns - 2) < 0.5, X[:, :-2] + X[:, 1:-1], X[:, 2:])
    elif kind == "constants":
        X[:, 1::3] = 0.1
    elif kind == "spectra":
        X = X[:, :1] + 0.03 * np.cumsum(X, axis=1)
    y = X[:, :3].sum(axis=1) + (rng.integers(0, 2, rows) if kind == "ties" else rng.normal(size=rows))
    y[0] += np.ptp(y) == 0
    if kind == "units":
        X = (X + rng.choice([0, 1e3], columns)) * 10.0 ** rng.integers(-20, 20, columns)
    return X, y


KINDS = ["plain", "ties", "duplicates", "sums", "constants", "spectra", "units"]
problems = st.builds(
    awkward_problem, st.integers(0, 10**6), st.integers(4, 70), st.integers(1, 70), st.sampled_from(KINDS)
)
mixes = st.sampled_from([1.0, 0.999, 0.5, 1e-4, 0.0])


@settings(max_examples=400)
@given(problems, mixes)
def test_every_point_is_optimal(problem, l1_ratio):
    path = rc.fit_path(*problem, l1_ratio)
    assert path.converged.all()
    assert optimality_miss(*problem, path.coef, path.lambdas, l1_ratio) < 1e-6
    far_below = path.at(path.lambdas[-1] / 1000)
    assert optimality_miss(*problem, far_below.coef, far_below.lambda_, l1_ratio) < 1e-6


@settings(max_examples=400)
@given(problems, mixes, st.booleans(), st.booleans(), st.booleans(), st.booleans())
def test_options_keep_every_point_optimal(problem, l1_ratio, standardize, intercept, positive, some_free):
    X, y = problem
    rng = np.random.default_rng(len(y))
    weights, factor = rng.uniform(0.1, 3, len(y)), rng.uniform(0.5, 2, X.shape[1])
    factor[0] *= not some_free
    path = rc.fit_path(
        X,
        y,
        l1_ratio,
        None,
        standardize,
        intercept,
        weights=weights,
        penalty_factor=factor,
        positive=positive,
    )
    options = {"weights": weights, "factor": factor, "positive": positive, "standardize": standardize}
    assert optimality_miss(X, y, path.coef, path.lambdas, l1_ratio, intercept=intercept, **options) < 1e-6
    assert not positive or path.coef.min() >= 0


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("l1_ratio", [1, 0.5, 0.005, 0])
def test_very_wide_paths_are_optimal(kind, l1_ratio):
    X, y = awkward_problem(1, 40, 1500, kind)
    positive = kind == "constants"
    path = rc.fit_path(X, y, l1_ratio, positive=positive)
    assert path.converged.all()
    assert optimality_miss(X, y, path.coef, path.lambdas, l1_ratio, positive=positive) < 1e-6
    cold = rc.fit_path(X, y, l1_ratio, [path.lambdas[-1] / 10], positive=positive)
    assert optimality_miss(X, y, cold.coef, cold.lambdas, l1_ratio, positive=positive) < 1e-6


@pytest.mark.parametrize("dtype", [np.float32, np.int16, bool, object])
@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize("rows", [6, 60])
def test_any_dtype_and_order_gives_the_float64_answer(dtype, order, rows):
    X, y = awkward_problem(2, rows, 8, "ties")
    given_X = np.array(X, dtype=dtype, order=order)
    result, expected = rc.cross_validate(given_X, y, 0.5), rc.cross_validate(X, y, 0.5)
    np.testing.assert_allclose(result.mean_error, expected.mean_error, rtol=1e-9)
    np.testing.assert_array_equal(given_X, X)


def test_the_interpreted_kernel_agrees_with_the_compiled_one():
    X, y = awkward_problem(3, 50, 8, "sums")
    compiled = rc.fit_path(X, y, 0.7)
    kernel.interpret_small_problems()
    try:
        assert kernel.kernel_for(8) is active_set.solve_path
        np.testing.assert_allclose(rc.fit_path(X, y, 0.7).coef, compiled.coef, atol=1e-9)
    finally:
        kernel.load()


def test_a_point_that_did_not_converge_says_so(monkeypatch):
    def gives_up(*arguments):
        arguments[-2][:], arguments[-1][:] = 0, False

    monkeypatch.setattr("regression_core.solvers.l1.kernel_for", lambda terms: gives_up)
    with pytest.warns(RuntimeWarning, match="did not converge"):
        assert not rc.fit_path(*awkward_problem(0, 20, 3, "plain")).converged.any()


@pytest.mark.parametrize("l1_ratio", [1, 0.6])
@pytest.mark.parametrize("kind", ["plain", "spectra", "duplicates"])
def test_a_term_changes_side_exactly_at_its_knot(l1_ratio, kind):
    path = rc.fit_path(*awkward_problem(4, 30, 20, kind), l1_ratio)
    in_use = set()
    for knot in path.knots():
        before, after = (path.at(knot.lambda_ * nudge).coef[knot.term] != 0 for nudge in (1 + 1e-6, 1 - 1e-6))
        assert (before, after) == (not knot.enters, knot.enters)
        in_use ^= {knot.term}
    assert in_use == set(np.flatnonzero(path.coef[-1]))


@pytest.mark.parametrize("seed", range(20))
def test_free_terms_that_fit_exactly_leave_nothing_to_enter(seed):
    X, y = awkward_problem(seed, 4, 37, "spectra")
    path = rc.fit_path(X, y, standardize=False, penalty_factor=np.arange(37) >= 4)
    assert path.converged.all() and not path.coef[:, 4:].any()
    np.testing.assert_allclose(path.at(1e-30).predict(X), y, atol=1e-8)


@pytest.mark.parametrize("intercept", [True, False])
def test_single_precision_screening_hides_no_term(intercept):
    """Near-copies of a term in use sit closer to their bound than single precision can tell."""
    rng = np.random.default_rng(0)
    X, weights = rng.normal(size=(60, 1200)), rng.integers(1, 4, 60) * 1.0
    X[:, 600:] = X[:, :3].repeat(200, axis=1) + 1e-6 * X[:, 600:]
    X[:, 5], X[0, 6], X[:, 7] = 1.7e9 + X[:, 5], 1e12, 0.1
    y, folds = X[:, :3].sum(axis=1) + rng.normal(size=60), np.arange(60) % 3
    lambdas, options = np.geomspace(1, 0.02, 30), {"weights": weights, "fit_intercept": intercept}
    found = rc.cross_validate(X, y, 1, lambdas, folds, **options)
    assert optimality_miss(X, y, found.path.coef, lambdas, 1, weights=weights, intercept=intercept) < 1e-8
    trains = folds != 0
    alone = rc.fit_path(X[trains], y[trains], 1, lambdas, weights=weights[trains], fit_intercept=intercept)
    misses = alone.coef @ X[~trains].T + alone.intercept[:, None] - y[~trains]
    assert found.fold_errors[0] == pytest.approx(np.average(misses**2, 1, weights[~trains]), rel=1e-5)


@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize("shape", [(40, 6), (12, 40)])
def test_ridge_keeps_a_direction_too_flat_for_the_cross_products(shape, standardize):
    """A copy that was rounded to seven digits is such a direction."""
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=shape) * rng.uniform(1, 3, shape[1]), rng.normal(size=shape[0])
    copied = X.T if shape[0] > shape[1] else X
    copied[1] = copied[0] * (1 + 2e-7 * rng.normal(size=max(shape)))
    lambdas = np.geomspace(1, 1e-5, 6)
    path = rc.fit_path(X, y, 0, lambdas, standardize)
    assert optimality_miss(X, y, path.coef, lambdas, 0, standardize=standardize) < 1e-6


@pytest.mark.parametrize("offset", [1e3, 1e11])
def test_wide_folds_are_exact_far_from_zero(offset):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(60, 1000)) + offset
    y = (X[:, :3] - offset).sum(axis=1) + rng.normal(size=60)
    path = rc.cross_validate(X, y, folds=3).path
    assert optimality_miss(X, y, path.coef, path.lambdas, 1) < 1e-8
