"""What keeps a change quick, counted in drawings and bytes, and that none of it shows."""

import json
from base64 import b64encode

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import regression_core as rc
from regression_core.figures.explore import explore_scene
from regression_core.figures.payload import scene_parcels
from regression_core.figures.player import player_source, read_asset, words
from regression_core.locales import Translator
from tests.browser.charts import Charts, point_in

COUNT_DRAWINGS = """root => {
    const { Plotly } = root.player, { react } = Plotly;
    window.drawings = 0;
    Plotly.react = (...given) => (window.drawings++, react(...given));
}"""
MOUNT = """async ([source, messages]) => {
    const module = await import(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
    const parentElement = document.createElement("div");
    document.querySelector("[data-testid=stMainBlockContainer]").prepend(parentElement);
    for (const message of messages) {
        const data = Uint8Array.from(atob(message), sign => sign.charCodeAt(0));
        module.default({ parentElement, data, setStateValue() {} });
    }
}"""
NOTE_PLOTS = "document.querySelectorAll('.ls-plot').forEach(plot => plots.push(new WeakRef(plot)))"
# Streamlit's connection is told to hold back every message from the first large one on.
HOLD_BACK = """const listen = WebSocket.prototype.addEventListener;
WebSocket.prototype.addEventListener = function (kind, listener) {
    listen.call(this, kind, event => {
        if (kind === "message" && window.held && (window.held.length || event.data.byteLength > 700_000))
            window.held.push(() => listener(event));
        else listener(event);
    });
};"""


@pytest.fixture
def table(tmp_path):
    generator, path = np.random.default_rng(3), tmp_path / "table.csv"
    X = generator.normal(size=(1500, 6))
    y = X @ [3, -2, 1, 0.5, 0, 0] + generator.normal(size=1500)
    pd.DataFrame(X, columns=list("abcdef")).assign(y=y).to_csv(path, index=False)
    return path


def whole_picture(charts):
    charts.rest()
    return [charts.pixels(index) for index in range(4)]


def assert_alike(pictures, others):
    for one, other in zip(pictures, others, strict=True):
        assert (abs(one - other) > 90).sum() < 30


def test_a_chart_is_drawn_once_and_going_back_draws_and_sends_nothing(visitor, table):
    page = visitor.open().upload(table).page
    charts = Charts(page)
    first, readouts = whole_picture(charts), charts.readouts()
    charts.root.evaluate(COUNT_DRAWINGS)
    for model in ("Relaxed", "Ridge", "Elastic net"):
        visitor.click(model)
        charts.rest()
    assert page.evaluate("drawings") == 3 * 4
    before = visitor.bytes_received
    visitor.click("Lasso").go("Export").go("Explore")
    assert_alike(first, whole_picture(charts))
    assert (charts.readouts(), page.evaluate("drawings")) == (readouts, 3 * 4)
    assert visitor.bytes_received - before < 150_000


def test_charts_that_come_back_follow_lambda_the_theme_and_the_window(visitor, table):
    page = visitor.open().upload(table).page
    charts = Charts(page)
    charts.zoom(0, (0.2, 0.2), (0.8, 0.8))
    visitor.click("Ridge").click("1-SE").click("Lasso")
    expect(page.get_by_role("button", name="Zoom out")).to_have_count(0)
    bars, result = charts.layers(1)[0][0], rc.analyse(rc.read_table(table)).at("1se")
    np.testing.assert_allclose(np.sort(bars), np.sort(result.fit.per_sd), rtol=1e-6)
    visitor.go("Export")
    page.emulate_media(color_scheme="dark")
    page.set_viewport_size({"width": 1200, "height": 700})
    visitor.go("Explore")
    kept = whole_picture(charts)
    visitor.reload()
    assert_alike(kept, whole_picture(charts))


def test_the_picture_is_whole_before_its_other_frames_arrive(visitor, table):
    page = visitor.page
    page.add_init_script(HOLD_BACK)
    visitor.open().upload(table).click("1-SE")
    charts = Charts(page)
    page.evaluate("window.held = []")
    visitor.click("Ridge")
    expect(charts.root).not_to_contain_text("Terms kept")
    early = whole_picture(charts)
    assert page.evaluate("held.splice(0).map(pass => (window.held = null, pass())).length")
    visitor.settle()
    assert_alike(early, whole_picture(charts))
    charts.slider.press("Home")
    analysis = rc.analyse(rc.read_table(table), model="ridge")
    fit, rows = analysis.at(analysis.path.lambdas.min()).fit, analysis.shown
    np.testing.assert_allclose(charts.layers(3)[0][1], rows.target - fit.predict(rows.terms), atol=1e-5)


def test_the_other_frames_may_be_read_before_the_picture(visitor, table):
    """Chromium does this now and then, when both parcels have waited for the player's module."""
    t, analysis = Translator(), rc.analyse(rc.read_table(table))
    parcels = scene_parcels(explore_scene(analysis, t))
    heading = {"key": "alone", "revision": "1", "opening": 50, "words": words(t)}
    messages = [
        b64encode(b"".join([json.dumps(heading | {"is_rest": is_rest}).encode(), b"\n", *parts])).decode()
        for is_rest, parts in [(True, parcels.large), (False, [parcels.first(50)])]
    ]
    page = visitor.open().page
    Charts(page)  # Plotly has then been loaded.
    visitor.go("Export")
    page.evaluate(MOUNT, [f"{player_source()}\n{read_asset('streamlit.js')}", messages])
    charts = Charts(page)
    charts.slider.press("Home")
    fit, rows = analysis.at(analysis.path.lambdas.min()).fit, analysis.shown
    np.testing.assert_allclose(charts.layers(3)[0][1], rows.target - fit.predict(rows.terms), atol=1e-5)


def test_a_crowd_of_points_is_handed_to_plotly_when_it_is_needed(visitor, table):
    page = visitor.open().upload(table).page
    charts = Charts(page)
    on_canvas, points = whole_picture(charts), charts.chart(3).locator(".scatterlayer .point:visible")
    expect(points).to_have_count(0)
    expect(charts.chart(3).locator(".legendtext")).to_have_text(["Train", "Held out"])
    page.mouse.move(*point_in(charts.plot_area(3), 0.5, 0.5))
    expect(charts.chart(3).locator(".hovertext")).to_contain_text("Row")
    page.mouse.move(0, 0)
    expect(charts.chart(3).locator(".hovertext")).to_have_count(0)
    assert points.count() > 1500
    assert_alike(on_canvas, whole_picture(charts))
    visitor.click("Ridge")
    with page.expect_download() as pending:
        charts.chart(3).get_by_role("button", name="Download as SVG").press("Enter")
    assert pending.value.path().read_text().count('class="point"') > 1500
    visitor.click("Elastic net")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert points.count() > 1500


def test_the_browser_frees_the_charts_of_all_but_its_last_eight_scenes(visitor, table):
    page = visitor.open().page
    page.evaluate("window.plots = []")

    def visit_models():
        for model in ("Lasso", "Relaxed", "Adaptive", "Ridge", "Elastic net"):
            visitor.click(model)
            page.evaluate(NOTE_PLOTS)

    visit_models()
    visitor.upload(table)
    visit_models()
    page.request_gc()
    assert page.evaluate("plots.map(plot => Boolean(plot.deref()))") == [False] * 2 * 4 + [True] * 8 * 4
