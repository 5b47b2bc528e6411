from types import SimpleNamespace

import numpy as np

import regression_core as rc
from regression_core.dashboard import cache, housekeeping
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


def test_results_go_when_a_visitor_leaves_and_the_upload_later(monkeypatch):
    visitor, closed = cache.Cache(), []
    loop = SimpleNamespace(call_soon_threadsafe=lambda callback, *arguments: callback(*arguments))
    visitor.get("table", 1, lambda: np.zeros(1000))
    visitor.settle_up()
    monkeypatch.setattr(housekeeping, "_visitors", {"gone": (visitor, 0)})
    runtime = SimpleNamespace(
        is_active_session=lambda _: False,
        stopped=SimpleNamespace(get_loop=lambda: loop),
        close_session=closed.append,
    )
    for now, expected in ((20, []), (housekeeping.SECONDS_CHOICES_ARE_KEPT + 1, ["gone"])):
        assert housekeeping.clear_up(runtime, now)
        assert (visitor.peek("table"), closed) == (None, expected)
