"""Each scale of a coefficient, and each measure of collinearity, has one meaning under every option."""

import numpy as np
import pytest

import regression_core as rc
from regression_core.analysis.findings import Findings, collinearity
from regression_core.analysis.tables import diagnostics, fit
from regression_core.figures.explore import explore_scene
from regression_core.figures.ridge import ridge_scene
from regression_core.locales import LANGUAGES, Translator
from regression_core.models.collinearity import condition_number
from tests.houses import houses

TABLE = houses().dropna()[["area", "age", "floor", "price"]]
X, y = TABLE.drop(columns="price"), TABLE["price"]


@pytest.mark.parametrize("model", ["lasso", "ridge", "ols"])
@pytest.mark.parametrize("options", [{}, {"intercept": False}, {"standardize": False}])
def test_per_sd_beta_and_vif_are_the_documented_figures(model, options):
    result = rc.analyse(TABLE, model=model, test_size=0, **options).result
    table, per_sd = result.coefficients.set_index("term").loc[X.columns], result.final.coef * X.std(ddof=0)
    np.testing.assert_allclose(table["per_sd"], per_sd)
    np.testing.assert_allclose(table["beta"], per_sd / y.std(ddof=0))
    bars = (
        explore_scene(result.analysis, Translator()).charts[0 if model == "ols" else 1].views[0].layers[0].x
    )
    assert np.abs(np.sort(bars, axis=1) - np.sort(per_sd)).max(axis=1).min() < 1e-8

    plain = diagnostics.least_squares(Findings(result)).frame.set_index("term").loc[X.columns]
    np.testing.assert_allclose(plain["beta"], plain["estimate"] * X.std() / y.std())
    np.testing.assert_allclose(plain["vif"], np.diag(np.linalg.inv(X.corr())))
    np.testing.assert_allclose(rc.fit_ols(X, y, options.get("intercept", True)).vif, plain["vif"])


@pytest.mark.parametrize(
    ("options", "penalty"),
    [
        ({}, np.ones(3)),
        ({"intercept": False}, np.ones(3)),
        ({"standardize": False}, 1 / X.var(ddof=0)),
        ({"unpenalised": "age"}, [1, 0, 1]),
    ],
)
def test_the_condition_number_is_that_of_the_matrix_with_its_real_penalty(options, penalty):
    seen = collinearity(rc.analyse(TABLE, model="ridge", lambda_=2, **options).result)
    assert condition_number(seen.eigenvalues) == pytest.approx(np.linalg.cond(X.corr()))
    assert condition_number(seen.penalised) == pytest.approx(np.linalg.cond(X.corr() + 2 * np.diag(penalty)))


def test_without_an_intercept_a_full_set_of_dummies_is_not_called_ambiguous():
    found = Findings(rc.analyse(houses(), features=["area", "district"], intercept=False).result)
    assert "still unique" in diagnostics.collinearity_in_words(found, Translator())[2][0]


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_scale_has_its_own_name_on_charts_and_in_tables(language):
    t, analysis = Translator(language), rc.analyse(TABLE)
    _, _, per_sd, beta = fit.coefficients(Findings(analysis.result)).translated(t).frame.columns
    paths, trace = (
        scene.charts[0].views[0].figure["layout"]["yaxis"]["title"]["text"].lower()
        for scene in (explore_scene(analysis, t), ridge_scene(analysis, t))
    )
    assert per_sd.lower() in paths and beta.lower() not in paths
    assert beta.lower() in trace and per_sd.lower() not in trace
