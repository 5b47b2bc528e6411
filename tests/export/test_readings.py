"""What a report says that its coefficients, figures and sources mean."""

import re

import numpy as np
import pandas as pd
import pytest

from regression_core.analysis.findings import Findings
from regression_core.analysis.run import analyse
from regression_core.export.canvas import drawing
from regression_core.export.content import describe
from regression_core.export.document import Cited, Equation, Picture, Points, Prose
from regression_core.locales import Translator
from tests.export.reading import blocks, numbers_in, tables_in, text_of
from tests.houses import houses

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


def test_a_level_that_stands_for_the_intercept_is_not_read_as_a_rise():
    found = Findings(analyse(houses(), target="price", model="ridge", intercept=False, **QUICK).result)
    readings = of_kind(Points, describe(found, EN, ["finding", "results", "ridge"]))
    levels = [item for points in readings for item in points.items if item.startswith("Where")]
    assert levels and all("rather than" in item for item in levels)


@pytest.mark.parametrize("is_yes_no", [False, True])
def test_a_factor_is_not_given_for_a_unit_far_beyond_the_data(is_yes_no):
    rng = np.random.default_rng(0)
    share = rng.normal(0.005, 0.001, 200)
    link = 1000 * share - 5 + rng.normal(size=200)
    table = pd.DataFrame({"share": share, "y": link > 0 if is_yes_no else np.exp(link)})
    result = analyse(table, target="y", model="ridge", log_target=not is_yes_no, **QUICK).result
    (said,) = of_kind(Points, describe(Findings(result), EN, ["results"]))[0].items
    step, size = map(float, re.findall(r"\d[\d.]*\d", said))
    assert step == pytest.approx(share.std(), rel=0.05)
    assert (size if is_yes_no else 1 + size / 100) == pytest.approx(np.exp(step * result.final.coef[0]), 0.01)


@pytest.mark.parametrize(("likeness", "has_close_up"), [(0, False), (20, True)])
def test_the_trace_has_a_close_up_only_where_it_moves(likeness, has_close_up):
    first, second, noise = np.random.default_rng(0).normal(size=(3, 100))
    table = pd.DataFrame({"a": first, "b": second + likeness * first, "y": first + second + noise})
    found = Findings(analyse(table, target="y", **QUICK).result, ridge_k=0.002)
    (picture,) = of_kind(Picture, describe(found, EN, ["ridge"]))
    assert ("close-up" in picture.figures[0].note) == has_close_up


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("model", ["relaxed-lasso", "adaptive-lasso"])
def test_a_citation_ends_the_one_sentence_that_it_supports(model, language):
    found = Findings(analyse(houses(), target="price", model=model, **QUICK).result)
    paragraphs = of_kind(Prose, describe(found, Translator(language), ["methods"]))
    cited = [one.text for prose in paragraphs for one in prose.sentences if isinstance(one, Cited)]
    assert len(cited) > 2 and not [text for text in cited if re.search(r"\. |。.", text)]


def test_a_model_without_terms_is_not_called_unstable():
    found = Findings(analyse(houses(), target="price", lambda_=1e5, **QUICK).result)
    report = describe(found, EN, ["selection"])
    assert "keeps no term" in text_of(report) and "not stable" not in text_of(report)
    assert list(tables_in(report)) == ["order"]


@pytest.mark.parametrize(("likeness", "scale"), [(0, "linear"), (20, "log")])
def test_the_vifs_are_drawn_against_the_same_ks_as_the_trace(likeness, scale):
    first, second, noise = np.random.default_rng(0).normal(size=(3, 100))
    table = pd.DataFrame({"a": first, "b": second + likeness * first, "y": first + second + noise})
    found = Findings(analyse(table, target="y", **QUICK).result, ridge_k=0.002)
    (picture,) = of_kind(Picture, describe(found, EN, ["ridge"]))
    panels = []
    for figure in picture.figures:
        with drawing(EN) as canvas:
            figure.draw(canvas)
        panels += canvas.figure.axes
    trace, *_, vifs, fit = ((axes.get_xscale(), axes.get_xlim()) for axes in panels)
    assert trace == vifs == fit and trace[0] == scale


@pytest.mark.parametrize(("model", "told"), [("ols", {"z"}), ("ridge", {"a", "b", "c", "z"})])
def test_a_coefficient_that_is_not_unique_is_no_finding(model, told):
    a, b, z, noise = np.random.default_rng(0).normal(size=(4, 100))
    table = pd.DataFrame({"a": a, "b": b, "c": a + b, "z": z, "y": 3 * a + z + noise})
    report = describe(Findings(analyse(table, target="y", model=model, **QUICK).result), EN, ["finding"])
    assert {item.partition(":")[0] for item in of_kind(Points, report)[0].items} == told


@pytest.mark.parametrize("powers", [[], ["area"]])
def test_the_findings_say_that_a_column_moves_with_its_powers(powers):
    found = Findings(analyse(houses(), target="price", polynomial=powers, **QUICK).result)
    assert ("must be read together" in text_of(describe(found, EN, ["finding"]))) == bool(powers)


@pytest.mark.parametrize("is_logged", [False, True])
def test_the_worst_rows_say_when_their_units_are_not_the_models(is_logged):
    found = Findings(analyse(houses(), target="price", log_target=is_logged, **QUICK).result)
    table = tables_in(describe(found, EN, ["diagnostics"]))["worst_held_out"]
    assert table.frame["Residual"].abs().min() > 10
    assert ("original units of price" in table.note) == is_logged


@pytest.mark.parametrize("model", ["ols", "ridge"])
@pytest.mark.parametrize(("features", "said"), [(["a"], "from one term"), (["a", "b"], "That is over 0.8")])
def test_one_term_and_one_pair_are_not_plural(model, features, said):
    first, second, noise = np.random.default_rng(0).normal(size=(3, 100))
    table = pd.DataFrame({"a": first, "b": second + 9 * first, "y": first + noise})
    found = Findings(analyse(table, target="y", features=features, model=model, **QUICK).result)
    assert said in text_of(describe(found, EN, ["finding", "correlations"]))


def test_a_level_with_one_outcome_makes_no_finding():
    rng = np.random.default_rng(0)
    x, city = rng.normal(size=300), rng.choice(["a", "b", "c"], 300, p=[0.5, 0.3, 0.2])
    table = pd.DataFrame({"x": x, "city": city, "y": (x + rng.logistic(size=300) > 0) & (city != "c")})
    found = Findings(analyse(table.astype({"y": int}), target="y", **QUICK).result)
    effects = " ".join(map(str, of_kind(Points, describe(found, EN, ["finding"]))))
    assert "x:" in effects and "city=c" not in effects
