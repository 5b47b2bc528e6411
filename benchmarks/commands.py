"""Seconds for each feature on the command line, as whole processes, on tables from a fresh seed."""

import secrets
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.measure import heading, row, seconds, simulated_table, table_with_levels, write_csv

COMMANDS = {
    "fit": "fit table.csv --save model.json",
    "predict all rows": "predict model.json table.csv --output predicted.csv",
    "suggest": "fit table.csv --suggest",
    "relaxed": "fit table.csv --model relaxed-lasso",
    "save analysis": "fit table.csv --save analysis.lambdascope",
    "HTML": "fit table.csv --report report.html",
    "Word": "fit table.csv --report report.docx",
}


def tables():
    for shape in [(1000, 50), (100_000, 50), (200, 2000)]:
        yield "{:,} × {:,}".format(*shape), simulated_table(*shape, secrets.randbelow(10**6))
    table = simulated_table(1000, 50, secrets.randbelow(10**6))
    yield "1,000 × 50, yes/no", table.assign(y=table["y"] > table["y"].median())
    yield "100,000 rows, 5,000 levels", table_with_levels(100_000, [5000], secrets.randbelow(10**6))


def run(command, folder):
    words = [sys.executable, "-m", "regression_core.cli", *command.split()]
    subprocess.run(words, cwd=folder, check=True, capture_output=True)


if __name__ == "__main__":
    heading("table", *COMMANDS)
    for name, table in tables():
        with tempfile.TemporaryDirectory() as folder:
            write_csv(table, Path(folder) / "table.csv")
            row(name, *(f"{seconds(partial(run, command, folder)):.2f}" for command in COMMANDS.values()))
