"""The pages around Explore, as people use them."""

import json
import re

import docx
import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import regression_core as rc
from regression_core.locales import Translator
from regression_core.locales.numbers import format_number
from tests.browser.charts import Charts
from tests.browser.driver import LAMBDASCOPE, Visitor, serve
from tests.browser.student import Student, equation_alone
from tests.houses import houses

SECTIONS = {
    "data": ["columns", "reading", "terms", "split"],
    "compare": ["models", "suggestions", "paths", "stability"],
    "diagnose": ["residuals", "least_squares", "collinearity", "ridge"],
    "predict": ["file", "row"],
}
ODD_TABLES = {
    "every kind": houses(),
    "three rows": pd.DataFrame({"x": [1.5, 2, 4], "y": [1, 3, 2]}),
    "exact": pd.DataFrame({"x": np.arange(60) / 7, "z": np.arange(60) % 4, "y": 2 * np.arange(60) / 7}),
    "noise": pd.DataFrame(np.random.default_rng(0).normal(size=(60, 4)), columns=list("abcy")),
    "wide": pd.DataFrame(np.random.default_rng(0).normal(size=(9, 30))).add_prefix("x"),
    "categories": houses()[["district", "price"]],
}


def upload(visitor, table, folder, name="houses.csv", **options):
    table.to_csv(folder / name, index=False, **options)
    return visitor.upload(folder / name)


def main_text(visitor):
    return visitor.page.locator("[data-testid=stMain]").inner_text()


def assert_every_section_runs(student):
    for page, sections in SECTIONS.items():
        student.run(page)
        for section in sections:
            student.press(f"{page}_section", Translator()(f"{page}.section_{section}"), page)
            assert student.errors == [], section
    for page in ("export", "lessons", "talk", ""):
        student.run(page)
        assert student.errors == [], page


@pytest.mark.parametrize("name", ODD_TABLES)
def test_every_section_of_every_page_runs_on_odd_tables(server, name):
    t = Translator()
    with Student(server.url) as student:
        student.upload("data.csv", ODD_TABLES[name].to_csv(index=False).encode())
        for model in ("lasso", "ridge", "ols"):
            student.press("model", t(f"model.{model}"))
            assert_every_section_runs(student)


def test_a_table_in_parts_opens_on_every_page(tmp_path):
    for part in range(3):
        houses(1000, part).to_parquet(tmp_path / f"{part}.parquet")
    whole = pd.concat([houses(1000, part) for part in range(3)]).to_parquet(index=False)
    with serve([*LAMBDASCOPE, tmp_path / "*.parquet"]) as server, Student(server.url) as student:
        assert student.equation == equation_alone(whole)
        assert_every_section_runs(student)


def test_every_public_table_fits_through_the_page(server, shared_data):
    entries = json.loads((shared_data / "readings.json").read_text(encoding="utf-8"))
    with Student(server.url) as student:
        for file in (shared_data / entry["file"] for entry in entries if "nist" not in entry["file"]):
            student.upload(file.name, file.read_bytes())
            assert (student.errors, student.equation) == ([], equation_alone(file.read_bytes())), file.name


def test_a_bad_file_leaves_the_last_good_analysis(visitor, tmp_path):
    before = Charts(upload(visitor.open(), houses(), tmp_path).page).readouts()
    (tmp_path / "photo.csv").write_bytes(b"\x89PNG\r\n\x1a\n")
    visitor.upload(tmp_path / "photo.csv")
    expect(visitor.page.get_by_role("alert")).to_contain_text("This is a picture")
    assert Charts(visitor.page).readouts() == before
    visitor.click("Go back")
    expect(visitor.page.get_by_role("combobox", name="Target")).to_have_value("price")


def test_a_notice_carries_its_fix(visitor, tmp_path):
    table = houses().assign(
        land=lambda t: t["area"] / 2 + t["floor"] ** 2, house=lambda t: t["price"] - t["land"]
    )
    upload(visitor.open(), table, tmp_path)
    assert "add up to “price”" in main_text(visitor)
    visitor.click("Put back")
    assert "Features: 8 of 8" in visitor.page.locator("[data-testid=stSidebar]").inner_text()


def test_settings_and_lambda_survive_pages_and_languages(visitor, tmp_path):
    upload(visitor.open(), houses(), tmp_path).click("Ridge").go("Data").click("Train and test")
    visitor.page.get_by_label("Random seed").fill("5")
    visitor.page.keyboard.press("Enter")
    Charts(visitor.settle().go("Explore").page).type("0.0123")
    visitor.settle().go("Diagnose").click("中文").go("探索")
    expected = rc.analyse(houses(), model="ridge", seed=5, lambda_=0.0123).result
    expect(visitor.page.locator(".explore-equation")).to_contain_text(format_number(expected.final.intercept))
    assert format_number(expected.errors.test) in Charts(visitor.page).readouts().values()
    assert re.fullmatch(r"work=[0-9a-f]{8}&lang=zh", visitor.page.url.split("?")[1])


def test_a_shared_link_gives_the_same_picture(visitor, browser):
    charts = Charts(visitor.open("sample=longley&model=ridge").page)
    charts.type("0.02")
    visitor.page.wait_for_url("**lambda=0.02**")
    with Visitor(browser, visitor.url, locale="zh-CN") as other:
        assert "探索" in other.open().page.locator("header").inner_text()
        other.open(visitor.page.url.split("?")[1])
        assert Charts(other.page).readouts() == charts.readouts()


def test_cells_can_be_pasted(visitor):
    visitor.open().click("Paste cells")
    visitor.page.get_by_role("textbox", name="Copy cells").fill(
        "面积\t房价\n50\t101\n60\t119\n80\t162\n95\t189\n"
    )
    visitor.click("Use this table")
    expect(visitor.page.locator(".explore-equation")).to_contain_text("面积")


def test_a_wrong_guess_about_the_file_can_be_changed(visitor, tmp_path):
    upload(visitor.open(), houses().rename(columns={"area": "面積"}), tmp_path, encoding="big5")
    visitor.go("Data").click("Reading the file").choose("Text encoding", "big5").go("Explore")
    expect(visitor.page.locator(".explore-equation")).to_contain_text("面積")


def test_a_clicked_row_can_be_left_out_and_brought_back(visitor, tmp_path):
    table = houses()
    table.loc[[76, 150], "price"] += [150, 250]
    upload(visitor.open(), table, tmp_path).go("Diagnose")
    charts = Charts(visitor.page)
    (fitted, residuals), *_ = charts.layers(0)
    to_pixels = """(plot, [x, y]) => {
        const {xaxis, yaxis} = plot._fullLayout, box = plot.getBoundingClientRect();
        return [box.x + xaxis._offset + xaxis.l2p(x), box.y + yaxis._offset + yaxis.l2p(y)];
    }"""
    visitor.page.mouse.click(
        *charts.chart(0).locator(".ls-plot").evaluate(to_pixels, [fitted[76], residuals[76]]), delay=150
    )
    visitor.settle().click("Leave this row out")
    assert "on 239 rows" in main_text(visitor)
    expect(visitor.page.locator("[class*=st-key-leave_out]")).to_contain_text("77")
    visitor.go("Explore").click("Bring back").go("Diagnose")
    assert "on 240 rows" in main_text(visitor)


def test_names_stay_text_on_every_page(visitor, tmp_path):
    names = [
        "a_b*c*",
        "$x$",
        "<b>y</b>",
        "![](http://127.0.0.1:9/x.png)",
        "www.a.example :smile: a@b.example",
        ":red[=1+1] -> `z`",
    ]
    table = houses()[["area", "floor", "price"]].assign(**dict.fromkeys(names, 1.0))
    upload(visitor.open(), table, tmp_path)
    assert ", ".join(names) in main_text(visitor).replace("\u2060", "")
    upload(
        visitor, pd.DataFrame(np.random.default_rng(0).normal(size=(60, 6)), columns=names), tmp_path
    ).click("Ridge")
    assert all(
        name in main_text(visitor.go("Predict").click("One typed row")).replace("\u2060", "")
        for name in names[:2]
    )
    assert all(name in main_text(visitor).replace("\u2060", "") for name in names)
    assert visitor.page.locator("[data-testid=stMain] :is(a, img, code, .katex)").count() == 0


def test_from_ames_to_a_model_predictions_and_both_reports(visitor, shared_data, tmp_path):
    visitor.open().upload(shared_data / "ames_train.csv").click("Log of the target").click("1-SE").go(
        "Predict"
    )
    saved = visitor.download("Save the model", tmp_path)
    expected = rc.analyse(
        rc.load_table(shared_data / "ames_train.csv"), log_target=True, lambda_="1se"
    ).result
    np.testing.assert_allclose(rc.load_model(saved).coef, expected.final.coef, rtol=1e-9)

    cells = pd.read_csv(shared_data / "ames_train.csv", dtype=str, keep_default_na=False).iloc[99::-1, -2::-1]
    cells.to_csv(tmp_path / "new.csv", index=False, sep=";")
    visitor.click("Load a saved model").upload(saved, "[class*=st-key-saved_model]")
    visitor.page.keyboard.press("Escape")
    assert saved.name in main_text(visitor.upload(tmp_path / "new.csv", "[class*=st-key-new_rows]"))
    scored = pd.read_csv(
        visitor.download("Download the predictions", tmp_path), dtype=str, keep_default_na=False
    )
    np.testing.assert_array_equal(scored[cells.columns], cells)
    predictions = expected.model.predict(rc.read_table(shared_data / "ames_train.csv")[99::-1])
    np.testing.assert_allclose(scored["prediction"].astype(float), predictions["prediction"])

    visitor.go("Export")
    assert "log(SalePrice)" in visitor.download("HTML", tmp_path).read_text(encoding="utf-8")
    assert len(docx.Document(visitor.download("Word", tmp_path)).tables) > 3
