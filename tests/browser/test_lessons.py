import pytest
from playwright.sync_api import expect

from regression_core.lessons.catalogue import LESSONS
from regression_core.locales import Translator
from tests.browser.charts import Charts

t = Translator()
OVERFLOW = "main => main.scrollHeight - main.clientHeight"


def open_lesson(visitor, name):
    visitor.page.goto(f"{visitor.url}/lessons?lesson={name}")
    charts = Charts(visitor.page)
    visitor.settle()
    return charts


@pytest.mark.parametrize("name", LESSONS)
def test_each_picture_moves_on_one_screen_and_the_derivation_is_typeset(visitor, name):
    page, charts = visitor.page, open_lesson(visitor, name)
    expect(page.locator(".lesson-question")).to_have_text(t(f"lesson.question_{name}"))
    for part in LESSONS[name].parts:
        page.get_by_text(t(f"lesson.part_{part}"), exact=True).click()
        expect(page.locator(".ls-caption:visible")).to_contain_text(t(f"lesson.text_{part}")[:30])
        visitor.settle()
        before = charts.readouts()
        charts.hold(0.9)
        expect(charts.chart(0).locator("canvas")).to_be_visible()
        assert charts.readouts() != before
        page.mouse.up()
        assert page.get_by_test_id("stMain").evaluate(OVERFLOW) == 0
    visitor.settle().click("Derivation")
    expect(page.get_by_role("dialog").locator(".katex")).to_have_count(5)
    assert page.locator(".katex-error").count() == 0


def test_a_malformed_link_opens_the_first_lesson(visitor):
    charts = open_lesson(visitor, "%3Cb%3E9")
    assert "lesson=squares" in visitor.page.url
    charts.root.get_by_role("button", name="Least squares").click()
    expect(charts.root).to_contain_text("100.0% of its peak")


def test_choices_survive_a_visit_to_the_table_and_a_change_of_language(visitor):
    page, charts = visitor.page, open_lesson(visitor, "zeros")
    visitor.click("Two of your features").choose("Second feature", "hdl")
    charts.hold(0.3)
    page.mouse.up()
    value = charts.value
    visitor.settle().click("Ridge").click("Try it on your table")
    assert "/lessons" not in page.url and "model=" not in page.url
    visitor.click("Lessons").click("中文")
    expect(page.locator(".lesson-question")).to_have_text(Translator("zh")("lesson.question_zeros"))
    expect(charts.chart(0).locator(".ytitle")).to_have_text("hdl")
    expect(charts.slider).to_have_attribute("aria-valuetext", value)
    assert "lesson=zeros" in page.url
