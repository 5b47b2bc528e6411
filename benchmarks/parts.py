"""20,000,000 × 50 in Parquet parts: the whole fit, beside the time that Dask takes only to read them.

Then a yes/no target in parts, beside the same rows in one file. It writes 8 GB to the temporary folder.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.limits import REPORTING
from benchmarks.logistic import simulate_outcomes
from benchmarks.measure import heading, row

PARTS, ROWS_PER_PART, COLUMNS = 100, 200_000, 50
ONLY_READING = """
import sys, dask, dask.dataframe as dd
from benchmarks.measure import megabytes
dask.compute(*map(dask.delayed(lambda part: part.shape), dd.read_parquet(sys.argv[1]).to_delayed()))
print(megabytes("VmHWM"))
"""


def write_parts(folder):
    rng = np.random.default_rng(0)
    for part in range(PARTS):
        X = rng.random((COLUMNS, ROWS_PER_PART)).T
        table = pd.DataFrame(X).add_prefix("x").assign(y=X[:, :5].sum(axis=1) + rng.normal(size=len(X)))
        table.to_parquet(folder / f"{part}.parquet", index=False, use_dictionary=False)


def write_outcomes(folder):
    X, y = simulate_outcomes(1_000_000, 20)
    table = pd.DataFrame(X).add_prefix("x").assign(y=y)
    table.to_parquet(folder / "whole.parquet", index=False)
    for part in range(10):
        table[part::10].to_parquet(folder / f"part{part}.parquet", index=False)


def run(script, *arguments):
    start = time.perf_counter()
    output = subprocess.run(
        [sys.executable, "-c", script, *arguments], check=True, capture_output=True, text=True
    )
    return time.perf_counter() - start, float(output.stdout.split()[-1])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        write_parts(Path(scratch))
        pattern = f"{scratch}/*.parquet"
        reading = min(run(ONLY_READING, pattern) for _ in range(2))
        fitting = min(run(REPORTING, "fit", pattern, "--target", "y") for _ in range(2))
    heading("20,000,000 × 50", "seconds", "rows a second", "peak MB", "× reading")
    for name, (taken, peak) in (("Dask only reads", reading), ("`lambdascope fit`", fitting)):
        row(name, taken, PARTS * ROWS_PER_PART / taken, peak, f"{taken / reading[0]:.2f}")
    heading("1,000,000 × 20, yes/no", "seconds", "peak MB")
    with tempfile.TemporaryDirectory() as scratch:
        write_outcomes(Path(scratch))
        for name, files in (("one file", "whole"), ("ten parts", "part*")):
            row(name, *run(REPORTING, "fit", f"{scratch}/{files}.parquet", "--target", "y"))
