"""Against R, NIST and published figures."""

import json

import numpy as np
import pandas as pd
import pytest

import regression_core as rc

NIST = ["Norris", "Pontius", "NoInt1", "NoInt2", "Filip", "Longley", *(f"Wampler{i}" for i in range(1, 6))]


@pytest.fixture(params=range(4))
def reference(request, shared_data):
    case = json.loads((shared_data / "reference.json").read_text())[request.param]
    table = pd.read_csv(shared_data / case["file"], sep="," if "csv" in case["file"] else "\t")
    table = table.dropna(subset=case["target"])
    return table[case["features"]], table[case["target"]], case


def test_paths_and_errors_match_glmnet(reference):
    X, y, case = reference
    for expected in case["paths"]:
        cv = rc.cross_validate(X, y, expected["l1_ratio"], expected["lambdas"], np.arange(len(y)) % 5)
        np.testing.assert_allclose(cv.path.coef, expected["coef"], rtol=1e-6)
        np.testing.assert_allclose(cv.path.intercept, expected["intercept"], rtol=1e-6)
        np.testing.assert_allclose(cv.mean_error, expected["cv_mean_error"], rtol=1e-6)
        np.testing.assert_allclose(cv.std_error, expected["cv_std_error"], rtol=1e-6)


def test_least_squares_matches_r(reference):
    X, y, case = reference
    fit, expected = rc.fit_ols(X, y), case["ols"]
    np.testing.assert_allclose([fit.intercept, *fit.coef], expected["coef_with_intercept"], rtol=1e-8)
    np.testing.assert_allclose([fit.intercept_std_error, *fit.std_errors], expected["std_errors"], rtol=1e-8)
    np.testing.assert_allclose(fit.p_values, expected["p_values"][1:], rtol=1e-6)
    np.testing.assert_allclose(fit.vif, expected["vif"], rtol=1e-8)
    found = fit.r_squared, fit.adjusted_r_squared, fit.f_value
    assert found == pytest.approx((expected["r_squared"], expected["adj_r_squared"], expected["f"]))


@pytest.mark.parametrize("name", NIST)
def test_nist_has_seven_correct_digits(shared_data, name):
    readings = json.loads((shared_data / "readings.json").read_text())
    certified = next(entry for entry in readings if entry["file"] == f"nist/{name}.dat")["certified"]
    y, *columns = np.loadtxt(shared_data / "nist" / f"{name}.dat", skiprows=60).T
    X = (
        np.array(columns).T
        if len(columns) > 1
        else columns[0][:, None] ** np.arange(1, certified["degree"] + 1)
    )
    fit = rc.fit_ols(X, y, certified["intercept"])
    first = 0 if certified["intercept"] else 1
    coefficients, errors = (list(certified[key].values()) for key in ("coefficients", "standard_errors"))
    np.testing.assert_allclose([fit.intercept, *fit.coef][first:], coefficients, rtol=1e-7)
    np.testing.assert_allclose(
        [fit.intercept_std_error, *fit.std_errors][first:], errors, rtol=1e-6, atol=1e-8
    )


def test_wampler5_has_seven_correct_digits_in_any_row_order(shared_data):
    table = np.loadtxt(shared_data / "nist" / "Wampler5.dat", skiprows=60)
    for seed in range(100):
        y, x = np.random.default_rng(seed).permutation(table).T
        fit = rc.fit_ols(x[:, None] ** np.arange(1, 6), y)
        np.testing.assert_allclose([fit.intercept, *fit.coef], 1, rtol=1e-7)


def test_the_prostate_table_of_the_elements_of_statistical_learning(shared_data):
    table = pd.read_csv(shared_data / "prostate.data", sep="\t", index_col=0)
    X, y, train = table.iloc[:, :8], table["lpsa"], table["train"] == "T"
    X = (X - X.mean()) / X.std()
    fit = rc.fit_ols(X[train], y[train])
    published = [2.465, 0.680, 0.263, -0.141, 0.210, 0.305, -0.288, -0.021, 0.267]
    assert [fit.intercept, *fit.coef] == pytest.approx(published, abs=5e-4)
    assert np.mean((fit.predict(X[~train]) - y[~train]) ** 2) == pytest.approx(0.521, abs=5e-4)


def test_the_diabetes_knots_of_efron_and_others(shared_data):
    table = pd.read_csv(shared_data / "diabetes.data", sep="\t")
    knots = rc.fit_path(table.iloc[:, :10], table["Y"]).knots()
    order = "BMI S5 BP S3 SEX S6 S1 S4 S2 AGE -S3 S3"
    assert " ".join("-" * (not knot.enters) + table.columns[knot.term] for knot in knots) == order
    published = [45.16003, 42.30034, 21.54205, 15.03408, 6.18963, 4.22304, 3.28032, 0.95041, 0.26054, 0.24202]
    assert [knot.lambda_ for knot in knots] == pytest.approx([*published, 0.10380, 0.06233], abs=5e-6)
