"""The relaxed and the adaptive lasso, and the information criteria."""

import shutil
import subprocess

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import regression_core as rc
from regression_core.analysis.comparison import compare
from regression_core.analysis.findings import Findings
from regression_core.analysis.run import with_model
from regression_core.analysis.series import ordered_columns
from regression_core.analysis.tables.fit import lambda_elsewhere
from regression_core.design import rows as table_rows
from regression_core.models.method import BARRED, Method, adaptive_factors
from regression_core.reading.samples import load_sample
from tests.optimality import optimality_miss
from tests.patients import patients

VARIANTS = ("relaxed-lasso", "adaptive-lasso")
FAMILIES = ("gaussian", "binomial")


def simulated(rows, columns, true=3, seed=0, family="gaussian", noise=2.0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, columns))
    y = X[:, :true] @ (rng.choice([-1, 1], true) * rng.uniform(1, 2, true)) + noise * rng.normal(size=rows)
    return pd.DataFrame(X).add_prefix("x").assign(y=y if family == "gaussian" else (y > 0) * 1)


def test_both_variants_keep_far_fewer_false_terms():
    false = {model: [] for model in ("lasso", *VARIANTS)}
    for seed in range(7):
        for model, counts in false.items():
            coef = rc.analyse(simulated(150, 300, 8, seed), model=model, repeats=1).result.final.coef
            counts.append(np.count_nonzero(coef[8:]))
            assert np.count_nonzero(coef[:8]) >= 7
    lasso, relaxed, adaptive = map(np.median, false.values())
    assert relaxed <= 2 and adaptive < lasso / 2 and lasso > 20


def test_the_relaxed_lasso_finds_the_wide_samples_six_terms():
    result = rc.analyse(load_sample("wide"), model="relaxed-lasso", repeats=3).result
    assert np.flatnonzero(result.final.coef).tolist() == list(range(6))


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is absent")
@pytest.mark.parametrize("family", FAMILIES)
def test_the_relaxed_lasso_and_its_errors_are_glmnets(tmp_path, family):
    table = simulated(200, 12, family=family, noise=3)
    analysis = rc.analyse(table, model="relaxed-lasso", folds=4, repeats=1)
    gamma, points = analysis.path.method.gamma, slice(3, 40)
    table.assign(fold=analysis.shown.block + 1).to_csv(tmp_path / "rows.csv", index=False)
    np.savetxt(tmp_path / "lambdas.txt", analysis.path.lambdas[points])
    script = f"""suppressMessages(library(glmnet)); glmnet.control(fdev = 0); d <- read.csv("rows.csv")
        fit <- cv.glmnet(as.matrix(d[1:12]), d$y, family = "{family}", relax = TRUE, foldid = d$fold,
            lambda = scan("lambdas.txt", quiet = TRUE), thresh = 1e-20)
        found <- c(fit$relaxed$statlist[[{int(4 * gamma) + 1}]]$cvm,
            as.matrix(coef(fit$glmnet.fit, gamma = {gamma})))
        write(format(c(fit$relaxed$gamma.min, found), digits = 15), "")"""
    printed = subprocess.run(["Rscript", "-e", script], cwd=tmp_path, capture_output=True, check=True).stdout
    coef = np.column_stack([analysis.path.intercept, analysis.path.coef])[points]
    ours = np.concatenate([[gamma], analysis.validation.mean_error[points], coef.ravel()])
    assert gamma < 1
    np.testing.assert_allclose(ours, np.array(printed.split(), float), atol=1e-4)  # glmnet keeps γ over 1e-5.


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("choices", [{}, {"positive": True}, {"unpenalised": "x9", "standardize": False}])
def test_each_stage_is_exact(family, choices):
    table = simulated(120, 30, family=family, noise=3)
    table[["x0", "x1", "x2"]] *= np.sign(table.corr()["y"][:3]).to_numpy() * [1, 10, -1]
    analysis = rc.analyse(table, model="adaptive-lasso", repeats=1, **choices)
    (X, y), path, factors = (
        (table.iloc[:, :-1], table["y"]),
        analysis.path,
        adaptive_factors(analysis.training),
    )
    options = {"positive": "positive" in choices, "standardize": "standardize" not in choices}

    def miss(fits, lambdas, factor):
        intercepts = fits.intercept if family == "binomial" else None
        return optimality_miss(
            X, y, fits.coef, lambdas, 1, factor=factor, logistic_intercepts=intercepts, **options
        )

    is_penalised = X.columns != choices.get("unpenalised")
    assert (
        miss(path, path.lambdas, factors * is_penalised) < 1e-6 and factors.min() == 1 and BARRED in factors
    )
    lasso = rc.analyse(table, repeats=1, **choices).path
    refits = Method(1.0, gamma=0.0).fit(lasso.training, lasso.lambdas[:40])
    for point in (10, 25, 39):
        one = type(refits)(*(part[[point]] for part in vars(refits).values()))
        assert miss(one, [1.0], np.where(lasso.coef[point] != 0, 0, BARRED)) < 1e-9


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("model", VARIANTS)
def test_each_fold_learns_from_its_own_rows_alone(family, model):
    table = simulated(120, 20, family=family)
    analysis = rc.analyse(table, model=model, folds=3, repeats=1)
    method, lambda_, held_out = analysis.path.method, analysis.result.lambda_, analysis.shown.block == 0
    alone = method.fit(rc.analyse(table[~held_out], repeats=1).training, np.array([lambda_]))
    links, y = table[held_out].iloc[:, :-1] @ alone.coef[0] + alone.intercept[0], table["y"][held_out]
    losses = (y - links) ** 2 if family == "gaussian" else 2 * np.logaddexp(0, links * (1 - 2 * y))
    assert analysis.result.validation.fold_errors[0, 0] == pytest.approx(losses.mean(), rel=1e-5)


def test_a_refit_that_would_be_infinite_leaves_the_lasso():
    table = patients().drop(columns="dose")
    table.loc[np.flatnonzero(table["outcome"] == "ill")[:12], "ward"] = "isolation"
    for rows in (table, table.assign(outcome=table["age"] > 50)):
        lasso = rc.analyse(rows, repeats=1).path
        relaxed = Method(1.0, gamma=0.0).fit(lasso.training, lasso.lambdas)
        np.testing.assert_allclose(relaxed.coef[40:], lasso.coef[40:], rtol=1e-12)


@pytest.mark.parametrize("model", VARIANTS)
def test_parts_give_the_one_files_variant(monkeypatch, model):
    monkeypatch.setattr(table_rows, "MOST_CELLS_HELD_OF_PARTS", 0)
    table = simulated(600, 8, family="binomial")
    whole, parts = (
        rc.analyse(one, model=model, folds=3, repeats=1) for one in (table, dd.from_pandas(table, 2))
    )
    np.testing.assert_allclose(parts.path.coef, whole.path.coef, atol=1e-5)
    np.testing.assert_allclose(parts.validation.mean_error, whole.validation.mean_error, rtol=1e-5)


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("model", ["lasso", "ridge"])
def test_aic_and_bic_are_the_likelihood_with_a_charge_for_each_degree_of_freedom(family, model):
    table = simulated(150, 20, family=family, noise=3)
    analysis, X, y = rc.analyse(table, model=model, repeats=1), table.iloc[:, :-1], table["y"]
    theirs = (sm.OLS if family == "gaussian" else sm.Logit)(y, sm.add_constant(X))
    misfit = np.array(
        [-2 * theirs.loglike(b) for b in np.column_stack([analysis.path.intercept, analysis.path.coef])]
    )
    for rule, charge in (("aic", 2), ("bic", np.log(150))):
        best = (misfit + charge * analysis.sizes(analysis.path)).argmin()
        assert analysis.at(rule).lambda_ == analysis.path.lambdas[best]
    assert analysis.at("bic").lambda_ >= analysis.at("aic").lambda_


def test_on_wide_data_neither_criterion_runs_to_the_end_of_the_path():
    analysis = rc.analyse(load_sample("wide"), repeats=1)
    aic, bic = (np.flatnonzero(analysis.at(rule).final.coef) for rule in ("aic", "bic"))
    assert set(range(6)) <= set(bic) and len(bic) < 12 and len(aic) < 45


def test_the_smallest_model_is_within_noise_of_the_best_and_can_be_adopted():
    table = simulated(150, 40)
    found = compare(rc.analyse(table, repeats=2))
    result = rc.analyse(table, repeats=2, **found.smallest.changes).result
    assert np.flatnonzero(result.final.coef).tolist() == [0, 1, 2] and found.smallest.terms == 3
    assert (
        result.errors.cv == pytest.approx(found.smallest.error) == pytest.approx(found.errors.min(), rel=0.05)
    )


def test_a_criterion_judges_the_relaxed_lasso_by_its_lasso_step():
    lasso, relaxed = (rc.analyse(load_sample("wide"), model=one, repeats=1) for one in ("lasso", VARIANTS[0]))
    assert relaxed.path.method.gamma == 0
    assert [relaxed.at(rule).lambda_ for rule in ("aic", "bic")] == [
        lasso.at(rule).lambda_ for rule in ("aic", "bic")
    ]


def test_an_erratic_model_is_not_called_as_good_as_the_best():
    found = compare(rc.analyse(load_sample("longley")))
    assert found.smallest.error < 1.4 * found.errors.min()


def test_no_plain_lasso_is_given_as_the_adaptive_ones_equivalent():
    result = rc.analyse(load_sample("sparse"), model="adaptive-lasso", repeats=1).result
    (call,) = lambda_elsewhere(Findings(result)).frame["call"]
    assert "penalty.factor" in call


def test_a_simulation_is_no_series_however_correlated():
    assert ordered_columns(rc.analyse(load_sample("sparse", correlation=0.9), repeats=1).roles) is None


def test_another_model_on_the_same_terms_is_not_compared_again():
    analysis = rc.analyse(simulated(60, 5), repeats=1)
    assert compare(with_model(analysis, model="ridge")) is compare(analysis)
