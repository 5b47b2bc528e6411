"""Pinning views, and presenting them with a clicker, by touch and from a file."""

import pytest
from playwright.sync_api import expect

from regression_core.lessons.catalogue import LESSONS
from regression_core.locales import Translator
from regression_core.workspace.choices import Choices, Origin
from regression_core.workspace.pins import MOST_PINS, Pin
from regression_core.workspace.saved import Saved, pack
from tests.browser.charts import Charts, point_in
from tests.browser.driver import Visitor
from tests.houses import houses

t = Translator()
CAPTIONS = ["<b>Lasso</b> & *stars*", "岭回归", "A table"]


class Stage(Charts):
    """The player that has the screen."""

    def __init__(self, page):
        self.page, self.root = page, page.locator(".ls-presenting")
        self.slider, self.story = self.root.get_by_role("slider"), self.root.locator(".ls-story")
        self.title, self.count = self.root.locator(".ls-scene-title"), self.root.locator(".ls-count")
        self.charts = self.root.locator(".ls-chart:visible")


def pin(visitor, caption, chart=None):
    charts = Charts(visitor.page)
    holder = charts.root.locator(".ls-actions") if chart is None else charts.chart(chart)
    holder.hover()
    holder.get_by_role("button", name="Pin").click()
    visitor.page.get_by_role("dialog").get_by_role("textbox").fill(caption)
    visitor.page.keyboard.press("Enter")
    visitor.settle()


def pin_three(visitor, folder):
    """All charts of a sample; then one chart of an upload's ridge at a typed λ; then its table."""
    page = visitor.open("lambda=2.5").page
    pin(visitor, CAPTIONS[0])
    houses().to_csv(folder / "houses.csv", index=False)
    visitor.upload(folder / "houses.csv").click("Ridge")
    Charts(page).type("0.123")
    visitor.settle()
    pin(visitor, CAPTIONS[1], chart=1)
    page.locator("[class*=st-key-pin_coefficients]").get_by_role("button", name="Pin").click()
    page.get_by_role("textbox", name="Caption").fill(CAPTIONS[2])
    page.keyboard.press("Enter")
    return visitor.settle()


def step_through_three(page):
    stage = Stage(page)
    expect(stage.story).to_have_text(CAPTIONS[0])
    expect(stage.charts).to_have_count(4)
    before = stage.readouts()
    assert stage.value == "2.5"
    stage.hold(0.95)
    page.mouse.up()
    assert stage.readouts() != before

    page.keyboard.press("ArrowRight")
    expect(stage.story).to_have_text(CAPTIONS[1])
    expect(stage.charts).to_have_count(1)
    assert stage.value == "0.123"
    page.keyboard.press("PageDown")
    expect(stage.title).to_contain_text("Ridge · λ = 0.123")
    expect(stage.root.get_by_role("cell", name="area", exact=True)).to_be_visible()
    for key in ("PageDown", "PageUp", "ArrowLeft"):
        page.keyboard.press(key)
    assert (stage.count.inner_text(), stage.value, stage.readouts()) == ("1 / 3", "2.5", before)


def captions(visitor):
    return [box.input_value() for box in visitor.page.get_by_role("textbox", name="Caption of slide").all()]


def test_pins_are_presented_without_the_server_and_from_a_file(visitor, tmp_path):
    page = pin_three(visitor, tmp_path).page
    page.keyboard.press("f")
    expect(Stage(page).count).to_have_text("1 / 3")
    received = visitor.settle().bytes_received
    step_through_three(page)
    assert visitor.settle().bytes_received == received
    page.keyboard.press("Escape")
    expect(Stage(page).root).to_have_count(0)
    assert Charts(page).value == "0.123"

    page.goto(visitor.go("Talk").download("Export the talk", tmp_path).as_uri())
    expect(page.locator("main")).to_contain_text(t("talk.holds_summaries", name="houses.csv"))
    page.get_by_role("button", name="Present").click()
    step_through_three(page)


def test_pins_are_reordered_and_come_back_with_the_analysis(visitor, browser, server, tmp_path):
    page = pin_three(visitor, tmp_path).go("Talk").page
    for row in (0, 1):
        page.locator(f".st-key-later_{row} button:visible").click()
        visitor.settle()
    moved = [*CAPTIONS[1:], CAPTIONS[0]]
    assert captions(visitor) == moved
    page.locator(".st-key-unpin_1 button:visible").click()
    assert captions(visitor.settle()) == moved[::2]
    assert captions(visitor.click("Put back the removed pin").reload()) == moved

    file = visitor.go("Export").download("Saved analysis", tmp_path)
    with Visitor(browser, server.url) as colleague:
        assert captions(colleague.open().upload(file).go("Talk")) == moved
        colleague.page.locator(".st-key-present_pin_2 button:visible").click()
        expect(Stage(colleague.page).story).to_have_text(CAPTIONS[0])
        colleague.page.keyboard.press("Escape")
        colleague.click("Remove")
        expect(colleague.page.get_by_text("is skipped until")).to_have_count(2)
        assert colleague.faults() == []


def test_a_clicker_goes_through_every_lesson_and_on_to_the_tour(visitor):
    page = visitor.open().go("Lessons").page
    page.emulate_media(reduced_motion="reduce")
    Charts(page).root.get_by_role("button", name="Present", exact=True).click()
    page.keyboard.press("PageDown")
    stage = Stage(page)
    expect(stage.count).to_contain_text("2 /")
    titles = []
    for _ in range(int(stage.count.inner_text().split("/")[1]) - 1):
        titles.append(stage.title.inner_text())
        page.keyboard.press("PageDown")
    questions = [t(f"lesson.question_{name}") for name in LESSONS]
    expected = [title for one in questions for title in (one, f"{t('lesson.derivation')} · {one}")]
    assert list(dict.fromkeys(titles)) == [*expected, "Lasso · progression"]

    while stage.title.inner_text() != questions[-1]:
        page.keyboard.press("PageUp")
    page.keyboard.press("Escape")
    expect(page.locator(".lesson-question")).to_have_text(questions[-1])


@pytest.mark.parametrize("size", [(390, 844), (844, 390)], ids=["upright", "sideways"])
def test_a_phone_shows_one_chart_at_a_time_and_goes_on_by_a_swipe(browser, server, size):
    with Visitor(browser, server.url, size, has_touch=True, is_mobile=True) as phone:
        page, seen = phone.open().page, []
        Charts(page).root.get_by_role("button", name="Present", exact=True).tap()
        stage, screen = Stage(page), phone.context.new_cdp_session(page)
        assert "Page Down" not in stage.story.inner_text()
        assert stage.root.locator(".ls-rail").bounding_box()["width"] > 200
        for turn in range(4):
            expect(stage.count).to_have_text(f"{turn + 1} / 4")
            seen.append(stage.charts.locator(".ls-title").inner_text())
            area = stage.charts.locator(".nsewdrag").first
            assert area.bounding_box()["width"] > 220 and area.bounding_box()["height"] > 220
            for kind, across in [("touchStart", 0.9), ("touchMove", 0.5), ("touchMove", 0.1)]:
                x, y = point_in(area, across, 0.5)
                screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
            screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        assert len(set(seen)) == 4
        expect(stage.story.locator("strong")).to_be_visible()  # The tour has begun.
        assert phone.faults() == []


def test_present_works_after_a_refused_pin_and_with_every_pin_skipped(visitor, tmp_path):
    houses().to_csv(tmp_path / "houses.csv", index=False)
    origin = Origin("houses.csv", (tmp_path / "houses.csv").read_bytes())
    pins = (Pin("rows", (), origin.key, origin.name),) * (MOST_PINS - 1)
    pins += (Pin("table", ("odds_ratios",), origin.key, origin.name),)  # A price has no odds.
    (tmp_path / "full.lambdascope").write_bytes(pack(Saved(origin, Choices(), pins=pins)))
    page = visitor.open().upload(tmp_path / "full.lambdascope").page
    pin(visitor, "one too many")
    page.keyboard.press("f")
    expect(Stage(page).count).to_have_text(f"1 / {MOST_PINS - 1}")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Remove").first.click()
    visitor.settle().go("Talk").page.keyboard.press("f")
    expect(Stage(page).title).to_contain_text(t(f"lesson.question_{next(iter(LESSONS))}"))
