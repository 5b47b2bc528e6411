"""A cluster that has no workers, or loses them, gives a message or the same answer."""

import threading

import pytest
from distributed import LocalCluster

import regression_core as rc
from regression_core.design import cluster as clusters
from regression_core.design.parts import open_parts
from tests.houses import houses


@pytest.fixture
def cluster(tmp_path, monkeypatch):
    monkeypatch.setattr(clusters, "SECONDS_WITHOUT_WORKERS", 1)
    for part in range(3):
        houses(seed=part).to_parquet(tmp_path / f"{part}.parquet")
    options = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None, "silence_logs": 50}
    with LocalCluster(n_workers=0, processes=False, local_directory=tmp_path / "dask", **options) as running:
        yield running


def fit(folder, scheduler=None, midway=lambda: None):
    """`midway` is called once the parts have been read, and before they are fitted."""
    parts = open_parts(str(folder / "*.parquet"), scheduler=scheduler)
    midway()
    return rc.analyse(parts, target="price", repeats=1).result.final.coef


def staff(cluster, workers):
    cluster.scale(workers)
    cluster.sync(cluster._correct_state)


def test_no_workers_is_said_and_the_next_try_works(cluster, tmp_path):
    with pytest.raises(rc.InputError, match="has no workers"):
        fit(tmp_path, cluster.scheduler_address)
    staff(cluster, 1)
    assert fit(tmp_path, cluster.scheduler_address) == pytest.approx(fit(tmp_path), rel=1e-9)


def test_a_lost_worker_changes_nothing_until_the_last_has_gone(cluster, tmp_path):
    staff(cluster, 2)
    leaving = threading.Timer(0.2, cluster.scale, [1])
    assert fit(tmp_path, cluster.scheduler_address, leaving.start) == pytest.approx(fit(tmp_path), rel=1e-9)
    leaving.join()
    with pytest.raises(rc.InputError, match="has no workers"):
        fit(tmp_path, cluster.scheduler_address, lambda: staff(cluster, 0))


def test_a_lost_scheduler_is_said(cluster, tmp_path):
    staff(cluster, 1)
    with pytest.raises(rc.InputError, match="was lost"):
        fit(tmp_path, cluster.scheduler_address, cluster.close)
