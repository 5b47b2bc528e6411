import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import regression_core as rc
from regression_core.analysis.model_file import pack
from regression_core.export.spreadsheet import csv_bytes
from regression_core.locales import Translator
from tests.houses import houses

FIXTURES = Path(__file__).parent / "fixtures"
RICH = {
    "log_target": True,
    "log": ["area"],
    "polynomial": ["age"],
    "calendar": ["sold"],
    "categories": ["floor"],
}


def fitted(model="lasso", **choices):
    return rc.analyse(
        houses(), target="price", model=model, interactions=[("age", "district")], **choices
    ).result


@pytest.mark.parametrize("model", ["lasso", "ols"])
def test_a_loaded_model_predicts_exactly_as_before(tmp_path, model):
    result = fitted(model, **RICH)
    result.model.save(tmp_path / "model.json")
    new = houses(seed=1)
    pd.testing.assert_frame_equal(
        rc.load_model(tmp_path / "model.json").predict(new), result.model.predict(new), check_exact=True
    )
    assert [path.name for path in tmp_path.iterdir()] == ["model.json"]


def test_predictions_on_the_training_rows_are_the_fitted_values():
    result = fitted(test_size=0, **RICH)
    expected = result.fit.predict(result.analysis.shown.terms)
    predictions = result.model.predict(houses())
    np.testing.assert_allclose(predictions["prediction"], np.exp(expected))
    assert not predictions[["outside_range", "unseen_level"]].any().any()
    average = result.model.intercept + result.model.centre @ result.model.coef
    np.testing.assert_allclose(result.model.contributions(houses()).sum(axis=1) + average, expected)


@pytest.mark.parametrize("name", ["lasso", "ols"])
def test_a_version_1_file_still_loads(name):
    model = rc.load_model(FIXTURES / f"version_1_{name}.json")
    expected = pd.read_csv(FIXTURES / "version_1_rows.csv", parse_dates=["sold"])
    found = model.predict(expected)[["prediction", "upper"]]
    np.testing.assert_allclose(found, expected[[f"{name}_prediction", f"{name}_upper"]], rtol=1e-12)


@pytest.mark.parametrize("version", [1, 2])
def test_each_version_reads_units_marks_and_codes_as_it_did(version):
    model, rows = (
        rc.load_model(FIXTURES / f"version_{version}_written.json"),
        FIXTURES / f"version_{version}_written.csv",
    )
    for loaded in (model, rc.load_model(pack(model))):
        for found in (rc.score_file(loaded, rows).predictions, loaded.predict(rc.read_table(rows))):
            np.testing.assert_allclose(found["prediction"], pd.read_csv(rows)["expected"], rtol=1e-12)


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (lambda text: text[:200], "cut short"),
        (lambda text: "[1, 2]", "not a Lambdascope model"),
        (lambda text: text.replace('"version": 3', '"version": 4'), "Upgrade"),
        (
            lambda text: text.replace('"intercept": ', '"intercept": 1', 1).replace("1true", "false"),
            "damaged|cut short",
        ),
        (lambda text: json.dumps(json.loads(text) | {"model": {}}), "damaged"),
    ],
)
def test_a_damaged_or_newer_file_is_refused(spoil, said):
    with pytest.raises(rc.InputError, match=said):
        rc.load_model(spoil(pack(fitted().model).decode()).encode())


def test_least_squares_intervals_match_statsmodels():
    table, columns = houses().dropna(), ["area", "age"]
    model = rc.analyse(table, target="price", features=columns, model="ols").result.model
    expected = (
        sm.OLS(table["price"], sm.add_constant(table[columns]))
        .fit()
        .get_prediction()
        .conf_int(obs=True, alpha=0.1)
    )
    np.testing.assert_allclose(model.predict(table, 90)[["lower", "upper"]], expected)


@pytest.mark.parametrize("model", ["ols", "ridge", "lasso"])
def test_intervals_cover_what_they_claim(model):
    rng = np.random.default_rng(0)

    def draw(rows):
        X = rng.normal(size=(rows, 8))
        noise = rng.normal(size=rows) if model == "ols" else rng.exponential(size=rows)
        return pd.DataFrame(X).assign(y=X[:, :3].sum(axis=1) + noise)

    covered = {80: [], 95: []}
    for _ in range(60):
        fit, new = rc.analyse(draw(150), model=model).result.model, draw(300)
        for level, shares in covered.items():
            bounds = fit.predict(new, level)
            shares.append(new["y"].between(bounds["lower"], bounds["upper"]).mean())
    assert {level: 100 * np.mean(shares) for level, shares in covered.items()} == pytest.approx(
        {80: 80, 95: 95}, abs=2
    )


def test_a_new_file_comes_back_whole_and_flagged():
    model = rc.analyse(
        houses(), target="price", features=["area", "age", "district"], model="ridge"
    ).result.model
    file = b"note;District;age;area;prediction\n=1+1;NORTH;10;80,50;a\n007;moon;10;80,5;b\n"
    file += b"-x;north;;9000;c\n-5;north;10;80,5;d\n"
    scored = rc.score_file(model, file)
    out = pd.read_csv(io.BytesIO(csv_bytes(scored.table(Translator()))), dtype=str, keep_default_na=False)
    assert out["note"].tolist() == ["'=1+1", "007", "'-x", "-5"]
    assert out["area"].tolist() == ["80,50", "80,5", "9000", "80,5"]
    assert out["prediction"].tolist() == list("abcd")
    assert out["prediction_2"][0] == out["prediction_2"][3]
    assert out["prediction_note_2"].tolist() == [
        "",
        "unseen or rare level in district",
        "area is outside the training range; blank filled",
        "",
    ]
    assert [notice.code for notice in scored.notices][:3] == [
        "rows_outside_range",
        "rows_unseen_level",
        "rows_filled",
    ]
    with pytest.raises(rc.InputError, match="not there: age"):
        rc.score_file(model, b"district,area\nnorth,80\n")


def test_one_new_row_is_read_as_the_training_file_was():
    days = pd.date_range("2021-01-01", periods=200)
    lines = [
        f"{day:%m/%d/%Y},{'12xyz'[i % 5]},{i % 7 if i % 9 else -999},{i + i % 5 * 9 + i % 7 + i % 2 / 3}"
        for i, day in enumerate(days)
    ]
    model = rc.analyse(
        rc.load_table("\n".join(["day,grade,dose,y", *lines]).encode()), model="ols"
    ).result.model
    found = rc.score_file(model, b"day,grade,dose\n03/04/2021,2,-999\n").predictions
    expected = model.predict(
        pd.DataFrame({"day": [pd.Timestamp("2021-03-04")], "grade": ["2"], "dose": [np.nan]})
    )
    pd.testing.assert_frame_equal(found, expected)


def test_ames_predicts_from_its_file_as_from_its_table(shared_data):
    table = rc.load_table(shared_data / "ames_train.csv")
    model = rc.analyse(table, log_target=True, model="ridge").result.model
    lines = (shared_data / "ames_train.csv").read_bytes().splitlines()
    found = rc.score_file(model, b"\n".join(lines[:3])).predictions
    pd.testing.assert_frame_equal(found, model.predict(table.frame[:2]))
