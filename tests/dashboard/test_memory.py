import gc
import weakref

import numpy as np

import regression_core as rc
from regression_core.dashboard import cache, fitting, tabs
from regression_core.workspace.choices import Origin
from tests.houses import houses
from tests.workspace.test_desk import User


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


def test_going_back_finds_the_same_analysis_with_what_was_derived_from_it():
    user = User().upload("houses.csv", houses())
    first, results = user.fitting.good.analysis, user.fitting.cache
    results.put((first, "derived"), "scene")
    user.change(model="ridge").change(exclude=["area"]).change(exclude=[], model="lasso")
    assert user.fitting.good.analysis is first and results.peek((first, "derived")) == "scene"


def test_only_a_few_earlier_analyses_are_kept_and_none_of_a_large_table(monkeypatch):
    user, seen = User().upload("houses.csv", houses()), weakref.WeakSet()

    def count_after(seeds):
        for seed in seeds:
            seen.add(analysis := user.change(seed=seed).fitting.good.analysis)
            user.fitting.cache.put((analysis, "derived"), analysis)
            user.fitting.cache.settle_up()
        gc.collect()
        return len(seen)

    assert count_after(range(1, 10)) == fitting.MOST_RECENT
    monkeypatch.setattr(fitting, "MOST_BYTES_WITH_RECENT", 1000)
    assert count_after([10]) == 1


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
