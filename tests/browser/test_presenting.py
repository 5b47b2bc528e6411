from playwright.sync_api import expect

import regression_core as rc
from regression_core.figures.explore import explore_scene
from regression_core.locales import Translator
from regression_core.reading.samples import load_sample
from tests.browser.charts import Charts


def test_a_clicker_steps_through_the_tour(visitor):
    page = visitor.page
    tour = explore_scene(rc.analyse(load_sample("sparse")), Translator()).tour
    page.emulate_media(reduced_motion="reduce")
    visitor.open("sample=sparse")
    charts = Charts(page)
    shown, story = charts.root.locator(".ls-chart:visible"), charts.root.locator(".ls-story")

    page.keyboard.press("f")
    page.wait_for_function("document.fullscreenElement")
    assert charts.root.bounding_box() == {"x": 0, "y": 0, "width": 1366, "height": 768}
    expect(shown).to_have_count(4)
    for key, stop in [*(("PageDown", stop) for stop in tour), ("PageUp", tour[-2])]:
        page.keyboard.press(key)
        assert charts.frame == stop.frame  # at once, since motion is reduced
        expect(story).to_contain_text(stop.caption)
        expect(shown).to_have_count(1)
        expect(charts.chart(stop.chart)).to_be_visible()

    page.keyboard.press("0")
    expect(shown).to_have_count(4)
    page.keyboard.press("Home")
    page.keyboard.press("Space")
    page.wait_for_function("document.querySelector('.ls-track').ariaValueNow > 2")
    page.keyboard.press("Space")
    paused = charts.frame
    visitor.settle()
    assert charts.frame == paused < 99

    page.keyboard.press("Escape")
    page.wait_for_function("!document.fullscreenElement")
    expect(story).to_be_hidden()
    expect(page.locator(".explore-sentence")).to_contain_text(f"λ = {charts.value}")


def test_a_tour_and_its_caption_agree_whatever_is_pressed(visitor):
    page = visitor.page
    page.emulate_media(reduced_motion="reduce")
    tour = explore_scene(rc.analyse(load_sample("sparse")), Translator()).tour
    charts = Charts(visitor.open("sample=sparse").page)
    story = charts.root.locator(".ls-story")
    charts.root.get_by_role("button", name="Tour").click()
    for key, stop in [("ArrowRight", tour[1]), ("ArrowDown", tour[2]), ("ArrowLeft", tour[1])]:
        page.keyboard.press(key)
        expect(story).to_contain_text(stop.caption)
        assert charts.frame == stop.frame

    page.keyboard.press("Shift+ArrowRight")
    assert charts.frame == tour[1].frame + 1
    expect(story).not_to_contain_text(tour[1].caption)
    story.get_by_role("button", name="Reset the slider").click()
    expect(story).to_contain_text(tour[1].caption)
    assert charts.frame == tour[1].frame


def test_a_tour_leaves_the_model_as_it_found_it(visitor):
    visitor.page.emulate_media(reduced_motion="reduce")
    charts, sentence = Charts(visitor.open("lambda=2.5").page), visitor.page.locator(".explore-sentence")
    before = charts.value, sentence.inner_text()
    for steps in (4, 1):
        charts.root.get_by_role("button", name="Tour").click()
        for _ in range(steps):
            visitor.page.keyboard.press("PageDown")
        assert charts.value != before[0]
        visitor.settle().page.keyboard.press("Escape")
        visitor.settle()
        assert (charts.value, sentence.inner_text()) == before
