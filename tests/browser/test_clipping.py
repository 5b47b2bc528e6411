"""No number is cut off or run into another, at any width."""

import pytest

from tests.branches import sales
from tests.browser.charts import Charts
from tests.browser.driver import Visitor
from tests.browser.test_pages import upload
from tests.houses import houses

FAULTY_NUMBERS = """() => {
    const faults = [];
    const isShown = text => text.checkVisibility({visibilityProperty: true});
    const isNumber = text => /^[\\s\\d.,−%ek]+$/.test(text.textContent);
    for (const plot of document.querySelectorAll(".ls-plot")) {
        const frame = plot.getBoundingClientRect();
        const texts = [...plot.querySelectorAll("text")].filter(isNumber).filter(isShown);
        for (const [index, text] of texts.entries()) {
            const box = text.getBoundingClientRect();
            const isCut = text.closest(".textpoint") && text.closest("[clip-path]");
            const isOutside = box.left < frame.left - 1 || box.right > frame.right + 1;
            const before = texts[index - 1], other = before?.getBoundingClientRect();
            const isBeside = text.closest(".xtick, .x2tick") && other?.top === box.top;
            const collides = isBeside && other.right > box.left && other.left < box.right;
            if (isCut || isOutside || collides) faults.push(text.textContent);
        }
    }
    const boxes = ".ls-readout, .ls-value, .short-table td, [data-testid=stMetricValue] *";
    for (const node of document.querySelectorAll(boxes)) {
        if (node.clientWidth && node.scrollWidth > node.clientWidth + 1) faults.push(node.outerHTML);
    }
    return faults;
}"""


@pytest.mark.parametrize("size", [(390, 844), (1024, 768), (1366, 768)], ids=str)
def test_no_number_is_clipped(browser, server, tmp_path, size):
    table = (
        houses().assign(price=lambda t: -t["price"] / 9000).rename(columns={"area": "total floor area in m²"})
    )
    with Visitor(browser, server.url) as visitor:
        upload(visitor.open(), table, tmp_path).click("Ridge").page.set_viewport_size(
            {"width": size[0], "height": size[1]}
        )
        work = visitor.page.url.split("?")[1]
        for place in ("?", "compare?", "compare?section=stability&", "diagnose?", "predict?section=row&"):
            visitor.page.goto(f"{server.url}/{place}{work}")
            Charts(visitor.page)
            assert visitor.settle().page.evaluate(FAULTY_NUMBERS) == [], place


def test_the_penalty_for_other_tools_is_shown_whole(browser, server, tmp_path):
    table = houses().assign(price=lambda t: t["price"] > t["price"].median())
    with Visitor(browser, server.url, (1024, 768)) as visitor:
        shown = upload(visitor.open(), table, tmp_path).go("Export").page.locator(".short-table")
        assert "LogisticRegression(alpha=" in shown.inner_text()
        assert shown.evaluate("table => table.scrollWidth <= table.clientWidth")


def test_the_list_of_columns_fits_a_small_screen(browser, server, tmp_path):
    table = sales(600, 30, 20).assign(**{"a copy of the target in other units": lambda t: t["revenue"] / 7})
    with Visitor(browser, server.url, (1024, 768)) as visitor:
        grid = upload(visitor.open(), table, tmp_path).go("Data").page.locator(".dvn-scroller").first
        assert grid.evaluate("grid => grid.scrollWidth <= grid.clientWidth")
