import io
import re
import shutil
import subprocess
import sys
import zipfile

import docx
import numpy as np
import pytest

import regression_core as rc
from regression_core.analysis.findings import Findings
from regression_core.export.html import html_report
from regression_core.export.scripts import scripts_zip
from regression_core.export.word import word_report
from regression_core.locales import Translator
from tests.patients import patients

CHOICES = [
    {},
    {"model": "ols", "weights": "w"},
    {"model": "ridge", "weights": "w", "intercept": False},
    {"model": "elastic-net", "unpenalised": "noise", "standardize": False, "weights": "w"},
    {"model": "ridge", "positive": True, "unpenalised": "age", "test_size": 0.2},
    {"model": "relaxed-lasso", "weights": "w"},
    {"model": "adaptive-lasso", "unpenalised": "noise"},
    {"model": "relaxed-lasso", "target": "age", "positive": True, "lambda_": 0.5},
    {
        "model": "adaptive-lasso",
        "target": "age",
        "weights": "w",
        "standardize": False,
        "unpenalised": "noise",
    },
]


@pytest.mark.parametrize("choices", CHOICES, ids=str)
@pytest.mark.parametrize(
    "command", [[sys.executable, "reproduce.py"], ["Rscript", "reproduce.R"]], ids=["py", "R"]
)
def test_the_scripts_reproduce_the_model(tmp_path, choices, command):
    if not shutil.which(command[0]):
        pytest.skip("R is absent")
    table = patients().assign(w=np.arange(300) % 4 + 0.5)
    result = rc.analyse(table, repeats=1, **{"target": "outcome"} | choices).result
    zipfile.ZipFile(io.BytesIO(scripts_zip(result, Translator()))).extractall(tmp_path)
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert float(re.search(r"fitted value: (\S+)", done.stdout)[1]) < 1e-5


@pytest.mark.parametrize(("model", "language"), [("lasso", "en"), ("ols", "zh"), ("ridge", "en")])
def test_reports_speak_of_chances_and_not_of_least_squares(model, language):
    found, t = Findings(rc.analyse(patients(), model=model, repeats=1).result), Translator(language)
    document = docx.Document(io.BytesIO(word_report(found, t)))
    cells = [cell for table in document.tables for row in table.rows for cell in row.cells]
    text = " ".join(part.text for part in [*document.paragraphs, *cells])
    assert all(word in text for word in ("AUC", "ROC", "outcome = ill", t("heading.odds_ratio")))
    assert not re.search("MSE|east squares|RSS|最小二乘|均方|Durbin|trace|岭迹", text)
    assert "ln p 1 − p =" in " ".join(document.element.xpath("//m:t/text()"))
    assert ("for each unit more, the odds" in text) == (model == "ridge")
    assert t("table.name_confusion") in html_report(found, t).decode()
