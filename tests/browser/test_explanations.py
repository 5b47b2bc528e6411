from playwright.sync_api import expect

from tests.browser.charts import Charts, point_in


def rest_on(page, locator, across):
    page.mouse.move(*point_in(locator, across, 0.5))
    return page.get_by_role("tooltip")


def test_a_word_is_explained_where_the_pointer_rests(visitor):
    page = visitor.open().page
    charts = Charts(page)
    expect(rest_on(page, charts.root.get_by_text("Train MSE"), 0.9)).to_contain_text("Mean squared error")
    expect(rest_on(page, charts.root.get_by_text("Train MSE"), 0.1)).to_contain_text("fitted on")
    expect(rest_on(page, page.get_by_text("Ridge", exact=True), 0.5)).to_contain_text("keeps them all")
    expect(rest_on(page, charts.plot_area(0), 0.5)).to_have_count(0)

    visitor.click("中文")
    expect(rest_on(page, page.get_by_text("岭回归", exact=True), 0.5)).to_contain_text("不剔除变量")
    page.keyboard.press("Shift")
    expect(page.get_by_role("tooltip")).to_have_count(0)
