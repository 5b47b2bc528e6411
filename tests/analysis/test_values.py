"""Paths, validations and results are values: they can be pickled, and do not depend on what happens later."""

import pickle

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import regression_core as rc
from regression_core.analysis.findings import Findings
from regression_core.analysis.tables import on_offer
from regression_core.design.parts import open_parts
from regression_core.locales import Translator
from tests.houses import houses


def copy_of(value):
    return pickle.loads(pickle.dumps(value))


def arrays(kind):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(30, 900) if kind == "wide" else (3000, 6))
    if kind == "dependent":
        X[:, 5] = X[:, 4] + 2
    return X, X[:, :3].sum(axis=1) + rng.normal(size=len(X))


@pytest.mark.parametrize("l1_ratio", [0, 0.5, 1])
@pytest.mark.parametrize("kind", ["tall", "dependent", "wide"])
def test_a_path_outlives_its_arrays_and_its_process(kind, l1_ratio):
    X, y = arrays(kind)
    expected = rc.fit_path(X.copy(), y.copy(), l1_ratio)
    paths = [rc.fit_path(X, y, l1_ratio), rc.cross_validate(X, y, l1_ratio, folds=3).path]
    X[:], y[:] = 7, 0
    for path in [*map(copy_of, paths), *paths]:
        for lambda_ in (0.0123, 0):
            np.testing.assert_allclose(path.at(lambda_).coef, expected.at(lambda_).coef, atol=1e-7)
        assert [knot.term for knot in path.knots(3)] == [knot.term for knot in expected.knots(3)]


def test_a_large_x_that_has_changed_is_not_read_again():
    X = np.random.default_rng(0).normal(size=(40_000, 4))[:, [0, 1, 2, 3, 3]]
    path = rc.fit_path(X, X[:, 0] + np.arange(len(X)) % 3)
    X *= 2
    with pytest.raises(rc.InputError, match="has changed"):
        path.at(0)


def test_a_pickled_path_holds_no_cell_of_its_table():
    analysis = rc.analyse(houses().assign(owner=[f"SECRET{row}" for row in range(240)]), target="price")
    assert b"SECRET" not in pickle.dumps(analysis.validation)


def test_a_pickled_validation_of_tall_data_holds_no_rows():
    X, y = arrays("tall")
    found = rc.cross_validate(X, y)
    assert len(pickle.dumps(found)) < X.nbytes / 4
    assert copy_of(found).lambda_1se == found.lambda_1se
    np.testing.assert_array_equal(copy_of(rc.fit_ols(X, y)).p_values, rc.fit_ols(X, y).p_values)


@pytest.mark.parametrize(
    "choices", [{}, {"model": "ols", "polynomial": "area", "degree": 9}, {"model": "ridge"}]
)
def test_a_result_gives_the_same_tables_after_pickling_whatever_it_has_computed(choices):
    result = rc.analyse(houses(), target="price", folds=3, progress=lambda *news: None, **choices).result
    fresh = copy_of(result)
    tables = {name: build(Findings(result)) for name, build in on_offer(Findings(result)).items()}
    for other in (fresh, copy_of(result)):
        for name, build in on_offer(Findings(other)).items():
            shown = (table.translated(Translator()).frame for table in (build(Findings(other)), tables[name]))
            pd.testing.assert_frame_equal(*shown, rtol=1e-6)
        pd.testing.assert_frame_equal(other.model.predict(houses(5)), result.model.predict(houses(5)))
        assert other.analysis.at(0.3).errors.cv == pytest.approx(result.analysis.at(0.3).errors.cv)


def test_a_result_of_parts_can_be_pickled(tmp_path):
    for part in range(2):
        houses(seed=part).to_parquet(tmp_path / f"{part}.parquet")
    result = rc.analyse(open_parts(str(tmp_path)), target="price").result
    pd.testing.assert_frame_equal(copy_of(result).model.predict(houses(5)), result.model.predict(houses(5)))


@pytest.mark.parametrize("lambda_", ["0.5", "Min", "", -1, float("nan"), None, [0.5]])
@pytest.mark.parametrize("model", ["lasso", "ols"])
def test_what_is_no_lambda_is_refused(lambda_, model):
    with pytest.raises(rc.InputError, match="λ must be"):
        rc.analyse(houses(60), target="price", model=model, folds=2).at(lambda_)


def test_a_fit_matches_columns_by_name():
    table = houses().dropna()
    X, y = table[["area", "age", "floor"]], table["price"]
    analysis = rc.analyse(table, features=list(X), target="price")
    fits = [rc.fit_path(X, y).at(0.1), rc.cross_validate(X, y).path.at(0.1), rc.fit_ols(X, y)]
    for fit in [*fits, analysis.result.fit, analysis.result.final, analysis.at(0).final]:
        expected = X.to_numpy() @ fit.coef + fit.intercept
        for rows in (
            X[["age", "floor", "area"]],
            table,
            pa.table(X.iloc[:, ::-1]),
            X.to_numpy(),
            pd.DataFrame(X.to_numpy()),
        ):
            np.testing.assert_allclose(fit.predict(rows), expected)
        for rows in (X.rename(columns={"age": "years"}), X[["age", "area", "floor", "age"]]):
            with pytest.raises(rc.InputError, match=r"Check: age\."):
                fit.predict(rows)


def test_numbered_columns_are_matched_by_their_numbers():
    X, y = arrays("tall")
    frame = pd.DataFrame(X)
    fit = rc.fit_ols(frame, y)
    np.testing.assert_allclose(fit.predict(frame[[1, 0, 2, 3, 4, 5]]), fit.predict(X))


def test_one_pair_needs_no_list_around_it():
    choices = {"interactions": ("area", "age"), "reference": ["district", "centre"], "leave_out": 3}
    analysis = rc.analyse(houses(), target="price", **choices)
    terms = set(analysis.result.coefficients["term"])
    assert "area × age" in terms and "district=centre" not in terms and analysis.rows_used == 239


@pytest.mark.parametrize(
    "pairs", ["ab", ["area"], ("area", "age", "floor"), [("a", "b", "c")], [("a", "b"), "cd"]]
)
def test_what_is_no_pair_is_refused(pairs):
    with pytest.raises(rc.InputError, match="must be a pair"):
        rc.Settings(interactions=pairs)
