"""The player by itself, in an offline page."""

from xml.etree import ElementTree

import numpy as np
import pytest
from playwright.sync_api import expect

from regression_core.figures.axes import axis, log_axis
from regression_core.figures.player import embed, head
from regression_core.figures.scene import Chart, Control, EndLabel, Layer, Readout, Scene, View, band, cursor
from regression_core.figures.theme import PALETTES
from regression_core.locales import Translator
from tests.browser.charts import Charts, point_in
from tests.browser.driver import Visitor

LAMBDAS = np.geomspace(0.01, 100, 41)
SHARES = np.linspace(0, 1, 41)[:, None]
NAMES = ["<b>y</b>", "$x$", "001", "![](x.png)", "a&amp;b", "</script>"]


def scene():
    steps = np.arange(9.0)
    wave = np.sin(steps + 6 * SHARES)
    curves = View(
        {"layout": {"xaxis": log_axis("λ", LAMBDAS), "yaxis": axis("y", [0, 1]), "margin": {"l": 130}}},
        [cursor(LAMBDAS), Layer("points", LAMBDAS[:, None], SHARES, "orange", 16)],
        labels=[EndLabel(name, 0.5, "ink") for name in NAMES],
        seeks=True,
    )
    marks = [
        band(steps, -3, wave - 2, "green", 0.6),
        Layer("columns", steps, wave + 1, "blue"),
        Layer("line", steps, wave + 3, size=5),
        Layer("points", steps, wave + 4, size=14, symbol="diamond"),
    ]
    views = [View({}, marks, name="Marks"), View({}, [Layer("bars", wave, steps)], name="Bars")]
    control = Control("λ", LAMBDAS, log=True, marks={"best": 30}, start=20, typed=True)
    readouts = [Readout("Frame", [str(frame) for frame in range(41)])]
    return Scene([Chart("Curves", [curves]), Chart("Shapes", views)], control, readouts)


@pytest.fixture(scope="module")
def offline_page(tmp_path_factory):
    path = tmp_path_factory.mktemp("player") / "page.html"
    style = "<style>@media (prefers-color-scheme: dark) { body { background: #11151c } }</style>"
    html = f"<!doctype html><meta charset=utf-8>{style}{head()}<body>{embed(scene(), Translator())}"
    path.write_text(html, encoding="utf-8")
    return path.as_uri()


@pytest.fixture
def charts(browser, offline_page):
    with Visitor(browser, offline_page, offline=True) as tab:
        tab.page.goto(offline_page)
        yield Charts(tab.page)
        assert tab.faults() == []


def test_the_overlay_sits_on_the_axes_after_a_zoom_and_a_resize(charts):
    for index in (0, 1):
        charts.zoom(index, (0.2, 0.15), (0.8, 0.8))
    charts.page.set_viewport_size({"width": 1000, "height": 700})
    charts.page.wait_for_function("document.querySelector('.ls-plot .main-svg').clientWidth < 500")
    expect(charts.chart(0).get_by_role("button", name="Zoom out")).to_be_visible()
    before = [charts.pixels(index) for index in (0, 1)]
    charts.hold(0.6)
    expect(charts.root.locator(".ls-canvas:visible")).to_have_count(2)
    on_canvas = [charts.pixels(index) for index in (0, 1)]
    charts.page.mouse.up()
    charts.rest()
    for index in (0, 1):
        by_plotly = charts.pixels(index)
        assert (abs(before[index] - by_plotly) > 90).sum() > 500
        assert (abs(on_canvas[index] - by_plotly) > 90).sum() < 30


def test_every_way_of_setting_the_control(charts):
    page = charts.page
    assert charts.slider.get_attribute("aria-label").startswith("λ")
    for key, frame in [("ArrowRight", 21), ("Shift+ArrowLeft", 11), ("End", 40), ("Home", 0)]:
        charts.slider.press(key)
        assert charts.readouts() == {"Frame": str(frame)}
    page.get_by_role("button", name="best").click()
    assert charts.value == "10"
    page.mouse.click(*point_in(charts.plot_area(0), 0.25, 0.2))
    expect(charts.slider).to_have_attribute("aria-valuetext", "0.1")
    for typed, shown in [("1e2", "100"), ("0,01", "0.01"), ("-3", "0.01"), ("abc", "0.01")]:
        charts.type(typed)
        assert charts.value == shown
    assert "zero or more" in page.locator("input:invalid").evaluate("field => field.validationMessage")
    page.get_by_role("button", name="Play").click()
    page.wait_for_function("document.querySelector('[role=slider]').ariaValueNow > 1")
    page.get_by_role("button", name="Pause").click()
    charts.rest()
    assert 1 < charts.frame < 40


def test_a_finger_drags_the_control(charts):
    touch = charts.page.context.new_cdp_session(charts.page)
    for kind, share in [("touchStart", 0.5), ("touchMove", 0.6), ("touchMove", 0.75)]:
        x, y = point_in(charts.root.locator(".ls-rail"), share, 0.5)
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    expect(charts.slider).to_have_attribute("aria-valuetext", "10")


def test_names_stay_text_and_apart_and_follow_the_theme(charts):
    labels = charts.chart(0).locator(".ls-labels text")
    assert labels.all_text_contents() == NAMES
    assert np.diff([label.bounding_box()["y"] for label in labels.all()]).min() >= 13
    charts.page.emulate_media(color_scheme="dark")
    expect(labels.first).to_have_css("fill", f"rgb{tuple(bytes.fromhex(PALETTES['dark']['ink'][1:]))}")


def test_names_follow_a_zoom_and_go_into_a_download(charts):
    labels = charts.chart(0).locator(".ls-labels text")
    with charts.page.expect_download() as pending:
        charts.chart(0).get_by_role("button", name="Download as SVG").click()
    texts = ElementTree.parse(pending.value.path()).iterfind(".//*[@class='annotation-text']")
    assert ["".join(text.itertext()) for text in texts] == NAMES
    charts.zoom(0, (0.2, 0.05), (0.8, 0.4))
    expect(labels).to_have_count(0)
    charts.chart(0).get_by_role("button", name="Zoom out").click()
    expect(labels).to_have_text(NAMES)


def test_downloads_show_the_view_and_the_value_on_screen(charts):
    charts.page.get_by_role("button", name="Bars").click()
    charts.slider.press("End")
    np.testing.assert_allclose(charts.layers(1)[0][0], np.sin(np.arange(9) + 6), atol=1e-6)
    saved = {}
    for kind in ("SVG", "PNG"):
        with charts.page.expect_download() as pending:
            charts.chart(1).get_by_role("button", name=f"Download as {kind}").click()
        saved[kind] = pending.value.path().read_bytes()
    assert "Shapes · Bars · λ = 100" in saved["SVG"].decode()
    assert saved["SVG"].count(b'class="point"') >= 9
    assert saved["PNG"].startswith(b"\x89PNG")
