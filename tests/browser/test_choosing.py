"""The lasso's variants, the rules for λ, suggestions, simulated samples and ordered terms on the page."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import regression_core as rc
from regression_core.analysis.comparison import compare
from regression_core.reading.samples import load_sample
from tests.browser.charts import Charts
from tests.browser.test_pages import upload


def test_a_variant_a_rule_and_a_new_draw_hold_together_through_a_reload_and_undo(visitor):
    def expected(**changes):
        return rc.analyse(load_sample("sparse", **changes), model="relaxed-lasso").at("bic")

    visitor.open("sample=sparse").click("Relaxed").click("BIC").click("Draw again").reload()
    charts, result = Charts(visitor.page), expected(draw=1)
    assert float(charts.value) == pytest.approx(result.lambda_, rel=1e-3)
    assert charts.readouts()["False"] == str(np.count_nonzero(result.final.coef[5:]))
    expect(charts.chart(1)).to_be_visible()
    visitor.click("Change").page.get_by_role("slider", name="Rows").press("ArrowRight")
    expect(visitor.page.get_by_text("One model, on all 150 rows")).to_be_visible()
    visitor.settle().page.get_by_role("button", name="Undo").click()
    visitor.settle().page.get_by_role("button", name="Undo").click()
    assert float(Charts(visitor.settle().page).value) == pytest.approx(expected().lambda_, rel=1e-3)


def test_the_smallest_model_is_adopted_in_one_click(visitor):
    visitor.open().go("Compare")
    visitor.page.get_by_role("button", name="Use the smallest").click()
    expect(visitor.settle().page.get_by_text("In use")).to_be_visible()
    terms = compare(rc.analyse(load_sample("diabetes"))).smallest.terms
    assert terms < 7 and Charts(visitor.go("Explore").page).readouts()["Terms kept"] == f"{terms} / 10"
    visitor.go("Compare").page.get_by_role("button", name="Use ").first.click()  # back to the best
    expect(visitor.settle().page.get_by_role("button", name="Use ")).to_have_text("Use the smallest")


def test_two_suggestions_are_applied_in_turn_and_then_none_is_left(visitor, tmp_path):
    a, b, noise = np.random.default_rng(0).normal(size=(3, 300))
    upload(visitor.open(), pd.DataFrame({"a": a, "b": b, "y": a + b + 2 * a**2 + a * b + noise}), tmp_path)
    for term in ("a^2", "a × b"):
        visitor.click("Look for a better model").click("Apply")
        expect(visitor.page.locator(".explore-equation")).to_contain_text(term)
    expect(visitor.click("Look for a better model").page.get_by_text("None of the changes")).to_be_visible()


def test_a_range_of_a_series_is_chosen_and_widened_again(visitor, tmp_path):
    curves = np.random.default_rng(0).normal(size=(60, 30)).cumsum(axis=1)
    table = pd.DataFrame(curves, columns=[f"{400 + 10 * j} nm" for j in range(30)])
    upload(visitor.open(), table.assign(y=curves[:, 20] - curves[:, 5] + np.sin(np.arange(60))), tmp_path)
    low_end = visitor.page.get_by_test_id("stSidebar").get_by_role("slider").first
    for key, count in (("ArrowRight", 29), ("ArrowRight", 28), ("ArrowLeft", 29)):
        low_end.press(key)
        expect(visitor.page.get_by_text(f"Features: {count} of 30")).to_be_visible()
        assert Charts(visitor.settle().page).readouts()["Terms kept"].endswith(f"/ {count}")
