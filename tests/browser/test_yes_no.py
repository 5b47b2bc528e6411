"""A yes/no target on every page."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import regression_core as rc
from regression_core.analysis.findings import Findings
from regression_core.analysis.tables.odds import confusion_table
from regression_core.locales import Translator
from tests.browser.charts import Charts
from tests.browser.student import Student
from tests.browser.test_pages import upload
from tests.patients import patients

SECTIONS = {
    "data": ["columns", "terms"],
    "compare": ["models", "suggestions", "paths", "stability"],
    "diagnose": ["residuals", "least_squares", "collinearity"],
    "predict": ["row", "threshold"],
}
SMALL = patients(40)
TABLES = {
    "separated": SMALL.assign(outcome=SMALL["age"] > 50),
    "two events": SMALL.assign(outcome=np.isin(np.arange(40), [3, 30]))[["ward", "outcome"]],
    "wide": pd.DataFrame(np.random.default_rng(0).normal(size=(9, 14)))
    .add_prefix("x")
    .assign(y=np.arange(9) % 2),
}


@pytest.mark.parametrize("name", TABLES)
def test_every_section_runs_on_hard_tables(server, name):
    t = Translator(family="binomial")
    with Student(server.url) as student:
        student.upload("data.csv", TABLES[name].to_csv(index=False).encode())
        for model in ("lasso", "ridge"):
            student.press("model", t(f"model.{model}"))
            for page, sections in SECTIONS.items():
                student.run(page)
                for section in sections:
                    student.press(f"{page}_section", t(f"{page}.section_{section}"), page)
                    assert student.errors == [], section
            student.run("export")
            shown = [one for one in student.elements if "glossary" not in one.bidi_component.component_name]
            assert student.errors == [] and "MSE" not in str(shown)


def test_the_event_changes_in_one_click_and_the_threshold_reaches_the_saved_model(visitor, tmp_path):
    upload(visitor.open("sample=longley"), patients(), tmp_path)
    result = rc.analyse(patients(), event="well").result
    assert "outcome = ill" in visitor.page.locator(".explore-equation").inner_text()
    visitor.click("Predict “well”")
    expect(visitor.page.locator(".explore-equation")).to_contain_text("log-odds(outcome = well)")
    assert Charts(visitor.page).readouts()["Test AUC"] == f"{result.measure('auc').cv:.3f}"

    charts = Charts(visitor.go("Predict").click("Threshold").page)
    charts.type("0.333")
    expected = confusion_table(Findings(result, threshold=0.333)).frame["share_right"]
    expect(charts.root.locator(".ls-readout").first).to_contain_text(f"{expected[0]:.1%}")
    assert rc.load_model(visitor.settle().download("Save the model", tmp_path)).threshold == 0.333

    visitor.go("Diagnose").click("Odds ratios").choose("Target", "age")
    expect(visitor.page.get_by_role("radio", name="Least squares table")).to_be_checked()
    visitor.choose("Target", "ward").choose("Predict the chance of", "west")
    expect(visitor.page.get_by_test_id("stMain")).to_contain_text("Odds ratios, without a penalty")
