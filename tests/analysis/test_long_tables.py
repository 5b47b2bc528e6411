"""What is shown of many terms, or of many rows, must not mislead."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm, rankdata

import regression_core as rc
from regression_core.analysis.contributions import contributions_of
from regression_core.analysis.findings import Findings
from regression_core.analysis.residuals import residuals_of
from regression_core.analysis.tables import diagnostics, fit, odds
from regression_core.analysis.tables.formats import formats_of, shared_format
from regression_core.figures.diagnose import residual_scatters
from regression_core.locales import Translator
from tests.branches import BRANCH, PRODUCT, sales
from tests.houses import houses


@pytest.fixture(scope="module", params=["gaussian", "binomial"])
def result(request):
    table = sales()
    if request.param == "binomial":
        table["revenue"] = table["revenue"] > table["revenue"].median()
    return rc.analyse(table, target="revenue", folds=3, repeats=1).result


def test_an_unseen_level_is_told_with_its_column(result):
    new = sales().head(1).loc[[0] * 4].reset_index(drop=True).assign(**result.model.typical_row())
    new.loc[[1, 3], BRANCH], new.loc[[2, 3], PRODUCT] = "a new branch", "a new product"
    scored, start = rc.score_file(result.model, new.to_csv(index=False).encode()), "unseen or rare level in "
    notes = scored.table(Translator())["prediction_note"].tolist()
    assert notes == ["", start + BRANCH, start + PRODUCT, f"{start}{BRANCH}, {PRODUCT}"]
    assert f"3 rows have an {start}{BRANCH}, {PRODUCT}." in str(scored.notices[0].message)


def test_a_category_makes_one_contribution_under_the_rows_level(result):
    table, model = sales(), result.model
    found = contributions_of(model, table.iloc[[7]], Translator())
    levels = [f"{name}={table[name][7]}" for name in (BRANCH, PRODUCT)]
    assert found.names == ["discount", *levels, "visitors"]

    def link(rows):
        predicted = model.predict(rows)["prediction"]
        return (np.log(predicted / (1 - predicted)) if model.outcome else predicted).mean()

    # A feature adds what giving every row its value would add to the average.
    expected = [link(table.assign(**{name: table[name][7]})) - link(table) for name in table.columns[:-1]]
    assert found.amounts == pytest.approx(expected)


def test_a_long_table_of_terms_starts_with_the_strongest(result):
    is_yes_no = result.model.outcome is not None
    builds = (
        {"z": odds.odds_ratios} if is_yes_no else {"t": diagnostics.least_squares, "beta": diagnostics.ridge}
    )
    for heading, build in builds.items():
        table = build(Findings(result))
        assert table.frame["term"].iloc[0] == "(intercept)" and len(table.frame) == len(result.final.coef) + 1
        assert table.frame[heading].iloc[1:].abs().fillna(-1).is_monotonic_decreasing
        assert table.frame["term"].sort_index().tolist()[1:] == list(result.final.names)
        assert "从大到小" in table.translated(Translator("zh")).note


@pytest.mark.parametrize("rows", [150, 1500, 60_000])
def test_rows_of_the_qq_plot_stand_where_they_do_among_all_rows(rows):
    rng = np.random.default_rng(0)
    X = np.column_stack([np.ones(rows), rng.normal(size=(rows, 2))])
    y = X @ [0, 1, 2] + rng.normal(size=rows)
    result = rc.analyse(pd.DataFrame(X[:, 1:]).assign(y=y), model="ols", repeats=1).result
    basis = np.linalg.qr(X).Q
    scaled = (y - basis @ (basis.T @ y)) / np.sqrt(1 - (basis**2).sum(axis=1))
    exact = norm.ppf((rankdata(scaled) - 0.5) / rows)[residuals_of(result).rows["row"] - 1]
    misses = np.abs(residual_scatters(result, Translator())["quantiles"].x - exact)
    assert misses.max() < (1e-9 if rows <= 2000 else 0.2)
    assert misses[np.abs(exact) > 3].max(initial=0) < 1e-9


@pytest.mark.parametrize("unit", [1e-9, 1e-3, 1, 1e6])
def test_a_column_of_the_comparison_has_one_format(unit):
    table = houses().assign(price=lambda table: table["price"] * unit)
    source = fit.comparison(Findings(rc.analyse(table, target="price", repeats=1).result))
    frame = source.translated(Translator()).frame
    formats = formats_of(source, frame.columns.tolist())
    assert list(formats) == frame.columns[1:].tolist()
    for heading, spell in formats.items():
        texts = [spell(value) for value in frame[heading].dropna()]
        assert len({("e" in text, len(text.split("e")[0].partition(".")[2])) for text in texts}) == 1, texts
        read = [float(text.replace(",", "").replace("−", "-")) for text in texts]
        assert read == pytest.approx(frame[heading].dropna().tolist(), abs=2e-3 * frame[heading].abs().max())


def test_a_small_penalty_keeps_its_digits_and_a_negligible_figure_loses_its_sign():
    lambdas, scores = np.array([np.nan, 0.001012, 12.5]), np.array([-0.00001, 0.696, 0.7])
    assert list(map(shared_format(lambdas, keeps_smallest=True), lambdas)) == ["–", "0.00101", "12.50000"]
    assert list(map(shared_format(scores), scores)) == ["0.0000", "0.6960", "0.7000"]
