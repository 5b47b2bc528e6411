import pytest
from playwright.sync_api import expect

from regression_core.lessons.catalogue import LESSONS, OWN_TABLE, scene_of
from regression_core.locales import Translator
from tests.browser.charts import Charts
from tests.browser.driver import Visitor

t = Translator()
OVERFLOW = "main => main.scrollHeight - main.clientHeight"

# The texts of these elements that stick out of the window or of their own box, as an ellipsis would hide.
CUT_OFF = """nodes => nodes.filter((node) => {
    const { left, right } = node.getBoundingClientRect();
    return left < 0 || right > innerWidth || node.scrollWidth > node.clientWidth + 2;
}).map((node) => node.textContent)"""
PICKERS = ":is(.st-key-lesson_choice, .st-key-lesson_parts) :is([role=radiogroup], button, button p)"


def opening_words(name, part):
    if part == OWN_TABLE:
        return t("lesson.text_own")
    scene = scene_of(name, part, t)
    return scene.captions[scene.control.start]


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
        expect(page.locator(".ls-caption:visible")).to_contain_text(opening_words(name, part)[:30])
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


def test_a_text_comes_back_after_a_frame_without_it(visitor):
    page, charts = visitor.page, open_lesson(visitor, "collinearity&part=columns")
    verdict = charts.chart(1).get_by_text(t("lesson.not_unique"))
    for key, count in [("Home", 0), ("End", 1), ("Home", 0), ("End", 1)]:
        charts.slider.press(key)
        expect(page.locator(".ls-moving")).to_have_count(0)
        visitor.settle()
        assert verdict.locator("visible=true").count() == count


def test_trying_a_lesson_leads_to_its_own_page_and_model(visitor):
    page = visitor.open().go("Diagnose").click("Ridge trace").page
    for number, (name, lesson) in enumerate(LESSONS.items(), 1):
        visitor.go("Lessons").click(f"{number} · {t(f'lesson.name_{name}')}").click(t("lesson.try"))
        expect(page.locator(".st-key-model [aria-checked=true]")).to_have_text(t(f"model.{lesson.model}"))
        if name == "collinearity":
            expect(page.get_by_role("radio", name="Collinearity")).to_be_checked()
        else:
            expect(page.locator(".explore-sentence")).to_be_visible()


@pytest.mark.parametrize(("size", "locale"), [((390, 844), "en"), ((390, 844), "zh"), ((1024, 768), "en")])
def test_the_pickers_and_formulas_fit_a_narrow_screen(visitor, browser, size, locale):
    with Visitor(browser, visitor.url, size, locale=locale) as narrow:
        page = open_lesson(narrow, "squares").root.page
        for place in range(len(LESSONS)):
            page.locator(".st-key-lesson_choice").get_by_role("radio").nth(place).click()
            assert narrow.settle().page.locator(PICKERS).evaluate_all(CUT_OFF) == []
            narrow.click(Translator(locale)("lesson.derivation"))
            formulas = page.get_by_role("dialog").locator(".katex-display")
            expect(formulas).to_have_count(5)
            page.evaluate("document.fonts.ready")
            assert formulas.evaluate_all(CUT_OFF) == []
            page.keyboard.press("Escape")
            expect(page.get_by_role("dialog")).to_have_count(0)


def test_another_tables_ridge_trace_opens_on_its_own_range(visitor):
    page = visitor.open().go("Diagnose").click("Ridge trace").page
    shown = page.locator(".ls-chart .ls-tab[aria-pressed=true]:visible")
    expect(shown).to_have_text("0 – 0.1")
    visitor.choose("Data", t("sample.title_sparse"))
    expect(shown).to_have_text("0 – 1")
    visitor.choose("Data", t("sample.title_longley"))
    expect(shown).to_have_text("0 – 0.01")
