import io
import runpy
import subprocess
import zipfile

import numpy as np
import pandas as pd
import pytest
from sklearn import linear_model

from regression_core.analysis.findings import Findings
from regression_core.analysis.run import analyse
from regression_core.analysis.tables.fit import lambda_elsewhere
from regression_core.errors import InputError
from regression_core.export import scripts
from regression_core.export.scripts import scripts_zip
from regression_core.locales import Translator
from regression_core.reading import load_table
from tests.export.hostile import HOSTILE, hostile_table
from tests.houses import houses

OPTIONS = {
    "plain": {},
    "weights": {"weights": "floor"},
    "no intercept": {"intercept": False},
    "not standardised": {"standardize": False},
    "non-negative": {"positive": True},
    "never penalised": {"unpenalised": ["age", "district"]},
    "log target": {"log_target": True, "interactions": [("area", "district")]},
    "training rows only": {"refit": False, "test_size": 0.2},
    "one term": {"features": ["area"]},
    "nothing penalised": {"features": ["area", "age"], "unpenalised": ["area", "age"]},
    "everything": {"weights": "floor", "intercept": False, "positive": True, "unpenalised": ["area"]},
}
MODELS = ["lasso", "ridge", "elastic-net", "ols"]
# One R process runs every folder's script, since loading glmnet takes longer than any of them.
RUN_ALL = """for (folder in commandArgs(TRUE)) local({
  source(file.path(folder, "reproduce.R"), local = TRUE, chdir = TRUE)
  writeLines(sprintf("%.17g", terms$r), file.path(folder, "r.txt"))
})"""


def unpacked(result, folder):
    zipfile.ZipFile(io.BytesIO(scripts_zip(result, Translator("zh")))).extractall(folder)
    return folder


def run_r(*folders):
    done = subprocess.run(["Rscript", "-e", RUN_ALL, *folders], capture_output=True, text=True)
    assert done.returncode == 0 and not done.stderr, done.stderr
    return done.stdout


def assert_both_agree(result, folder):
    final, problem = result.final, result.analysis.final_training.problem
    python = runpy.run_path(folder / "reproduce.py")["terms"]["python"].to_numpy()
    for found in (python, np.loadtxt(folder / "r.txt")):
        slack = 1e-5 * np.abs(final.coef * problem.scale).max()
        assert found[1:] * problem.scale == pytest.approx(final.coef * problem.scale, abs=slack)
        assert found[0] == pytest.approx(final.intercept, rel=1e-4, abs=slack)


@pytest.fixture(scope="module")
def fitted(tmp_path_factory):
    table = houses()
    dependent = table.assign(twin=table["area"] + 2, both=2 * table["floor"] - table["area"])
    cases = {name: (table, choices) for name, choices in OPTIONS.items()}
    cases["dependent"] = dependent, {}
    cases["dependent, not standardised"] = dependent, {"standardize": False}
    cases["dependent, non-negative"] = dependent, {"positive": True}
    cases["constant, no intercept"] = table.assign(one=2.0), {"intercept": False, "include": ["one"]}
    found = {}
    for name, (rows, choices) in cases.items():
        for model in MODELS:
            analysis = analyse(rows, target="price", model=model, folds=2, repeats=1, **choices)
            result = analysis.at(float(analysis.path.lambdas[len(analysis.path.lambdas) * 2 // 5]))
            found[name, model] = result, unpacked(result, tmp_path_factory.mktemp("scripts"))
    run_r(*(folder for _, folder in found.values()))
    return found


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(
    "case",
    [
        *OPTIONS,
        "dependent",
        "dependent, not standardised",
        "dependent, non-negative",
        "constant, no intercept",
    ],
)
def test_both_scripts_reproduce_the_final_model(fitted, case, model):
    assert_both_agree(*fitted[case, model])


@pytest.mark.filterwarnings("error")
def test_both_scripts_reproduce_public_tables(shared_data, tmp_path):
    gasoline, ames = (load_table(shared_data / name) for name in ("gasoline.csv", "ames_train.csv"))
    results = [analyse(gasoline, target="octane", model=model).result for model in ("lasso", "ridge", "ols")]
    results.append(analyse(ames, target="SalePrice", log_target=True).result)
    folders = [unpacked(result, tmp_path / str(index)) for index, result in enumerate(results)]
    run_r(*folders)
    for result, folder in zip(results, folders, strict=True):
        assert_both_agree(result, folder)


def test_names_stay_text_in_the_scripts(tmp_path, capsys):
    result = analyse(hostile_table(), target="<i>t</i>", model="ridge").result
    printed = run_r(unpacked(result, tmp_path))
    assert_both_agree(result, tmp_path)
    for output in (printed, capsys.readouterr().out):
        assert set(filter(str.isascii, HOSTILE)) <= set(output.split())
    assert "'=1+1" in pd.read_csv(tmp_path / "prepared.csv").columns


@pytest.mark.parametrize("model", MODELS[:3])
def test_each_listed_call_gives_the_same_coefficients(shared_data, model):
    table = pd.read_csv(shared_data / "hald.csv", index_col=0).reset_index(drop=True)
    result = analyse(table, target="y", model=model, lambda_=0.3).result
    calls = {
        tool: call
        for tool, call, _ in lambda_elsewhere(Findings(result)).translated(Translator()).frame.to_numpy()
    }
    X = table.drop(columns="y")
    estimator = eval(calls["scikit-learn"], vars(linear_model)).set_params(tol=1e-12, max_iter=10**6)
    estimator.fit((X - X.mean()) / X.std(ddof=0), table["y"])
    assert estimator.coef_ == pytest.approx(result.final.per_sd, abs=1e-6)
    assert ("R MASS" in calls) == (model == "ridge")
    if model == "ridge":
        call = calls["R MASS"].replace("(", "(y ~ ., read.csv('hald.csv')[-1], ")
        printed = subprocess.check_output(["Rscript", "-e", f"cat(coef(MASS::{call}))"], cwd=shared_data)
        assert np.array(printed.split(), float)[1:] == pytest.approx(result.final.coef, rel=1e-5)
        textbook = np.linalg.solve(X.corr() + 0.3 * np.eye(4), X.corrwith(table["y"]))
        assert calls["Textbook ridge trace, SPSS"] == "K = 0.3"
        assert textbook * table["y"].std(ddof=0) == pytest.approx(result.final.per_sd)


def test_too_much_prepared_data_is_refused_with_a_remedy(monkeypatch):
    monkeypatch.setattr(scripts, "MOST_CELLS_PREPARED", 1000)
    with pytest.raises(InputError, match="fewer rows or features"):
        scripts_zip(analyse(houses(), target="price").result, Translator())
