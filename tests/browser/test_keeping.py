"""Nothing that a visitor has done is lost, and every control shows what is in use."""

import numpy as np
import pandas as pd
from playwright.sync_api import expect

import regression_core as rc
from regression_core.locales.numbers import format_number
from tests.browser.charts import Charts
from tests.browser.driver import LAMBDASCOPE, Visitor, serve
from tests.browser.test_pages import main_text, upload
from tests.houses import houses


def shows(visitor, table, **choices):
    expected = rc.analyse(table, **choices).result
    expect(visitor.page.locator(".explore-equation").last).to_contain_text(
        format_number(expected.final.intercept)
    )
    if expected.analysis.has_lambda:
        expect(Charts(visitor.page).slider).to_have_attribute(
            "aria-valuetext", format_number(expected.lambda_)
        )


def box(visitor, name):
    return visitor.page.get_by_role("combobox", name=name).first


def test_reload_and_back_lose_nothing_and_the_address_shows_nobody_else(visitor, browser, tmp_path):
    page, chosen = visitor.page, {"model": "ridge", "log_target": True}
    upload(visitor.open(), houses(), tmp_path).click("Log of the target").click("Ridge").click("1-SE")
    visitor.go("Diagnose").click("Collinearity").reload()
    expect(page.get_by_role("radio", name="Collinearity")).to_be_checked()
    page.go_back()
    shows(visitor.settle(), houses(), lambda_="1se", **chosen)
    page.goto("about:blank")
    page.go_back()
    shows(visitor, houses(), lambda_="1se", **chosen)
    visitor.settle().reload().page.keyboard.press("Control+z")
    shows(visitor, houses(), **chosen)
    page.get_by_role("button", name="Redo").first.click()
    shows(visitor, houses(), lambda_="1se", **chosen)
    with Visitor(browser, visitor.url) as stranger:
        expect(stranger.open(page.url.split("?")[1]).page.get_by_test_id("stMain")).to_contain_text(
            "has expired"
        )
        assert "houses" not in stranger.page.content()


def test_a_presentation_outlasts_f5_and_a_reload(visitor):
    Charts(visitor.open().page).root.get_by_role("button", name="Tour").click()
    for key in ("PageDown", "F5"):
        visitor.page.keyboard.press(key)
    Charts(visitor.page).rest()
    expect(visitor.settle().reload().page.locator(".ls-presenting .ls-count")).to_contain_text("2 / ")


def test_a_rule_for_lambda_follows_the_settings_and_each_table_keeps_its_own(visitor, tmp_path):
    upload(visitor.open(), houses(), tmp_path).click("Elastic net").click("1-SE").click("Log of the target")
    visitor.page.get_by_role("button", name="Remove floor").click()
    chosen = {"model": "elastic-net", "lambda_": "1se", "log_target": True, "exclude": ["floor"]}
    shows(visitor.settle(), houses(), **chosen)
    assert visitor.choose("Data", "Diabetes").page.url.endswith("?sample=diabetes&lang=en")
    shows(visitor.choose("Data", "houses.csv"), houses(), **chosen)
    expect(box(visitor.click("Remove"), "Data")).to_have_value("Diabetes")
    assert "houses" not in visitor.page.locator("[data-testid=stSidebar]").inner_text()


def test_a_saved_analysis_reopens_from_the_uploader_and_the_command(visitor, browser, tmp_path):
    upload(visitor.open(), houses(), tmp_path).click("Ridge").click("1-SE").go("Export")
    file = visitor.download("Saved analysis", tmp_path)
    with Visitor(browser, visitor.url) as other:
        shows(other.open().upload(file), houses(), model="ridge", lambda_="1se")
    with serve([*LAMBDASCOPE, file]) as server, Visitor(browser, server.url) as other:
        shows(other.open(), houses(), model="ridge", lambda_="1se")


def test_a_link_holds_a_lessons_picture_and_position(visitor, browser):
    visitor.open().go("Lessons").page.get_by_role("radio").nth(1).click()
    visitor.settle().page.locator(".st-key-lesson_parts").get_by_role("radio").nth(1).click()
    Charts(visitor.settle().page).slider.press("End")
    visitor.page.wait_for_url("**at=**")
    with Visitor(browser, visitor.url) as other:
        other.page.goto(visitor.page.url)
        expect(Charts(other.page).slider).to_have_attribute("aria-valuetext", Charts(visitor.page).value)
        assert Charts(other.page).readouts() == Charts(visitor.page).readouts()


def test_a_split_by_a_column_always_has_its_column(visitor, tmp_path):
    upload(visitor.open(), houses(), tmp_path).go("Data").click("Train and test")
    visitor.click("In the order of a time column: never train on the future")
    box(visitor, "Column of times").fill("")
    visitor.page.keyboard.press("Escape")
    visitor.page.keyboard.press("Tab")
    expect(box(visitor.settle(), "Column of times")).to_have_value("sold")
    assert "Fitted to 192 training rows" in main_text(visitor)


def test_quick_ticks_all_count_and_the_list_stays_where_it_is(visitor, tmp_path):
    table = (
        pd.DataFrame(np.random.default_rng(0).normal(size=(200, 40)))
        .add_prefix("x")
        .assign(y=lambda t: t["x0"] + t["x1"] ** 2)
    )
    upload(visitor.open(), table, tmp_path).go("Data")
    page, grid = visitor.page, visitor.page.locator(".dvn-scroller").first
    grid.evaluate("grid => grid.scrollTop = 330")
    corner = visitor.settle() and grid.bounding_box()

    def tick(*rows):
        for row in rows:
            page.mouse.move(*(point := (corner["x"] + 69, corner["y"] + 49 + 33 * row)))
            page.wait_for_timeout(60)
            page.mouse.click(*point, delay=30)
        return visitor.settle().page.locator("[data-testid=stSidebar]")

    expect(tick(0, 1, 2, 3, 4)).to_contain_text("Features: 35 of 40")
    expect(tick(1)).to_contain_text("Features: 36 of 40")
    assert grid.evaluate("grid => grid.scrollTop") == 330
    page.get_by_role("button", name="Undo").first.click()
    expect(visitor.settle().page.locator("[data-testid=stSidebar]")).to_contain_text("Features: 35 of 40")


def test_a_double_click_leaves_out_one_row(visitor):
    button = visitor.open().go("Diagnose").page.get_by_role("button", name="Leave this row out")
    button.click()
    visitor.settle()
    button.dispatch_event("click", {"detail": 2})
    assert "on 441 rows" in main_text(visitor.settle())


def test_predict_keeps_its_row_and_its_files_and_saves_the_model_in_use(visitor, tmp_path):
    upload(visitor.open(), houses(), tmp_path).go("Predict")
    lasso = visitor.download("Save the model", tmp_path).rename(tmp_path / "lasso.json")
    visitor.upload(tmp_path / "houses.csv", "[class*=st-key-new_rows]").click("One typed row")
    visitor.page.get_by_role("spinbutton", name="area").fill("77")
    visitor.page.keyboard.press("Enter")
    visitor.settle().go("Explore").click("1-SE").click("Ridge").go("Predict").reload()
    expect(visitor.page.get_by_role("spinbutton", name="area")).to_have_value("77")
    assert "The rows of “houses.csv”" in main_text(visitor.click("A file of new rows"))
    visitor.click("Load a saved model").upload(lasso, "[class*=st-key-saved_model]").page.keyboard.press(
        "Escape"
    )
    (tmp_path / "again").mkdir()
    assert visitor.download("Save the model", tmp_path / "again").read_bytes() == lasso.read_bytes()


def test_chinese_is_declared_and_refuses_in_chinese_and_names_are_plain(visitor):
    page = visitor.open("lang=zh").go("数据").page
    page.get_by_role("radio").last.click()
    page.get_by_role("spinbutton").nth(1).fill("999")
    page.keyboard.press("Enter")
    expect(page.get_by_test_id("stToast")).to_contain_text("必须在 2 到 200 之间")
    assert page.get_attribute("html", "lang") == "zh"
    visitor.click("English")
    assert page.locator('[aria-label*="\\\\"]').count() == 0 < page.get_by_label("Features: 10 of 10").count()
