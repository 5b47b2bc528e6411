"""Input past each limit, through `lambdascope fit` as a whole process, under a cap on memory and time."""

import resource
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
from pyarrow import parquet

from benchmarks.measure import heading, row, write_csv

MEMORY_CAP = 3 * 1024**3
SECONDS_CAP = 30
REPORTING = """
import atexit
from benchmarks.measure import megabytes
from regression_core.cli import main
atexit.register(lambda: print(megabytes("VmHWM")))
main()
"""


def cases(folder):
    with (file := folder / "large.csv").open("wb") as sparse:
        sparse.truncate(1024**3 + 1)
    yield "A file over 1 GB", file, []

    (file := folder / "cells.csv").write_bytes(
        b",".join(b"c%d" % j for j in range(100)) + b"\n" + (b"1," * 99 + b"2\n") * 2_600_000
    )
    yield "A CSV of 260 million cells", file, []

    zeros = pa.table({f"c{j}": np.zeros(1_000_000, np.int8) for j in range(100)})
    with parquet.ParquetWriter(file := folder / "zeros.parquet", zeros.schema) as writer:
        for _ in range(3):
            writer.write_table(zeros)
    yield "A small Parquet file of 300 million cells", file, []

    book = openpyxl.Workbook()
    book.active.append(["x", "y"])
    book.active["XFD1048576"] = 1
    book.save(file := folder / "stray.xlsx")
    yield "A workbook with one far cell", file, []

    with (
        zipfile.ZipFile(file) as plain,
        zipfile.ZipFile(folder / "packed.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed,
    ):
        for name in plain.namelist():
            with packed.open(name, "w", force_zip64=True) as part:
                part.write(plain.read(name))
                for _ in range(1500 * name.endswith("sheet1.xml")):
                    part.write(b" " * 2**20)
    yield "A workbook that unpacks to 1.5 GB", folder / "packed.xlsx", []

    number = pd.Series(np.arange(1_000_000))
    table = pd.DataFrame(
        {
            "name": "n" + number.astype(str),
            "a": "a" + (number % 400).astype(str),
            "b": "b" + (number % 401).astype(str),
            "y": number % 97,
        }
    )
    file = write_csv(table, folder / "levels.csv")
    yield "A text column with a million levels", file, ["--include", "name"]
    yield "An interaction of 400 by 401 levels", file, ["--interactions", "a", "b"]


def refuse(file, flags):
    start = time.perf_counter()
    run = subprocess.run(
        [sys.executable, "-c", REPORTING, "fit", file, *flags],
        capture_output=True,
        text=True,
        timeout=SECONDS_CAP,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP)),
    )
    assert run.returncode == 2, run.stderr
    print(run.stderr.strip(), file=sys.stderr)
    return time.perf_counter() - start, round(float(run.stdout))


if __name__ == "__main__":
    heading("input", "seconds to the refusal", "peak MB of the process")
    with tempfile.TemporaryDirectory() as scratch:
        for name, *case in cases(Path(scratch)):
            row(name, *refuse(*case))
