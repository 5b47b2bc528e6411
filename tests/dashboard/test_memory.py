import numpy as np

import regression_core as rc
from regression_core.dashboard import cache, tabs
from regression_core.workspace.choices import Origin
from tests.houses import houses


def test_caches_share_one_budget_and_the_idlest_goes_first(monkeypatch):
    monkeypatch.setattr(cache, "BUDGET_BYTES", 20_000)
    visitors = [cache.Cache() for _ in range(3)]
    for visitor in visitors:
        visitor.get("table", 1, lambda: np.zeros(1000))
        visitor.settle_up()
    assert [visitor.peek("table") is not None for visitor in visitors] == [False, True, True]


def test_an_analysis_is_measured_with_its_table():
    table = houses(50_000)
    assert 8 * table.size < cache.size_of(rc.analyse(table), set()) < 24 * table.size


def test_results_go_when_a_visitor_leaves_and_the_upload_a_day_later():
    server = tabs.Tabs(lambda session: False)
    tab = server.start("owner", "session")
    tab.desk.upload(Origin("data.csv", b"a,b"))
    tab.cache.put("table", np.zeros(1000))
    assert not server.clear_up(tab.seen + 5, 10)
    assert server.clear_up(tab.seen + 20, 10) and tab.cache.is_empty
    assert server.resume("owner", {"work": tab.name}, "next") is tab
    assert server.clear_up(tab.seen + tabs.HOURS_KEPT * 3600, 10)
    assert server.resume("owner", {"work": tab.name}, "next") is None


def test_the_uploads_of_those_who_have_left_share_one_budget(monkeypatch):
    monkeypatch.setattr(tabs, "MOST_ABSENT_BYTES", 250)
    server = tabs.Tabs(lambda session: False)
    left = [server.start(owner, owner) for owner in "abc"]
    for tab in left:
        tab.desk.upload(Origin("data.csv", tab.owner.encode() * 100))
    server.clear_up(left[-1].seen, 10)
    assert [server.resume(tab.owner, {"work": tab.name}, "") for tab in left] == [None, *left[1:]]
