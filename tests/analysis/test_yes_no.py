"""A yes/no target, from the table to its measures, tables and predictions."""

import pickle
from pathlib import Path

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from sklearn import metrics

import regression_core as rc
from regression_core.analysis.chances import judge
from regression_core.analysis.comparison import compare
from regression_core.analysis.expectation import expectation
from regression_core.analysis.findings import Findings
from regression_core.analysis.model_file import pack
from regression_core.analysis.residuals import residuals_of
from regression_core.analysis.stability import stability_at
from regression_core.analysis.tables import odds, on_offer
from regression_core.cli.fit import summary
from regression_core.design import rows as table_rows
from regression_core.figures.explore.summary import sentence
from regression_core.locales import Translator
from tests.patients import patients

FIXTURES = Path(__file__).with_name("fixtures")
ILL = (patients()["outcome"] == "ill").to_numpy()


def codes(analysis):
    return {notice.code for notice in analysis.notices}


def test_the_heart_disease_model_is_the_published_one(shared_data):
    features = ["sbp", "tobacco", "ldl", "famhist", "obesity", "alcohol", "age"]
    result = rc.analyse(
        rc.load_table(shared_data / "SAheart.csv"), features=features, model="ols", repeats=1
    ).result
    published = [-4.1296, 0.0058, 0.0795, 0.1848, 0.9392, -0.0345, 0.0006, 0.0425]
    assert result.coefficients["estimate"].round(4).tolist() == published


@pytest.mark.parametrize("intercept", [True, False])
def test_odds_ratios_and_influence_are_statsmodels(intercept):
    analysis = rc.analyse(patients(), model="ols", repeats=1, intercept=intercept)
    X = sm.add_constant(analysis.shown.terms) if intercept else analysis.shown.terms
    theirs, found = sm.GLM(ILL * 1.0, X, sm.families.Binomial()).fit(tol=1e-13), Findings(analysis.result)
    table, whole = odds.odds_ratios(found).frame, odds.odds_summary(found).frame.iloc[0]
    expected = np.column_stack([theirs.params, theirs.bse, theirs.pvalues, np.exp(theirs.conf_int())])
    np.testing.assert_allclose(table[["estimate", "std_error", "p", "lower", "upper"]], expected, rtol=1e-6)
    assert (whole["total_deviance"], whole["aic"]) == pytest.approx((theirs.deviance, theirs.aic))
    influence, rows = theirs.get_influence(), residuals_of(analysis.result).rows
    np.testing.assert_allclose(rows["leverage"], influence.hat_matrix_diag, rtol=1e-6)
    np.testing.assert_allclose(rows["cook"], influence.cooks_distance[0], rtol=1e-6)


@pytest.mark.parametrize("shape", [(200, 5), (25, 60)])
def test_ridges_degrees_of_freedom_and_leverages_are_the_hat_matrixs(shape):
    X = np.random.default_rng(0).normal(size=shape)
    table = pd.DataFrame(X).add_prefix("x").assign(y=np.arange(len(X)) % 3 == 0)
    result = rc.analyse(table, model="ridge", repeats=1, lambda_=0.05).result
    chance, Z = result.final.predict(X), sm.add_constant((X - X.mean(axis=0)) / X.std(axis=0))
    Z *= np.sqrt(chance * (1 - chance) / len(X))[:, None]
    hat = (Z @ np.linalg.solve(Z.T @ Z + 0.05 * np.diag(np.arange(Z.shape[1]) > 0), Z.T)).diagonal()
    np.testing.assert_allclose(residuals_of(result).rows["leverage"], hat, rtol=1e-6)
    assert result.analysis.sizes(result.point)[0] == pytest.approx(hat.sum() - 1)


def test_the_auc_counts_ties_and_weights():
    rng = np.random.default_rng(0)
    links, target, weights = rng.integers(-3, 4, (5, 200)) * 1.0, rng.integers(0, 2, 200), rng.random(200)
    expected = [metrics.roc_auc_score(target, row, sample_weight=weights) for row in links]
    np.testing.assert_allclose(judge(links, target, weights).auc, expected)


def test_every_measure_is_that_of_refitting_each_fold_from_its_own_rows():
    table = patients().assign(w=np.arange(300) % 3 + 1)
    chosen = {"weights": "w", "lambda_": 0.0123, "repeats": 1, "test_size": 0}
    analysis = rc.analyse(table, folds=4, **chosen)
    blocks, chances = analysis.shown.block, np.empty(300)
    for block in range(4):
        model = rc.analyse(table[blocks != block], **chosen).result.model
        chances[blocks == block] = model.predict(table[blocks == block])["prediction"]
    result, weights = analysis.result, table["w"].to_numpy()
    for part, given in (("cv", chances), ("train", result.model.predict(table)["prediction"])):
        expected = {
            "deviance": 2 * metrics.log_loss(ILL, given, sample_weight=weights),
            "mse": metrics.brier_score_loss(ILL, given, sample_weight=weights),
            "error_rate": np.average((given > 0.5) != ILL, weights=weights),
        }
        assert {name: getattr(result.measure(name), part) for name in expected} == pytest.approx(expected)
    folds = [blocks == block for block in range(4)]
    aucs = [metrics.roc_auc_score(ILL[rows], chances[rows], sample_weight=weights[rows]) for rows in folds]
    pairs = [weights[rows & ILL].sum() * weights[rows & ~ILL].sum() for rows in folds]
    assert (
        result.measure("auc").cv
        == result.measure("auc").test
        == pytest.approx(np.average(aucs, weights=pairs))
    )
    counts = odds.confusion_table(Findings(result, threshold=0.3)).frame[["called_yes", "called_no"]]
    expected = metrics.confusion_matrix(~ILL, chances < 0.3, sample_weight=weights / weights.mean())
    np.testing.assert_allclose(counts, expected, atol=0.5001)


def test_on_noise_the_choice_of_lambda_is_allowed_for():
    table = (
        pd.DataFrame(np.random.default_rng(1).normal(size=(60, 100)))
        .add_prefix("x")
        .assign(y=np.arange(60) % 2)
    )
    analysis = rc.analyse(table, repeats=3)
    assert "no_better_than_mean" in codes(analysis)
    assert analysis.result.errors.test > analysis.result.errors.cv


def test_perfect_separation_is_named_and_gives_no_unpenalised_fit():
    table = patients().assign(outcome=lambda rows: rows["age"] + 10 * rows["noise"] > 50)
    analysis = rc.analyse(table, repeats=1)
    (notice,) = (one for one in analysis.notices if one.code == "separation")
    assert sorted(notice.message.values["names"]) == ["age", "noise"]
    assert analysis.least_squares is None and "ols" not in compare(analysis).frame.index
    for attempt in (lambda: analysis.at(0), lambda: rc.analyse(table, model="ols")):
        with pytest.raises(rc.InputError, match="Perfect separation"):
            attempt()


def test_a_level_with_one_outcome_is_infinite_and_the_other_estimates_hold():
    table = patients().drop(columns="dose")
    table.loc[np.flatnonzero(ILL)[:8], "ward"] = "isolation"
    result = rc.analyse(table, model="ols", repeats=1).result
    found = odds.odds_ratios(Findings(result)).frame.set_index("term")
    rest = rc.analyse(table[table["ward"] != "isolation"], model="ols", repeats=1).result
    expected = odds.odds_ratios(Findings(rest)).frame.set_index("term")[["estimate", "std_error"]]
    np.testing.assert_allclose(found.loc[expected.index, expected.columns], expected, rtol=1e-6)
    assert found.loc["ward=isolation", "estimate"] == np.inf and np.isnan(found.loc["ward=isolation", "p"])
    assert summary(result, Translator())["coefficients"]["ward=isolation"] is None
    assert "partial_separation" in codes(result.analysis)
    assert result.model.predict(table[table["ward"] == "isolation"])["prediction"].min() > 0.9999


def test_few_events_and_folds_with_one_outcome_are_named():
    table = patients().assign(outcome=np.isin(np.arange(300), [150, 200, 220, 290]))
    assert "few_events" in codes(analysis := rc.analyse(table, repeats=1)) and analysis.fold_count == 4
    assert "folds_with_one_outcome" in codes(analysis := rc.analyse(table, folds=10, repeats=1))
    assert 0 <= analysis.result.measure("auc").cv <= 1
    assert "folds_left_out" in codes(rc.analyse(table, keep_order=True, test_size=0))
    with pytest.raises(rc.InputError, match="Too few events"):
        rc.analyse(table[:160])


@pytest.mark.parametrize(
    "choices", [{}, {"model": "ols", "test_size": 0.2}, {"model": "ridge", "weights": "age"}]
)
def test_parts_give_the_one_files_result(monkeypatch, choices):
    monkeypatch.setattr(table_rows, "MOST_CELLS_HELD_OF_PARTS", 0)
    table, chosen = patients(900), {"folds": 3, "repeats": 1} | choices
    whole, parts = (rc.analyse(one, **chosen).result for one in (table, dd.from_pandas(table, npartitions=3)))
    assert parts.analysis.family.access.shares_passes and parts.lambda_ == pytest.approx(whole.lambda_)
    np.testing.assert_allclose(parts.final.coef, whole.final.coef, atol=1e-6)
    for name in ("deviance", "auc"):
        assert vars(parts.measure(name)) == pytest.approx(vars(whole.measure(name)), abs=1e-5)
    np.testing.assert_allclose(residuals_of(parts).rows, residuals_of(whole).rows, atol=1e-5)


@pytest.mark.parametrize("choices", [{}, {"model": "ols"}, {"model": "ridge", "keep_order": True}])
def test_every_table_can_be_made_and_none_is_of_least_squares(choices):
    found = Findings(pickle.loads(pickle.dumps(rc.analyse(patients(), repeats=1, **choices).result)))
    for language in ("en", "zh"):
        tables = [
            build(found).translated(Translator(language, "binomial")) for build in on_offer(found).values()
        ]
        text = " ".join(f"{table.title} {table.note} {table.frame.to_csv()}" for table in tables)
        assert not any(word in text for word in ("MSE", "east squares", "RSS", "最小二乘", "Durbin"))


def test_the_bootstrap_keeps_the_true_terms_more_often_than_noise():
    result = rc.analyse(patients(), lambda_="1se", repeats=1).result
    frequency = dict(zip(result.final.names, stability_at(result).frequency[0], strict=True))
    assert min(frequency["age"], frequency["dose"]) > 0.95 > 0.6 > frequency["noise"]


def test_a_saved_model_keeps_its_event_and_threshold_and_judges_new_rows():
    result, new = rc.analyse(patients(), repeats=1).result, patients(seed=1)
    model = rc.load_model(pack(Findings(result, threshold=0.25).model))
    scored = rc.score_file(model, new.assign(outcome=new["outcome"].str.upper()).to_csv(index=False).encode())
    chances = scored.predictions["prediction"]
    np.testing.assert_allclose(chances, result.model.predict(new)["prediction"])
    assert (
        scored.table(Translator())["prediction_class"].tolist()
        == np.where(chances >= 0.25, "ill", "well").tolist()
    )
    assert scored.accuracy.auc == pytest.approx(metrics.roc_auc_score(new["outcome"] == "ill", chances))
    assert scored.accuracy.sensitivity == pytest.approx((chances[new["outcome"] == "ill"] >= 0.25).mean())


def test_a_model_of_version_3_predicts_what_it_did():
    rows = pd.read_csv(FIXTURES / "version_3_rows.csv")
    found = rc.load_model(FIXTURES / "version_3_yes_no.json").predict(rows)
    np.testing.assert_allclose(found["prediction"], rows["chance"], rtol=1e-12)
    assert found["predicted"].tolist() == rows["called"].tolist()


def test_an_outlier_is_no_separation_and_a_light_row_still_is():
    table, first = patients().drop(columns="dose").assign(w=1.0, flag=0.0), np.flatnonzero(ILL)[0]
    table.loc[first, "age"] = 123450
    analysis = rc.analyse(table, target="outcome", model="ols", repeats=1)
    theirs = sm.Logit(
        ILL[table.index != first], sm.add_constant(np.delete(analysis.shown.terms, first, 0))
    ).fit(disp=0)
    np.testing.assert_allclose(analysis.result.coefficients["estimate"], theirs.params, rtol=1e-5)
    table.loc[first, ["age", "w", "flag"]] = 50, 1e-5, 1
    found = rc.analyse(table, target="outcome", model="ols", weights="w", repeats=1).result.coefficients
    assert found["term"][np.isinf(found["estimate"])].tolist() == ["flag"]


def test_events_that_are_all_in_one_group_cannot_be_validated():
    with pytest.raises(rc.InputError, match="lie in one fold or group"):
        rc.analyse(patients().assign(outcome=np.arange(300) < 20, g=np.arange(300) // 20), group_column="g")


def test_a_wide_table_names_a_column_that_separates_by_itself():
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 100))).add_prefix("v")
    assert rc.analyse(table.assign(y=table["v3"] > 0), repeats=1).separating_columns == ["v3"]


def test_dependent_terms_share_their_coefficient_in_every_fit():
    result = rc.analyse(patients().assign(twice=lambda rows: 2 * rows["age"]), model="ols", repeats=1).result
    np.testing.assert_allclose(result.fit.coef, result.final.coef, atol=1e-9)
    assert result.final.per_sd[0] == pytest.approx(result.final.per_sd[-1])


def test_no_terms_rank_nothing_and_folds_without_pairs_are_told_by_their_deviance():
    analysis = rc.analyse(patients(), repeats=1)
    assert analysis.at(analysis.path.lambdas[0]).measure("auc").cv == 0.5
    result = rc.analyse(patients(30), folds=30).result
    assert "–" not in sentence(result, Translator()) + str(expectation(result))


def test_asking_for_an_amount_never_guesses_a_yes_no_target():
    table = patients().rename(columns={"outcome": "diagnosis"})
    assert [rc.analyse(table, repeats=1, **one).target for one in ({}, {"family": "gaussian"})] == [
        "diagnosis",
        "noise",
    ]
