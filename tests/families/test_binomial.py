"""Logistic paths, against the optimality conditions, R and scikit-learn."""

import pickle
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings, strategies as st
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

import regression_core as rc
from regression_core.design.arrays import ArrayRows
from regression_core.families import logistic_access
from regression_core.families.logistic_flat import which_separate
from tests.optimality import optimality_miss


def simulated(rows, columns, seed=0, strength=1.0, shift=0.0, correlation=0.0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, columns)) + correlation * rng.normal(size=(rows, 1))
    y = (rng.random(rows) < expit(strength * X[:, :3].sum(axis=1) + shift)).astype(float)
    y[:4] = 0, 0, 1, 1
    return X, y


def miss_of(
    path, X, y, weights=None, penalty_factor=1.0, positive=False, standardize=True, fit_intercept=True
):
    options = {"weights": weights, "factor": penalty_factor, "positive": positive, "standardize": standardize}
    fits = path.coef, path.lambdas, path.l1_ratio
    return optimality_miss(
        X, y, *fits, intercept=fit_intercept, logistic_intercepts=path.intercept, **options
    )


@settings(max_examples=120)
@given(st.data())
def test_every_path_is_optimal(data):
    def pick(*choices):
        return data.draw(st.sampled_from(choices))

    seed, (rows, columns) = (
        data.draw(st.integers(0, 999)),
        pick((12, 3), (60, 1), (200, 12), (90, 40), (30, 120)),
    )
    X, y = simulated(rows, columns, seed, pick(0, 1, 30), pick(0, -4), pick(0, 1, 30))
    rng, oddity = np.random.default_rng(seed), pick("none", "copy", "rare", "outlier", "units", "constant")
    if oddity == "units":
        X = X * 10.0 ** rng.integers(-2, 4, columns) + 100
    elif oddity != "none" and columns > 1:
        X[:, -1] = {"copy": X[:, 0], "rare": np.arange(rows) < 2, "constant": 3}.get(oddity, X[:, -1])
        X[5, -1] += 1e4 * (oddity == "outlier")
    options = {
        "weights": pick(None, rng.uniform(0.1, 5, rows)),
        "penalty_factor": pick(np.ones(columns), rng.uniform(0.3, 3, columns)),
        "positive": pick(False, False, True),
        "standardize": pick(True, True, False),
        "fit_intercept": pick(True, True, False),
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ArrayRows, "can_be_held", pick(True, True, False))
        path = rc.fit_path(X, y, pick(1, 1, 0.5, 0.02, 0), family="binomial", **options)
    assert miss_of(path, X, y, **options) < 1e-6 and path.converged.all()


@pytest.mark.parametrize("l1_ratio", [1, 0.3, 0])
@pytest.mark.parametrize("shape", [(300, 8), (40, 300)])
def test_free_terms_and_a_lambda_far_from_any_other(shape, l1_ratio):
    (X, y), factor = simulated(*shape, strength=0.7), np.arange(shape[1]) > 1
    for lambdas in (None, [1e-4]):
        path = rc.fit_path(X, y, l1_ratio, lambdas, family="binomial", penalty_factor=factor)
        assert miss_of(path, X, y, penalty_factor=factor) < 1e-6
    if l1_ratio:
        first, second = rc.fit_path(X, y, l1_ratio, family="binomial", penalty_factor=factor).coef[:2]
        assert np.count_nonzero(first) == 2 < np.count_nonzero(second)


def test_ridge_is_scikit_learns_and_predicts_chances():
    X, y = simulated(200, 6)
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    path = rc.fit_path(X, np.where(y, "well", "ill"), 0, family="binomial")
    fit, theirs = (
        pickle.loads(pickle.dumps(path)).at(0.0123),
        LogisticRegression(alpha=2.46, tol=1e-12).fit(X, y),
    )
    np.testing.assert_allclose(fit.predict(X), theirs.predict_proba(X)[:, 1], atol=1e-6)


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is absent")
@pytest.mark.parametrize("l1_ratio", [1, 0.4])
def test_cross_validation_is_glmnets(tmp_path, l1_ratio):
    (X, y), folds = simulated(150, 7, strength=2), np.arange(150) % 5
    found = rc.cross_validate(X, y, l1_ratio, np.geomspace(0.3, 1e-4, 30), folds, family="binomial")
    pd.DataFrame(X).assign(y=y, fold=folds + 1).to_csv(tmp_path / "rows.csv", index=False)
    script = f"""suppressMessages(library(glmnet)); glmnet.control(fdev = 0); d <- read.csv("rows.csv")
        fit <- cv.glmnet(as.matrix(d[1:7]), d$y, family = "binomial", alpha = {l1_ratio}, foldid = d$fold,
            lambda = exp(seq(log(0.3), log(1e-4), length = 30)), thresh = 1e-20)
        write(format(c(fit$cvm, fit$cvsd, as.matrix(fit$glmnet.fit$beta)), digits = 15), "")"""
    printed = subprocess.run(["Rscript", "-e", script], cwd=tmp_path, capture_output=True, check=True).stdout
    ours = np.concatenate([found.mean_error, found.std_error, found.path.coef.ravel()])
    np.testing.assert_allclose(ours, np.array(printed.split(), float), atol=2e-6)


def test_each_knot_lies_between_two_sets_of_terms():
    X, y = simulated(120, 25, correlation=1)
    path = rc.fit_path(X, y, family="binomial")
    knots = path.knots()
    assert len(knots) == np.count_nonzero(np.diff(path.coef != 0, axis=0)) >= 25
    assert [knot.lambda_ for knot in knots] == sorted((knot.lambda_ for knot in knots), reverse=True)
    for knot in knots:
        above, below = (path.at(knot.lambda_ * factor).coef[knot.term] != 0 for factor in (1.0001, 0.9999))
        assert (above, below) == (not knot.enters, knot.enters)


def test_rows_that_are_not_held_share_their_passes_and_give_the_same_answer(monkeypatch):
    X, y = simulated(3000, 12)
    held, passes, derivatives = rc.cross_validate(X, y, family="binomial"), [], logistic_access.derivatives
    monkeypatch.setattr(ArrayRows, "can_be_held", False)
    monkeypatch.setattr(
        logistic_access, "derivatives", lambda *given: passes.append(1) or derivatives(*given)
    )
    passing = rc.cross_validate(X, y, family="binomial")
    np.testing.assert_allclose(passing.fold_errors, held.fold_errors, rtol=1e-6)
    np.testing.assert_allclose(passing.path.coef, held.path.coef, atol=1e-6)
    assert 0 < len(passes) <= 16


def test_random_folds_are_stratified():
    X, y = simulated(200, 3, shift=-4)
    assert np.ptp(rc.cross_validate(X, np.arange(200) < 10, family="binomial").null_errors) < 1e-12 < y.sum()


def test_separation_keeps_a_path_finite_and_is_named_at_zero():
    X = pd.DataFrame(simulated(80, 2)[0], columns=["dose", "age"])
    found = rc.cross_validate(X, X["dose"] > 0, family="binomial")
    assert np.abs(found.path.per_sd).max() < 200 and found.converged.all()
    with pytest.warns(RuntimeWarning, match="Separation.*dose"):
        found.path.at(0)
    with pytest.raises(rc.InputError, match=r"Separation.*dose"):
        rc.fit_path(X, X["dose"] > 0, family="binomial", penalty_factor=[0, 1])


@pytest.mark.parametrize(
    ("y", "words"),
    [
        (np.arange(20) % 3, "two values, but it has 3"),
        (np.arange(20) == 0, "Too few events"),
        (np.zeros(20), "same value"),
        (np.where(np.arange(20) == 0, np.nan, np.arange(20) % 2), "blank"),
        (np.arange(20) < 4, "lie in one fold"),
    ],
)
def test_a_target_that_cannot_be_fitted_is_refused(y, words):
    with pytest.raises(rc.InputError, match=words):
        rc.cross_validate(simulated(20, 2)[0], y, folds=np.arange(20) // 5, family="binomial")


term_sets = st.sets(st.integers(0, 5), min_size=1)


@given(st.lists(term_sets, max_size=12), st.lists(term_sets, max_size=3))
def test_the_sets_that_separate_are_those_found_by_asking_about_each(path, culprits):
    def separating_terms(asked):
        return np.array(next((list(terms) for terms in culprits if asked[list(terms)].all()), []), int)

    sets = np.array([np.isin(range(6), list(terms)) for terms in path], bool).reshape(-1, 6)
    expected = [any(terms <= kept for terms in culprits) for kept in path]
    assert which_separate(sets, separating_terms).tolist() == expected
