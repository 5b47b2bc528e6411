import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import regression_core as rc
from regression_core.analysis.comparison import aligned_by_fit, compare
from regression_core.analysis.findings import Findings, collinearity, ridge_trace
from regression_core.analysis.residuals import least_squares_residuals, residuals_of
from regression_core.analysis.run import with_model
from regression_core.analysis.stability import bootstrap
from regression_core.analysis.tables import diagnostics as tables
from regression_core.models.collinearity import condition_number
from regression_core.models.least_squares import infer
from regression_core.models.penalties import LASSOS
from regression_core.reading.samples import load_sample


@pytest.mark.parametrize("index", range(4))
def test_the_least_squares_tables_match_r(shared_data, index):
    case = json.loads((shared_data / "reference.json").read_text())[index]
    analysis = rc.analyse(
        rc.load_table(shared_data / case["file"]), target=case["target"], features=case["features"]
    )
    residuals = least_squares_residuals(analysis)
    table = tables.least_squares(Findings(analysis.result)).frame
    summary = tables.least_squares_summary(Findings(analysis.result)).frame.iloc[0]
    found = {
        "coef_with_intercept": table["estimate"],
        "std_errors": table["std_error"],
        "p_values": table["p"],
        "hc3_std_errors": tables.least_squares(Findings(analysis.result, hc3=True)).frame["std_error"],
        "vif": table["vif"][1:],
        "r_squared": summary["r2"],
        "adj_r_squared": summary["adjusted_r2"],
        "f": summary["f"],
        "log_likelihood": summary["log_likelihood"],
        "aic": summary["aic"],
        "bic": summary["bic"],
        "max_cooks_distance": residuals.rows["cook"].max(),
        "max_leverage": residuals.rows["leverage"].max(),
    } | {check.name: check.statistic for check in residuals.checks}
    for name, expected in case["ols"].items():
        np.testing.assert_allclose(found[name], expected, rtol=1e-6, err_msg=name)


def test_many_weighted_rows_match_statsmodels():
    rng = np.random.default_rng(0)
    X, weights = rng.normal(size=(300_000, 3)), rng.uniform(0.5, 2, 300_000)
    y = X @ [1, 2, 0] + rng.standard_t(9, len(X))
    y[123_456] = 500
    analysis = rc.analyse(pd.DataFrame(X).assign(y=y, w=weights), model="ols", weights="w")
    residuals, expected = (
        least_squares_residuals(analysis),
        sm.WLS(y, sm.add_constant(X), weights).fit(),
    )
    np.testing.assert_allclose(residuals.robust_errors, expected.HC3_se, rtol=1e-8)
    checks = {check.name: check.statistic for check in residuals.checks}
    assert checks["durbin_watson"] == pytest.approx(sm.stats.durbin_watson(expected.wresid), rel=1e-9)
    assert checks["jarque_bera"] == pytest.approx(sm.stats.jarque_bera(expected.wresid)[0])
    assert tables.least_squares_summary(Findings(analysis.result)).frame["log_likelihood"][
        0
    ] == pytest.approx(expected.llf)
    assert len(residuals.rows) <= 2020
    assert residuals.rows.set_index("row")["cook"].idxmax() == 123_457


@pytest.mark.parametrize(
    ("sample", "model"), [("diabetes", "lasso"), ("wide", "ridge"), ("wide", "elastic-net")]
)
def test_leverage_is_the_diagonal_of_the_hat_matrix(sample, model):
    result = rc.analyse(load_sample(sample), model=model).result
    Z = load_sample(sample).frame.to_numpy()[:, :-1][:, result.final.coef != 0]
    Z = (Z - Z.mean(axis=0)) / Z.std(axis=0)
    penalty = len(Z) * result.lambda_ * (1 - result.analysis.path.l1_ratio)
    hat = 1 / len(Z) + Z @ np.linalg.solve(Z.T @ Z + penalty * np.eye(Z.shape[1]), Z.T)
    np.testing.assert_allclose(residuals_of(result).rows["leverage"], hat.diagonal(), rtol=1e-7)


def test_the_ridge_analysis_follows_the_textbook_formulas():
    frame = load_sample("longley").frame
    X, y, k = frame.to_numpy()[:, :-1], frame["employed"].to_numpy(), 0.05
    (n, p), Z = X.shape, (X - X.mean(axis=0)) / X.std(axis=0)
    R = Z.T @ Z / n

    def textbook(k):
        W = np.linalg.inv(R + k * np.eye(p))
        H, b = Z @ W @ Z.T / n, W @ Z.T @ y / n
        rss = np.sum((y - y.mean() - Z @ b) ** 2)
        return (
            b,
            np.diag(W @ R @ W),
            rss / (n - 1 - np.trace(2 * H - H @ H)),
            rss / n / (1 - (np.trace(H) + 1) / n) ** 2,
        )

    analysis = rc.analyse(frame, target="employed")
    trace = ridge_trace(analysis)
    fit, (b, vif, variance, _) = infer(trace.training, k), textbook(k)
    np.testing.assert_allclose([fit.per_sd, fit.vif, trace.vifs(np.array([k]))[0]], [b, vif, vif])
    np.testing.assert_allclose(fit.std_errors, np.sqrt(variance * vif / n) / X.std(axis=0))
    plain, _, plain_variance, _ = textbook(0)
    assert trace.suggestions["hkb"] == pytest.approx(p * plain_variance / (n * plain @ plain))
    assert (
        textbook(trace.suggestions["vif"])[1].max() < 10 < textbook(0.99 * trace.suggestions["vif"])[1].max()
    )
    assert textbook(trace.suggestions["gcv"])[3] <= min(textbook(k)[3] for k in np.geomspace(1e-6, 1, 300))
    assert trace.suggestions["cv"] == with_model(analysis, model="ridge").validation.lambda_min
    assert condition_number(
        collinearity(with_model(analysis, model="ridge").at(k)).penalised
    ) == pytest.approx(np.linalg.cond(R + k * np.eye(p)))


def test_the_verdict_ignores_the_test_rows():
    frame = load_sample("sparse").frame
    analysis = rc.analyse(frame, test_size=0.2, repeats=2)
    comparison = compare(analysis)
    assert list(comparison.frame.index) == ["mean", "ols", "ridge", *LASSOS, "elastic-net"]
    assert comparison.best == "relaxed-lasso"
    spoilt = compare(
        rc.analyse(frame.assign(y=frame["y"].mask(analysis.shown.is_test, 99)), analysis.settings)
    )
    assert spoilt.verdict == comparison.verdict
    assert spoilt.frame["test_mse"][spoilt.best] > 100 * comparison.frame["test_mse"][comparison.best]
    noises = (frame.assign(y=np.random.default_rng(seed).normal(size=len(frame))) for seed in range(20))
    verdicts = [compare(rc.analyse(noise, repeats=1)).verdict.key for noise in noises]
    assert verdicts.count("compare.verdict_mean") >= 16


def test_side_by_side_paths_have_the_same_training_fit():
    lasso = rc.analyse(load_sample("diabetes"))
    wanted, *paths = aligned_by_fit(with_model(lasso, model="ridge"), lasso)
    rows = lasso.shown
    for path in paths:
        residuals = (rows.target - path.coef @ rows.terms.T - path.intercept[:, None])[:, ~rows.is_test]
        fit = 1 - np.mean(residuals**2, axis=1) / rows.target[~rows.is_test].var()
        np.testing.assert_allclose(fit[::-1], wanted, atol=1e-4)


@pytest.mark.parametrize("rows", [1000, 600_000])
def test_bootstrap_bands_have_the_width_that_theory_gives(rows):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows, 4))
    analysis = rc.analyse(pd.DataFrame(X).assign(y=X @ [0.6, 0.5, 0, 0] + rng.normal(size=rows)))
    stability = bootstrap(analysis)
    assert stability.high[-1] - stability.low[-1] == pytest.approx(2 * 1.645 / np.sqrt(rows), rel=0.25)
    assert stability.frequency[8].tolist() == pytest.approx([1, 1, 0, 0], abs=0.15)
