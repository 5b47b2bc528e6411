"""What a report says that its coefficients, figures and sources mean."""

import re

import numpy as np
import pandas as pd
import pytest

from regression_core.analysis.findings import Findings
from regression_core.analysis.run import analyse
from regression_core.export.content import describe
from regression_core.export.document import Equation, Points
from regression_core.locales import Translator
from tests.export.reading import blocks, numbers_in, text_of

EN = Translator()
QUICK = {"folds": 3, "repeats": 1}


def of_kind(kind, report):
    return [block for block in blocks(report) if isinstance(block, kind)]


def test_among_many_terms_each_ridge_coefficient_keeps_its_name():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(80, 30))).add_prefix("x")
    table["x3"] = table.x29 + 0.1 * table.x3
    table["y"] = 9 * table.x29 - 3 * table.x3 - 4 * table.x17 + rng.normal(size=80)
    report = describe(Findings(analyse(table, target="y", **QUICK).result, ridge_k=0.25), EN, ["ridge"])
    matrix, deviation = table.corr().to_numpy(), table.std()
    plain, beta = (
        pd.Series(np.linalg.solve(matrix[:-1, :-1] + k * np.eye(30), matrix[-1, :-1]), table.columns[:-1])
        for k in (0, 0.25)
    )
    coef = beta * deviation["y"] / deviation.drop("y")
    for equation, expected in zip(of_kind(Equation, report), (beta, coef), strict=True):
        names = re.findall(r"x\d+", " ".join("".join(piece.itertext()) for piece in equation.pieces))
        numbers = numbers_in(Equation("", equation.pieces[:-1]))[-len(names) :]
        assert numbers == pytest.approx(expected[names].tolist(), rel=1e-3)
    assert f"those of {', '.join(beta.abs().nlargest(3).index)}," in text_of(report)
    assert f"For {', '.join(beta.index[beta * plain < 0][:2])}" in text_of(report)
    assert f"x17: for each unit more, y is {-coef['x17']:.4g} lower." in of_kind(Points, report)[0].items
