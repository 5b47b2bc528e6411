import json
from dataclasses import fields

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import regression_core as rc
from regression_core.cli import main
from tests.houses import houses


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def file(tmp_path):
    houses().rename(columns={"area": "area, m²"}).to_csv(tmp_path / "houses.csv", index=False)
    return tmp_path / "houses.csv"


def test_every_setting_has_an_option():
    options = {parameter.name for parameter in main.commands["fit"].params}
    assert {field.name for kind in (rc.Settings, rc.ReadOptions) for field in fields(kind)} < options


def test_json_is_the_analysis(file):
    flags = [
        "--model",
        "elastic-net",
        "--mix",
        0.3,
        "--lambda",
        "1se",
        "--log",
        "area, m²",
        "--exclude",
        "floor,sold",
    ]
    found = json.loads(
        run("fit", file, *flags, "--reference", "district", "south", "--no-standardize", "--json").stdout
    )
    choices = {
        "log": ["area, m²"],
        "exclude": ["floor", "sold"],
        "reference": {"district": "south"},
        "standardize": False,
    }
    result = rc.analyse(rc.read_table(file), model="elastic-net", mix=0.3, lambda_="1se", **choices).result
    assert found["lambda"] == pytest.approx(result.lambda_)
    assert found["features"] == ["area, m²", "age", "district", "builder"]
    assert list(found["coefficients"].values()) == pytest.approx(result.final.coef)
    assert found["mse"] == pytest.approx(vars(result.errors))


def test_the_summary_is_readable_in_both_languages(file):
    assert "Lasso for price, from houses.csv" in run("fit", file).stdout
    assert "岭回归：因变量 price" in run("fit", file, "--model", "ridge", "--language", "zh").stdout


def test_fit_save_and_predict(file, tmp_path):
    model, output = tmp_path / "model.json", tmp_path / "out.csv"
    assert run("fit", file, "--save", model).exit_code == 0
    assert run("predict", model, file, "--output", output).exit_code == 0
    written = pd.read_csv(output)
    pd.testing.assert_frame_equal(written.iloc[:, :7], pd.read_csv(file))
    np.testing.assert_allclose(
        written["prediction"], rc.load_model(model).predict(rc.read_table(file))["prediction"]
    )
    assert run("predict", model, file).stdout == output.read_text(encoding="utf-8-sig")


def test_no_output_overwrites_an_input(file, tmp_path):
    before, model, alias = file.read_bytes(), tmp_path / "model.json", tmp_path / "alias.csv"
    alias.symlink_to(file)
    run("fit", file, "--save", model)
    for arguments in (
        ["fit", file, "--save", alias],
        *(["predict", model, file, "--output", out] for out in (file, model)),
    ):
        assert "will not be overwritten" in run(*arguments).stderr
    assert file.read_bytes() == before


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"\x89PNG\r\n",
        b"PK\x03\x04junk",
        b"a,y\n",
        b"a,y\n1,2\n3,4\n",
        b"a,y\n1,5\n2,5\n7,5\n4,5\n",
        b"a,b\nx,y\nz,w\nx,w\n",
    ],
)
def test_a_bad_file_exits_2_with_one_line(tmp_path, content):
    (tmp_path / "bad.csv").write_bytes(content)
    outcome = run("fit", tmp_path / "bad.csv")
    assert (outcome.exit_code, outcome.stdout, outcome.stderr.count("\n")) == (2, "", 1)


@pytest.mark.parametrize(
    "flags",
    [
        ["--lambda", "big"],
        ["--leave-out", "x"],
        ["--report", "a.pdf"],
        ["--target", "cost"],
        ["--save", "no/such/m.json"],
    ],
)
def test_bad_options_exit_2(file, flags):
    assert run("fit", file, *flags).exit_code == 2


def test_every_public_table_fits_with_default_settings(shared_data):
    for entry in json.loads((shared_data / "readings.json").read_text(encoding="utf-8")):
        if not entry["file"].startswith("nist"):
            sheet = ["--sheet", "d4.4"] * (entry["file"] == "mvstats4.xlsx")
            found = json.loads(
                run("fit", shared_data / entry["file"], "--target", entry["target"], *sheet, "--json").stdout
            )
            assert found["rows_used"] == entry["target_count"], entry["file"]
            assert found["r_squared"]["cv"] > 0.3, entry["file"]
            assert not {"Id", "instant", "casual", "train", "Y2", "name"} & set(found["features"])


def test_prostate_split_by_its_flag_gives_the_books_test_error(shared_data):
    found = json.loads(
        run(
            "fit", shared_data / "prostate.data", "--split-column", "train", "--model", "ols", "--json"
        ).stdout
    )
    assert found["mse"]["test"] == pytest.approx(0.521, abs=5e-4)
