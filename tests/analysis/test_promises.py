"""Intervals, tests and findings mean what they say."""

import numpy as np
import pytest
from click.testing import CliRunner
from scipy import stats

import regression_core as rc
from regression_core.analysis.findings import Findings
from regression_core.analysis.model_file import pack
from regression_core.analysis.tables import diagnostics
from regression_core.cli import main
from regression_core.export.methods import methods
from regression_core.export.overview import finding
from regression_core.locales import Translator
from tests.analysis.test_steadiness import noise
from tests.cells import csv


def uneven(rows, seed):
    return noise(rows, 2, seed).eval("y = 10 + 3 * x0 + y * exp(0.5 * x0)")


def test_intervals_follow_the_noise():
    model, new = rc.load_model(pack(rc.analyse(uneven(1500, 0)).result.model)), uneven(20_000, 1)
    found = model.predict(new)
    inside = new["y"].between(found["lower"], found["upper"])
    assert inside.mean() == pytest.approx(0.95, abs=0.015)
    assert inside[new["x0"] > new["x0"].quantile(0.9)].mean() > 0.88


@pytest.mark.parametrize("model", ["lasso", "ols"])
def test_a_logged_target_has_its_mean_beside_its_median(model):
    table, new = (noise(rows, 1, rows).eval("y = exp(x0 / 2 + 0.85 * y)") for rows in (3000, 50_000))
    found = rc.analyse(table, model=model, log_target=True).result.model.predict(new)
    assert (found["prediction"] > new["y"]).mean() == pytest.approx(0.5, abs=0.02)
    assert found["mean"].sum() / new["y"].sum() == pytest.approx(1, abs=0.04)


def test_the_ridge_table_tests_a_term_by_least_squares():
    table = noise(40, 2).eval("x1 = x0 + x1 / 9").eval("y = 5 * x0 + y")
    result = rc.analyse(table, model="ridge", lambda_=0.1).result
    fit = rc.fit_ols(table[["x0", "x1"]], table["y"])
    expected = 2 * stats.t.sf(np.abs(fit.coef / fit.std_errors), 37)
    frame = diagnostics.ridge(Findings(result)).frame
    np.testing.assert_allclose(frame["p_least_squares"][1:], expected)
    assert not {"t", "p", "f"} & {*frame, *diagnostics.ridge_summary(Findings(result)).frame}
    assert diagnostics.ridge(Findings(result, biased_tests=True)).frame["p"].iloc[2] < 0.001 < expected[1]


def test_a_row_that_bends_the_fit_shows_when_held_out():
    table = noise(80, 1).eval("y = y + x0").assign(z=lambda t: np.sin(t.index) / 99)
    table.loc[41, ["z", "y"]] = 5, 30
    worst = diagnostics.worst_held_out(Findings(rc.analyse(table, model="ols").result)).frame
    assert (worst["row"].iloc[0], worst["observed"].iloc[0]) == (42, pytest.approx(30))


def test_the_report_tells_a_yes_or_no_column_and_names_rows_left_out():
    table = noise(80, 1).assign(svi=np.arange(80) % 2).eval("y = 4 * svi + y")
    found = Findings(rc.analyse(table, leave_out=[17, 3]).result)
    assert f"Where svi is 1, y is {found.result.final.coef[-1]:.3g} higher" in str(
        list(finding(found, Translator()))
    )
    assert "choice: 3, 17." in str(list(methods(found, Translator())))


def test_new_rows_with_their_target_are_scored(tmp_path):
    x = np.arange(1.0, 21) * 1.5
    model = rc.analyse(rc.load_table(csv(x=x, y=[f"{2 * v}万" for v in x])), model="ols").result.model
    (tmp_path / "new.csv").write_bytes(csv(x=[1, 2, 3, 4], y=["3万", "0.0007亿", "", "7万"]))
    found = rc.score_file(model, tmp_path / "new.csv").accuracy
    figures = found.rmse, found.mae, found.bias, found.r_squared, found.coverage
    assert figures == pytest.approx((np.sqrt(11 / 3), 5 / 3, -1, 1 - 11 / (32 / 3), 0))
    assert rc.score_file(model, b"x\n1\n").accuracy is rc.score_file(model, b"x,y\n1,\n").accuracy is None
    model.save(tmp_path / "model.json")
    run = CliRunner().invoke(main, ["predict", str(tmp_path / "model.json"), str(tmp_path / "new.csv")])
    assert "RMSE is 1.915" in run.stderr
