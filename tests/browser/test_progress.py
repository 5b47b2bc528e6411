"""A long fit must be seen to be under way."""

import sys

import pytest
from playwright.sync_api import expect

from tests.browser.driver import LAMBDASCOPE, Visitor, serve

# The real command, whose fits go on for as long as a file exists.
HELD_UP = """
import pathlib, runpy, sys, time
from regression_core.analysis import run
from regression_core.locales import Message

gate, validate = pathlib.Path(sys.argv.pop(1)), run.validate

def held_up(training, folds, method, lambdas, progress, gammas):
    while gate.exists():
        progress(Message("design.summarising"), 0.4)
        time.sleep(0.02)
    return validate(training, folds, method, lambdas, progress, gammas)

run.validate = held_up
runpy.run_module("regression_core.cli", run_name="__main__")
"""
IS_ON_TOP = """bar => {
    const box = bar.getBoundingClientRect();
    const spots = [box.left + 9, box.right - 9].flatMap(x => [box.top + 3, box.bottom - 3].map(y => [x, y]));
    return spots.every(spot => bar.contains(document.elementFromPoint(...spot)));
}"""


@pytest.fixture
def held_up(tmp_path):
    gate = tmp_path / "gate"
    with serve([sys.executable, "-c", HELD_UP, gate, *LAMBDASCOPE[3:]]) as server:
        yield server.url, gate


def test_the_progress_bar_is_in_view_and_uncovered_until_the_fit_ends(browser, held_up):
    url, gate = held_up
    with Visitor(browser, url) as visitor:
        page = visitor.open().page
        bar = page.locator(".st-key-progress [data-testid=stProgress]")
        for model, width in (("Ridge", 1366), ("Elastic net", 1024)):
            page.set_viewport_size({"width": width, "height": 768})
            gate.touch()
            page.get_by_text(model, exact=True).first.click()
            expect(bar).to_be_in_viewport(ratio=1)
            assert bar.evaluate(IS_ON_TOP) and bar.inner_text()
            page.locator(".explore-equation").scroll_into_view_if_needed()
            assert bar.evaluate(IS_ON_TOP)
            gate.unlink()
            expect(bar).to_have_count(0)
            assert visitor.settle().faults() == []
