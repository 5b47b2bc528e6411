import json
import os
import subprocess
import sys
import time

import dask
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from distributed import Client, LocalCluster

import regression_core as rc
from regression_core.cli import main
from regression_core.design.parts import open_parts
from tests.houses import houses

CHOICES = [
    {"weights": "weight", "calendar": ["sold"]},
    {"model": "ridge", "group_column": "builder"},
    {"model": "ols", "time_column": "sold", "polynomial": ["area"], "degree": 5},
    {"model": "elastic-net", "drop_incomplete": True, "interactions": [("area", "district")]},
]


@pytest.fixture(scope="module")
def table():
    table = houses(9000).assign(weight=np.random.default_rng(1).uniform(0, 2, 9000))
    table.loc[::50, "price"] = np.nan
    # Only the last parts have these: a new level, a new spelling, and blanks in a full column.
    table.loc[8000:8300, "district"], table.loc[8500:8600, "district"] = "harbour", "NORTH"
    table.loc[8900:, "area"] = np.nan
    return table


def write_parts(table, folder, suffix, cuts=(700, 701, 4000, 7900)):
    for number, (start, stop) in enumerate(zip((0, *cuts), (*cuts, None), strict=True), 8):
        getattr(table[start:stop], f"to_{suffix}")(folder / f"part{number}.{suffix}", index=False)
    getattr(table, f"to_{suffix}")(folder / f"whole.{suffix}", index=False)
    return str(folder / f"part*.{suffix}"), folder / f"whole.{suffix}"


def assert_same(found, expected):
    assert found.features == expected.features
    np.testing.assert_array_equal(found.shown.number, expected.shown.number)
    np.testing.assert_array_equal(found.shown.is_test, expected.shown.is_test)
    np.testing.assert_allclose(found.validation.mean_error, expected.validation.mean_error, rtol=1e-8)
    assert found.result.errors.test == pytest.approx(expected.result.errors.test, rel=1e-8)
    np.testing.assert_allclose(found.result.final.coef, expected.result.final.coef, rtol=1e-8, atol=1e-12)


@pytest.mark.parametrize(
    ("suffix", "choices"), [*(("parquet", choices) for choices in CHOICES), ("csv", CHOICES[0])]
)
def test_parts_give_the_result_of_one_file(table, tmp_path, suffix, choices):
    pattern, whole = write_parts(table, tmp_path, suffix)
    found, expected = (
        rc.analyse(source, target="price", **choices)
        for source in (open_parts(pattern), rc.load_table(whole))
    )
    assert_same(found, expected)
    pd.testing.assert_frame_equal(
        found.result.model.predict(table[:5]), expected.result.model.predict(table[:5])
    )


@pytest.mark.parametrize("partitions", [1, 7])
def test_a_dask_frame_gives_the_result_of_a_pandas_one(table, partitions):
    assert_same(
        *(
            rc.analyse(frame, target="price", **CHOICES[0])
            for frame in (dd.from_pandas(table, partitions), table)
        )
    )


@pytest.mark.parametrize(
    ("suffix", "fault"),
    [
        ("parquet", "columns"),
        ("parquet", "broken"),
        ("parquet", "text"),
        ("csv", "columns"),
        ("csv", "broken"),
    ],
)
def test_a_bad_part_is_named(table, tmp_path, suffix, fault):
    pattern, _ = write_parts(table, tmp_path, suffix)
    bad = tmp_path / f"part11.{suffix}"
    if fault == "broken":
        bad.write_bytes(b"PAR1" + bytes(100))
    else:
        spoilt = table.rename(columns={"age": "years"}) if fault == "columns" else table.assign(area="large")
        getattr(spoilt[:50], f"to_{suffix}")(bad, index=False)
    run = CliRunner().invoke(main, ["fit", pattern, "--target", "price"])
    assert run.exit_code == 2
    assert bad.name in run.stderr


def test_without_dask_the_message_says_how_to_install_it(tmp_path):
    script = "import sys; sys.modules['dask'] = None; from regression_core.cli import main; main()"
    run = subprocess.run(
        [sys.executable, "-c", script, "fit", str(tmp_path / "*.csv")], capture_output=True, text=True
    )
    assert run.returncode == 2
    assert 'pip install ".[dask]"' in run.stderr


def test_a_cluster_gives_the_same_result_even_if_a_worker_dies(table, tmp_path):
    pattern, whole = write_parts(table, tmp_path, "parquet")
    visits = tmp_path / "visits"
    visits.mkdir()

    def fatal(frame):
        """The third visit to the last partition, which is well into the analysis, kills its worker."""
        if len(frame) and frame.index[-1] == len(table) - 1:
            (visits / f"{time.monotonic_ns()}-{os.getpid()}").touch()
            if len(list(visits.iterdir())) == 3:
                os._exit(1)
        return frame

    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with (
        dask.config.set({"temporary-directory": str(tmp_path)}),
        LocalCluster(**options, silence_logs=50) as cluster,
    ):
        command = ["--target", "price", "--weights", "weight", "--json"]
        runs = ([pattern, "--scheduler", cluster.scheduler_address], [str(whole)])
        found, expected = (
            json.loads(CliRunner().invoke(main, ["fit", *run, *command]).stdout) for run in runs
        )
        assert found["coefficients"] == pytest.approx(expected["coefficients"], rel=1e-8)
        assert found["mse"] == pytest.approx(expected["mse"], rel=1e-8)

        with Client(cluster):
            frame = dd.from_pandas(table, 6)
            survived = rc.analyse(frame.map_partitions(fatal, meta=frame._meta), target="price")
            assert len(list(visits.iterdir())) > 3
            assert_same(survived, rc.analyse(table, target="price"))
