"""The choice of axis, the figure for a paper, and Explore on small screens."""

import numpy as np
import pytest
from playwright.sync_api import expect

import regression_core as rc
from regression_core.reading.samples import load_sample
from tests.browser.charts import Charts, point_in
from tests.browser.driver import Visitor
from tests.browser.test_pages import upload
from tests.figures.test_explore import simulated

BOXES = "nodes => nodes.map(node => node.getBoundingClientRect().toJSON())"


def choose_axis(visitor, chart, name):
    Charts(visitor.page).chart(chart).get_by_label("Horizontal axis").select_option(label=name)
    visitor.settle()


def test_the_axis_is_chosen_on_its_title_and_is_linked_and_undone(visitor):
    page, analysis = visitor.open("lambda=0.5").page, rc.analyse(load_sample("diabetes"), repeats=1)
    charts = Charts(page)
    titles = charts.root.locator(".xtitle")
    is_menu = "([x, y]) => document.elementFromPoint(x, y).tagName == 'SELECT'"
    assert page.evaluate(is_menu, list(point_in(titles.first, 0.5, 0.5)))

    choose_axis(visitor, 0, "L1 norm")
    expect(titles.nth(2)).to_have_text("L1 norm")
    assert "axis=l1" in page.url and charts.value == "0.5"
    assert charts.layers(0)[0][0][0] == pytest.approx(np.abs(analysis.at(0.5).fit.per_sd).sum())
    area = charts.plot_area(0).bounding_box()
    names = charts.chart(0).locator(".ls-labels text").evaluate_all(BOXES)
    assert len(names) == 10 and all(box["left"] > area["x"] + area["width"] for box in names)

    received = visitor.bytes_received
    charts.hold(0.3)
    before = charts.pixels(0)
    charts.move(0.9)
    assert (abs(charts.pixels(0) - before) > 60).sum() > 100 and visitor.bytes_received == received
    page.mouse.up()
    visitor.settle()

    choose_axis(visitor, 2, "Degrees of freedom")
    expect(titles.first).to_have_text("Degrees of freedom (terms kept)")
    page.get_by_role("button", name="Undo").click()
    expect(titles.first).to_have_text("L1 norm")
    expect(charts.chart(2).get_by_label("Horizontal axis")).to_have_value("l1")
    choose_axis(visitor, 2, "Degrees of freedom")
    visitor.reload()
    expect(titles.first).to_have_text("Degrees of freedom (terms kept)")


def test_a_click_tells_apart_the_frames_that_keep_as_many_terms(visitor):
    charts, frames = Charts(visitor.open("axis=df").page), []
    for down in (0.2, 0.55):
        visitor.page.mouse.click(*point_in(charts.plot_area(2), 0.21, down))
        visitor.settle()
        assert charts.readouts()["Terms kept"] == "2 / 10"
        frames.append(charts.frame)
    assert frames[0] > frames[1]


def test_the_figure_is_previewed_and_downloaded_as_chosen(visitor, tmp_path):
    visitor.open("axis=shrinkage").go("Export")
    preview = visitor.page.locator(".st-key-paper_figure img")
    assert preview.bounding_box()["width"] > preview.bounding_box()["height"]
    assert "Shrinkage factor s" in visitor.download("SVG", tmp_path).read_text()
    visitor.click("One column").click("Grey").choose("Horizontal axis", "L1 norm")
    assert preview.bounding_box()["width"] < preview.bounding_box()["height"]
    text = visitor.download("SVG", tmp_path).read_text()
    assert ">L1 norm<" in text and "#0072b2" not in text
    visitor.click("Least squares")
    expect(visitor.page.get_by_text("has no path to draw")).to_be_visible()


def test_small_screens_keep_their_plots_wide_and_their_notes_clear(browser, server, tmp_path):
    table = simulated(2100, 4).rename(columns=lambda name: f"Neighbourhood of the {name}")
    with Visitor(browser, server.url) as visitor:
        page = upload(visitor.open(), table, tmp_path).page
        for width, height in (390, 844), (1024, 768), (844, 390):
            page.set_viewport_size({"width": width, "height": height})
            charts = Charts(visitor.reload().page)
            areas = [charts.plot_area(index).bounding_box() for index in range(4)]
            assert min(areas[0]["width"], areas[2]["width"]) > 190 and areas[1]["width"] > 150
            note, legend = (
                charts.chart(3).locator(part).evaluate_all(BOXES)[0]
                for part in (".annotation-text", ".legendtext")
            )
            assert note["right"] < legend["left"] or note["bottom"] <= legend["top"]
        # Sideways, a whole chart fits under the control.
        charts.chart(2).evaluate("chart => chart.scrollIntoView({block: 'end'})")
        control = charts.root.locator(".ls-control").bounding_box()
        assert 0 < control["y"] < control["y"] + control["height"] <= charts.chart(2).bounding_box()["y"]
        assert visitor.faults() == []
