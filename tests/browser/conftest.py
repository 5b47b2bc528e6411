import pytest

from tests.browser.driver import Visitor, chromium, serve


@pytest.fixture(scope="session")
def server():
    with serve() as running:
        yield running


@pytest.fixture(scope="session")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def visitor(browser, server):
    """A new tab that fails its test on a script error, a traceback or a request to another host."""
    with Visitor(browser, server.url) as tab:
        yield tab
        assert tab.faults() == []
