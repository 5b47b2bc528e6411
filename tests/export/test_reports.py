import io
import re
import zipfile
from html import escape

import docx
import numpy as np
import pandas as pd
import pytest

from regression_core.analysis import findings
from regression_core.analysis.findings import Findings
from regression_core.analysis.run import analyse
from regression_core.analysis.sections import offered_sections
from regression_core.analysis.tables import on_offer
from regression_core.export import canvas
from regression_core.export.content import describe
from regression_core.export.document import Equation, Picture, Points
from regression_core.export.html import html_report
from regression_core.export.spreadsheet import tables_zip
from regression_core.export.typesetting import columns_of
from regression_core.export.word import word_report
from regression_core.locales import Translator
from regression_core.reading import load_table
from tests.export.hostile import HOSTILE, hostile_table
from tests.export.reading import blocks, captioned, numbers_in, tables_in, text_of
from tests.houses import houses

EN, ZH = Translator("en"), Translator("zh")
# A missing glyph, among other things, is a warning.
pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")


@pytest.fixture(scope="module")
def lasso():
    return analyse(houses(), target="price", folds=3).result


@pytest.fixture(scope="module")
def hostile():
    table = hostile_table()
    table["kind"] = np.resize(["a\x07b", "other", "other"], len(table))
    return analyse(table, target="<i>t</i>", model="ridge", folds=3).result


def test_word_sets_every_table_with_three_lines_and_a_numbered_caption(lasso):
    document = docx.Document(io.BytesIO(word_report(Findings(lasso), ZH)))
    described = tables_in(describe(Findings(lasso), ZH))
    for number, (table, source) in enumerate(zip(captioned(document), described.values(), strict=True), 1):
        xml = table._tbl
        rules = xml.xpath("w:tblPr/w:tblBorders/* | w:tr[1]/w:tc[1]//w:tcBorders/* | w:tr[2]//w:tcBorders/*")
        assert [rule.tag.split("}")[1] for rule in rules] == ["top", "bottom", "bottom"]
        assert (
            "".join(xml.getprevious().xpath(".//w:t/text()")).split() == f"表 {number} {source.title}".split()
        )
        cells = [cell.replace("e−", "×10−") for cell in columns_of(source)[1].cells]
        assert [cell.text for cell in table.columns[1].cells[1:]] == cells
        assert len(xml.xpath("w:tr[1]/w:trPr/w:tblHeader")) == 1
        assert len(xml.xpath("w:tr/w:trPr/w:cantSplit")) == len(table.rows)
    assert document.styles["Body Text"].element.xpath(".//w:rFonts/@w:eastAsia") == ["宋体"]
    assert all(
        document.styles[name].paragraph_format.keep_with_next for name in ("Heading 1", "Caption", "Figure")
    )


def test_a_lasso_report_has_frequencies_and_the_ridge_analysis_at_the_chosen_k(lasso):
    report = describe(Findings(lasso, ridge_k=0.25, hc3=True), EN)
    tables = tables_in(report)
    assert "p" not in tables["coefficients"].frame and "p" not in tables["selection"].frame
    assert tables["selection"].frame.iloc[0, :2].tolist() == ["area", 1.0]
    assert "HC3" in tables["least_squares"].note
    assert tables["ridge"].title == "Ridge coefficients at K = 0.25"
    assert "K = 0.25 was chosen from the trace" in text_of(report)
    assert "was chosen by cross-validation" in text_of(describe(Findings(lasso), EN, ["ridge"]))


def test_the_correlation_matrix_agrees_with_pandas():
    table = houses().dropna()[["price", "area", "floor", "district"]]
    found = Findings(analyse(table, target="price", intercept=False, folds=3).result)
    frame = tables_in(describe(found, EN, ["correlations"]))["correlations"].frame
    names = [label.split()[-1] for label in frame.iloc[:, 0]]
    expected = pd.get_dummies(table, prefix_sep="=", dtype=float)[names].corr().to_numpy()
    assert len(names) > 4
    np.testing.assert_allclose(np.nan_to_num(frame.iloc[:, 1:].to_numpy()), np.tril(expected), atol=1e-12)


@pytest.mark.parametrize("language", [EN, ZH])
def test_the_ridge_equations_and_their_reading_agree_with_the_closed_form(language):
    table = houses().dropna()[["price", "area", "floor"]]
    found = Findings(analyse(table, target="price", folds=3).result, ridge_k=0.25)
    report, matrix = describe(found, language, ["ridge"]), table.corr().to_numpy()
    beta = np.linalg.solve(matrix[1:, 1:] + 0.25 * np.eye(2), matrix[0, 1:])
    coef = beta * table["price"].std() / table.std().to_numpy()[1:]
    intercept = table["price"].mean() - coef @ table.mean().to_numpy()[1:]
    standardised, original = (numbers_in(block) for block in blocks(report) if isinstance(block, Equation))
    assert standardised == pytest.approx(beta, rel=1e-3)
    assert original == pytest.approx([intercept, *coef], rel=1e-3)
    (reading,) = (block.items for block in blocks(report) if isinstance(block, Points))
    said = {
        EN: "area: for each unit more, price is {} higher.",
        ZH: "area每增加 1 个单位，price平均增加 {}。",
    }
    assert len(reading) == 2 and reading[0] == said[language].format(f"{coef[0]:.4g}")


@pytest.mark.parametrize(
    ("choices", "named"),
    [({}, "kind=b"), ({"reference": {"kind": "c"}}, "kind=c"), ({"intercept": False}, None)],
)
def test_the_reference_level_is_named(choices, named):
    table = pd.DataFrame(
        {"kind": list("abbbcc") * 10, "y": np.tile([1, 2, 2, 2, 9, 9], 10) + np.arange(60) % 7}
    )
    report = describe(
        Findings(analyse(table, target="y", folds=3, **choices).result), EN, ["finding", "results"]
    )
    assert re.findall(r"The reference level is (\S+)\.", text_of(report)) == ([named] if named else [])
    effects = [item for block in report.sections[0].elements for item in getattr(block, "items", ())]
    assert re.findall(r"rather than (\S+),", " ".join(effects)) == ([named] * 2 if named else [])


def test_a_rare_level_that_joined_the_reference_is_named_with_it():
    table = pd.DataFrame({"kind": ["z", *"aab" * 100], "y": np.arange(301) * 5 % 17})
    found = Findings(analyse(table, target="y", folds=3, repeats=1).result)
    assert "reference level is kind=a (with the rare kind=z)." in text_of(describe(found, EN, ["methods"]))


def test_the_finding_states_an_effect_in_the_columns_own_units(lasso):
    first = describe(Findings(lasso), EN).sections[0].elements[2].items[0]
    step, change = map(
        float, re.fullmatch(r"area: for each (.+) more, price is (.+) higher\.", first).groups()
    )
    assert change / step == pytest.approx(2, rel=0.05)  # as simulated


def test_the_summary_agrees_with_pandas():
    table = houses()[["price", "area", "floor"]]
    found = Findings(analyse(table, target="price", intercept=False, folds=3).result)
    figures = on_offer(found)["summary"](found).frame.iloc[:, 1:].to_numpy()
    expected = np.column_stack([table.mean(), table.std(), table.corr()["price"].replace(1, np.nan)])
    np.testing.assert_allclose(figures, expected)


@pytest.mark.parametrize(
    ("choices", "phrases"),
    [
        ({}, ["3-fold", "seed 0", "minimise the cross", "on all 240", "by the mean", "pooled"]),
        ({"lambda_": "1se", "log_target": True, "log": "area"}, ["within one", "logarithm,", "of area"]),
        ({"lambda_": 0.5, "weights": "floor", "positive": True}, ["0.5 was set", "by floor", "non-negative"]),
        ({"model": "elastic-net", "mix": 0.3, "unpenalised": "age"}, ["mix of 0.3", "applied to age"]),
        ({"model": "elastic-net", "mix": 0.9999}, ["ρ was 0.99999"]),
        ({"intercept": False, "standardize": False}, ["no intercept", "not standardised", "all its levels"]),
        ({"time_column": "sold", "refit": False}, ["by sold", "latest", "forward-chaining", "alone"]),
        ({"keep_order": True, "test_size": 0}, ["in time order", "No test set"]),
        ({"group_column": "builder", "leave_out": [1, 2]}, ["same builder", "choice: "]),
        ({"polynomial": "area", "degree": 3, "interactions": [("area", "age")]}, ["degree 3", "area × age"]),
        ({"calendar": "sold", "reference": {"district": "centre"}}, ["weekday", "district=centre"]),
        ({"model": "ols", "drop_incomplete": True}, ["least squares", "were dropped"]),
    ],
)  # fmt: skip
def test_the_methods_state_each_option(choices, phrases):
    found = Findings(analyse(houses(), target="price", folds=3, **choices).result)
    english, chinese = (text_of(describe(found, t, ["methods"])) for t in (EN, ZH))
    assert [phrase for phrase in phrases if phrase not in english] == []
    assert "observations" not in chinese


def test_names_stay_text_in_word(hostile):
    document = docx.Document(io.BytesIO(word_report(Findings(hostile), ZH)))
    assert {*HOSTILE, "kind=a\\x07b"} <= {cell.text for cell in captioned(document)[0].columns[0].cells}
    texts = "".join(document.element.xpath("//m:t[../m:rPr/m:nor or . = '{' or . = '}']/text()"))
    assert not document.element.xpath("//m:r[m:rPr/m:nor]/m:t[contains(., '{') or contains(., '}')]")
    assert all(name.replace('"', "″") in texts for name in HOSTILE)


def test_names_stay_text_in_html(hostile):
    page = html_report(Findings(hostile), EN).decode().split("<body>")[1]
    assert all(f"<td>{escape(name).replace('&quot;', '&#34;')}</td>" in page for name in HOSTILE)
    assert "<b>y" not in page and "<i>" not in page
    assert page.count("</script>") == page.count("<script") == 3


def test_without_a_chinese_font_names_move_from_the_picture_to_its_note(hostile, monkeypatch):
    monkeypatch.setattr(canvas, "CHINESE_FONTS", ())
    picture = next(block for block in blocks(describe(Findings(hostile), ZH)) if isinstance(block, Picture))
    assert "11: 面积" in canvas.drawn(picture.figures[0].draw, ZH).key


def test_reports_quote_no_cells(tmp_path):
    table = houses().astype({"area": object}).assign(owner=[f"SECRET {row}" for row in range(240)])
    table.loc[3, "area"] = "SECRET"
    (tmp_path / "t.csv").write_text(f"SECRET title\n{table.to_csv(index=False)}SECRET note\n")
    result = analyse(load_table(tmp_path / "t.csv"), target="price", folds=3).result
    assert "SECRET" in str([str(notice.message) for notice in result.analysis.notices])
    page = html_report(Findings(result), EN).decode()
    assert "SECRET" not in page
    assert "Cells in area that could not be read" in page and "for 240 of the 240 rows" in page


def test_a_wide_table_is_cut_short_and_says_so(monkeypatch):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(60, 400))).add_prefix("x")
    result = analyse(
        table.assign(y=table.iloc[:, :3].sum(axis=1) + rng.normal(size=60)), target="y", folds=3
    ).result
    monkeypatch.setattr(findings, "LARGEST_REFITTED", 1000)
    report = describe(Findings(result), EN, offered_sections(Findings(result)))
    tables = tables_in(report)
    assert tables["correlations"].frame.shape == (14, 15)
    assert max(len(table.frame) for table in tables.values()) == 26
    assert "Of 400 terms, the strongest 25" in tables["ridge"].note
    assert not tables.keys() & {"least_squares", "comparison", "selection"}
    assert text_of(report).count("left out") == 3
    assert len(result.coefficients) == 401


@pytest.mark.parametrize("choices", [{"model": "ols"}, {"lambda_": 1e9}, {"model": "ridge", "lambda_": 0}])
def test_the_ends_of_the_path_have_reports(choices):
    result = analyse(houses(30), target="price", features=["area"], folds=3, **choices).result
    page = html_report(Findings(result), ZH).decode().split("<body>")[1]
    assert "主要结论" in page and not re.search(r">[^<{]*\bnan\b", page)


def test_the_zip_holds_every_table_with_all_its_digits(lasso):
    archive = zipfile.ZipFile(io.BytesIO(tables_zip(Findings(lasso), ZH)))
    contents = pd.read_csv(archive.open("contents.csv"))
    assert archive.namelist() == ["contents.csv", *contents["文件"]] and len(contents) == 19
    assert archive.read("coefficients.csv").startswith(b"\xef\xbb\xbf")
    estimates = pd.read_csv(archive.open("coefficients.csv"), index_col=0)["系数"]
    assert estimates[lasso.analysis.final_terms(ZH)].to_numpy() == pytest.approx(lasso.final.coef, rel=1e-14)


def test_the_html_charts_open_at_the_reports_own_lambda_and_k():
    result = analyse(houses(), target="price", model="ridge", lambda_=5.0, folds=3).result
    pictures = [block for block in blocks(describe(Findings(result), EN)) if isinstance(block, Picture)]
    controls = [picture.chart.scene().control for picture in pictures[:2]]
    assert [control.values[control.start] for control in controls] == [5.0, 5.0]
