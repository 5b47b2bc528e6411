"""A table with many levels is kept sparse, and must give all that it gives when it is made dense."""

import numpy as np
import pandas as pd
import pytest

import regression_core as rc
from regression_core.analysis import tables
from regression_core.analysis.findings import Findings
from regression_core.analysis.profile import describe_columns
from regression_core.analysis.residuals import residuals_of
from regression_core.design import encoding
from regression_core.export.html import html_report
from regression_core.export.scripts import scripts_zip
from regression_core.export.word import word_report
from regression_core.figures.diagnose import residual_scene
from regression_core.locales import Translator


def shops(rows=2500, levels=230, seed=0):
    rng = np.random.default_rng(seed)
    shop = (levels * rng.random(rows) ** 1.3).astype(int)
    size, day = rng.normal(size=rows), 1.7e9 + 1e6 * rng.normal(size=rows)
    table = pd.DataFrame({"size": size, "day": day, "shop": [f"s{code}" for code in shop]})
    table = table.assign(kind=rng.choice(list("abc"), rows), weight=rng.integers(1, 4, rows))
    table["y"] = size + day / 2e6 - 850 + rng.normal(size=levels)[shop] + rng.normal(size=rows)
    table.loc[rng.random(rows) < 0.05, "size"] = np.nan
    table.loc[rng.random(rows) < 0.01, "shop"] = None
    return table


def both_ways(monkeypatch, work):
    found = work(True)
    monkeypatch.setattr(encoding, "FEWEST_SPARSE_COLUMNS", 10**9)
    return found, work(False)


@pytest.mark.parametrize(
    "choices",
    [
        {},
        {"model": "ridge", "weights": "weight", "test_size": 0.2},
        {"model": "elastic-net", "interactions": [("size", "shop")]},
        {"model": "ols", "intercept": False, "exclude": ["day"]},
        {"model": "relaxed-lasso", "pool_below": 0},
        {"model": "adaptive-lasso", "group_column": "kind"},
        {"unpenalised": ["shop"]},
        {"model": "relaxed-lasso", "family": "binomial", "lambda_": 0.01},
        {"model": "elastic-net", "family": "binomial", "lambda_": 0.01},
    ],
    ids=str,
)
def test_results_are_those_of_dense_dummies(monkeypatch, choices):
    table, new = shops(), shops(200, 260, seed=1)
    if "family" in choices:
        table["y"] = (table["y"] > 0) * 1

    def work(is_sparse):
        result = rc.analyse(table, target="y", folds=3, repeats=1, **choices).result
        assert (result.analysis.design.sparsity is not None) == is_sparse and result.converged
        found, wanted = Findings(result), ["accuracy", "errors", "residual_checks", "residuals", "summary"]
        frames = [build(found).frame for name, build in tables.on_offer(found).items() if name in wanted]
        return [result.coefficients, result.model.predict(new), *frames]

    for ours, dense in zip(*both_ways(monkeypatch, work), strict=True):
        pd.testing.assert_frame_equal(ours, dense, rtol=1e-4, atol=1e-5)


def test_blanks_after_the_first_rows_and_parts_change_nothing(monkeypatch):
    dask = pytest.importorskip("dask.dataframe")
    table = shops(8000).fillna({"size": 0})
    table.loc[7000:7050, "size"] = np.nan

    def work(is_sparse):
        source = dask.from_pandas(table, 3) if is_sparse else table
        choices = {"interactions": [("size", "shop")], "model": "ridge", "lambda_": 0.1, "folds": 2}
        return rc.analyse(source, target="y", repeats=1, **choices).result.final.coef

    ours, dense = both_ways(monkeypatch, work)
    assert ours == pytest.approx(dense, abs=1e-6)


def test_reports_and_scripts_are_made():
    result = rc.analyse(shops(), target="y", folds=3, repeats=1).result
    assert b"shop=s" in html_report(Findings(result), Translator())
    assert len(scripts_zip(result, Translator())) > 10_000


def test_thousands_of_levels_are_used_and_what_cannot_finish_is_refused():
    rng = np.random.default_rng(0)
    code = rng.permutation(70_000) % 7000
    table = pd.DataFrame({"postcode": [f"P{one}" for one in code], "x": rng.normal(size=len(code))})
    table["y"] = rng.normal(size=7000)[code] + table["x"] + rng.normal(0, 0.3, len(code))
    analysis = rc.analyse(table, target="y", folds=5)
    assert analysis.features == ["postcode", "x"] and analysis.result.r_squared.test > 0.9
    assert analysis.result.model.predict(table)["prediction"].corr(table["y"]) > 0.97
    for attempt in (lambda: analysis.at(0), lambda: rc.analyse(table, target="y", model="ols")):
        with pytest.raises(rc.InputError, match="at most 6,000 terms, and there are 7,000"):
            attempt()
    for choices in ({"model": "relaxed-lasso"}, {"model": "ols"}, {"unpenalised": ["postcode"]}):
        with pytest.raises(rc.InputError, match="at most 1,500 terms"):
            rc.analyse(table.assign(y=table["y"] > 0), target="y", **choices)


def test_residuals_are_shown_without_leverage_where_too_many_terms_are_in_use():
    table = shops(30_000, 1700).fillna({"size": 0})
    table.loc[77, "y"] += 30
    result = rc.analyse(table, target="y", model="ridge", folds=2, exclude=["weight"]).result
    found = residuals_of(result)
    misses = (table["y"] - result.model.predict(table)["prediction"]).to_numpy()
    assert found.rows["row"][found.prominence.idxmax()] == 78 and found.rows["cook"].isna().all()
    assert found.rows["standardized_residual"].to_numpy() == pytest.approx(
        misses[found.rows["row"] - 1] / misses.std()
    )
    assert len(residual_scene(result, Translator()).charts) == 4
    assert b"Durbin" in html_report(Findings(result), Translator())
    assert len(word_report(Findings(result), Translator())) > 10_000


def test_of_two_names_for_one_level_the_first_enters_and_knots_are_found(monkeypatch):
    table = shops().dropna()
    table["owner"], table["region"] = "o" + table["shop"], table["shop"].str[:-1]

    def work(is_sparse):
        return rc.analyse(table, target="y", folds=2, repeats=1, pool_below=0).path.knots(40)

    ours, dense = both_ways(monkeypatch, work)
    assert [knot.lambda_ for knot in ours] == pytest.approx([knot.lambda_ for knot in dense], rel=1e-6)


def test_many_levels_of_noise_show_no_correlation():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"shop": [f"s{code}" for code in rng.integers(0, 500, 4000)]})
    analysis = rc.analyse(table.assign(y=rng.normal(size=4000)), folds=2, repeats=1)
    assert describe_columns(analysis.source, analysis.roles, ["shop"])["correlation"].item() < 0.15
