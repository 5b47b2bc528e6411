import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import regression_core as rc
from regression_core.locales import Translator
from regression_core.locales.numbers import format_number
from tests.browser.charts import Charts

NAMES = ["<b>y</b>", "![](x.png)", "$x$", "a_b*c", "001", "%{x}"]


@pytest.fixture
def table(tmp_path):
    generator = np.random.default_rng(3)
    X = generator.normal(size=(150, len(NAMES)))
    y = X @ [3, -2, 1, 0.5, 0, 0] + generator.normal(size=150)
    path = tmp_path / "table.csv"
    pd.DataFrame(X, columns=NAMES).assign(price=y).to_csv(path, index=False)
    return path


def assert_shows(charts, result):
    errors = result.errors
    expect(charts.slider).to_have_attribute("aria-valuetext", format_number(result.lambda_))
    readouts = charts.readouts()
    assert float(readouts.pop("Train MSE")) == pytest.approx(errors.train, rel=0.02)
    assert readouts == {
        "Terms kept": f"{np.count_nonzero(result.fit.coef)} / {len(NAMES)}",
        "Test MSE": format_number(errors.cv),
        "Test R²": f"{result.r_squared.cv:z.3f}".replace("-", "−"),
    }


def assert_draws(charts, result):
    bars = charts.layers(1)[0][0]
    np.testing.assert_allclose(np.sort(bars), np.sort(result.fit.per_sd), rtol=1e-6)
    rows = result.analysis.shown
    np.testing.assert_allclose(
        charts.layers(3)[0][1], rows.target - result.fit.predict(rows.terms), atol=1e-5
    )


def test_a_single_split_can_be_drawn_again_and_left(visitor, table):
    visitor.open().upload(table)
    charts, frame = Charts(visitor.page), rc.read_table(table)
    for seed, button in enumerate(["Single split", "Draw another", "Draw another"]):
        visitor.click(button)
        errors = rc.analyse(frame, test_size=0.2, repeats=1, seed=seed).result.errors
        expect(charts.root).to_contain_text(f"Test MSE{format_number(errors.test)}")
        expect(visitor.page.get_by_text("Refitted on all 150 rows")).to_be_attached()
    visitor.click("All splits")
    expect(visitor.page.locator(".explore-expected")).to_contain_text("Expected on new rows")
    assert_shows(charts, rc.analyse(frame).result)
    visitor.click("Single split")
    frame.cumsum().assign(Year=range(1850, 2000)).to_csv(series := table.with_name("series.csv"), index=False)
    visitor.upload(series)
    expect(charts.root).to_contain_text("forward in time")


def test_an_upload_moves_under_the_hand_with_the_engines_numbers(visitor, table):
    page, analysis = visitor.page, rc.analyse(rc.read_table(table))
    received = []
    page.on("websocket", lambda link: link.on("framereceived", lambda frame: received.append(len(frame))))
    visitor.open().upload(table)
    charts = Charts(page)
    assert_shows(charts, analysis.at("min"))
    box = charts.root.bounding_box()
    assert box["y"] + box["height"] <= 768
    assert sorted(charts.chart(1).locator(".ytick text").all_text_contents()) == sorted(NAMES)
    assert set(NAMES) <= set(charts.chart(0).locator(".ls-labels text").all_text_contents())
    assert "<b>y</b>" in page.locator(".explore-equation").inner_text()

    sentence = page.locator(".explore-sentence")
    said = sentence.inner_text()
    received.clear()
    charts.hold(0.3)
    before = [charts.pixels(index) for index in range(4)]
    charts.move(0.9)
    held = analysis.at(analysis.path.lambdas[::-1][89])
    assert_shows(charts, held)
    for index in range(4):
        assert (abs(charts.pixels(index) - before[index]) > 60).sum() > 100
    assert sentence.inner_text() == said
    page.mouse.up()
    expect(sentence).to_contain_text(f"λ = {format_number(held.lambda_)}")
    assert_draws(charts, held)

    charts.type("0.777")
    assert 0.777 not in analysis.path.lambdas
    assert_shows(charts, analysis.at(0.777))
    assert_draws(charts, analysis.at(0.777))
    expect(page.locator(".explore-equation")).to_contain_text(format_number(analysis.at(0.777).final.coef[0]))
    assert sum(received) < 100_000, "the scene was sent again"

    page.get_by_role("button", name="1-SE").click()
    assert_shows(charts, analysis.at("1se"))


def test_least_squares_is_a_still_picture(visitor):
    visitor.open("model=ols")
    charts = Charts(visitor.page)
    expect(charts.root.locator(".ls-chart")).to_have_count(4)
    expect(charts.slider).to_have_count(0)
    assert charts.readouts()["Terms kept"] == "10 / 10"


def test_lambda_survives_a_change_of_theme_language_and_page(visitor):
    page = visitor.page
    visitor.open("lambda=0.5")
    charts = Charts(page)
    expect(charts.slider).to_have_attribute("aria-valuetext", "0.5")
    charts.slider.press("ArrowRight")
    charts.slider.press("ArrowRight")
    moved = charts.value
    expect(page.locator(".explore-sentence")).to_contain_text(f"λ = {moved},")

    page.emulate_media(color_scheme="dark")
    expect(charts.root).to_have_css("background-color", "rgb(17, 21, 28)")
    visitor.click("中文")
    expect(charts.root).to_contain_text("系数路径")
    assert charts.value == moved
    page.get_by_role("link", name="数据").click()
    expect(page.locator(".explore-sentence")).to_have_count(0)
    visitor.settle()
    page.get_by_role("link").filter(has_text=Translator("zh")("app.page_explore")).click()
    expect(page.get_by_role("slider", name="λ")).to_have_attribute("aria-valuetext", moved)
